"""Seconds, memory and F1 for the whole command, and seconds for a decision in the app.

python -m benchmarks.repair_speed DATA/repair [MORE ...] [--command-only]
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.processes import sudowoodo
from sudowoodo import read_table
from sudowoodo.project.ledger import APPROVED
from sudowoodo.project.repair_bench import RepairBench
from sudowoodo.project.repairing import RepairProject
from sudowoodo.tables.write import write_table

EXAMPLES = 20


def command(scratch: Path) -> dict[str, float]:
    words = ["repair", "dirty.csv", "--examples", "examples.csv", "--out", "out.csv", "--project", "project"]
    run = sudowoodo(*words, cwd=scratch)
    return {"command": run.seconds, "peak MB": run.peak_mb}


def decisions(project: RepairProject) -> dict[str, float]:
    """From the click to all that the Review page needs: for the largest pattern, then for one cell."""
    bench, seconds = RepairBench(project), {}
    for name, most in (("approve a pattern", None), ("approve a cell", 1)):
        repairer = bench.current()
        cells = repairer.of_pattern(*repairer.patterns().iloc[0, :3])[:most]
        start = time.perf_counter()
        bench.ledger.decide(cells, APPROVED, "benchmark")
        repairer = bench.latest()
        repairer.patterns(), repairer.flags()
        seconds[name] = time.perf_counter() - start
    bench.current()
    return seconds | {"until it has learned": time.perf_counter() - start}


def correction_f1(dirty: pd.DataFrame, clean: pd.DataFrame, out: pd.DataFrame) -> float:
    changed = out != dirty
    return 200 * (changed & (out == clean)).sum(axis=None) / (changed.sum(axis=None) + (dirty != clean).sum(axis=None))


def measure(dirty: pd.DataFrame, clean: pd.DataFrame, command_only: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        scratch, examples = Path(name), clean.sample(EXAMPLES, random_state=0)
        write_table(dirty, scratch / "dirty.csv")
        write_table(examples.assign(_row=examples.index + 1), scratch / "examples.csv")
        figures = {"rows": len(dirty), "columns": dirty.shape[1], **command(scratch)}
        tables = dirty, clean, read_table(scratch / "out.csv")
        figures["F1"] = correction_f1(*(table.drop(examples.index) for table in tables))
        return figures if command_only else figures | decisions(RepairProject(scratch / "project"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+", help="folders of folders with dirty.csv and clean.csv")
    parser.add_argument("--command-only", action="store_true", help="do not time decisions")
    args, results = parser.parse_args(), {}
    for folder in sorted(path.parent for data in args.data for path in data.glob("*/dirty.csv")):
        dirty, clean = (read_table(folder / f"{name}.csv") for name in ("dirty", "clean"))
        results[f"{folder.parent.name}/{folder.name}"] = measure(dirty, clean, args.command_only)
    print(pd.DataFrame(results).T.round(1).to_string())


if __name__ == "__main__":
    main()
