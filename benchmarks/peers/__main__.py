"""Sudowoodo beside Splink and dedupe: F1, and the wall time and peak memory of the whole process.

    python -m venv PEERS && PEERS/bin/pip install -r benchmarks/peers/requirements.txt
    python -m benchmarks.peers DATASETS PEERS [--tools splink ...] [--sets abt-buy ...] [--jobs no-labels ...]

Every tool gets the cores that this process has, one run at a time. Peak memory is that of a run's largest process.
"""

import argparse
import resource
import sys
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.matching_data import MatchingSet, Output
from benchmarks.processes import SUDOWOODO, timed

SETS = {"abt-buy": "link", "dblp-acm": "link", "historical-50k": "dedupe"}
# Splink asks no questions, and dedupe cannot work without answers.
JOBS = {
    "no-labels": ("sudowoodo", "splink"),
    "first-question": ("sudowoodo", "dedupe"),
    "100-labels": ("sudowoodo", "dedupe"),
}
TOOLS = ("sudowoodo", "splink", "dedupe")
LABELS = 100
# For each process. Uncapped, dedupe can take all of a machine's memory.
MEMORY_CAP, CPU_SECONDS_CAP = 8 * 2**30, 900
HERE = Path(__file__).parent


def command(tool: str, job: str, data: MatchingSet, peers: Path, out: Path) -> list[object]:
    if tool != "sudowoodo":
        labels = [LABELS if job == "100-labels" else 0] if tool == "dedupe" else []
        return [peers / "bin" / "python", HERE / f"with_{tool}.py", data.folder, out, *labels]
    if job == "100-labels":
        return [sys.executable, "-m", "benchmarks.peers.with_sudowoodo", data.folder, out, LABELS]
    tables = [data.folder / f"{name}.csv" for name in (["left", "right"] if data.kind == "link" else ["records"])]
    asking = ["--ask", 1, "--questions", out.with_stem("questions")] if job == "first-question" else []
    return [*SUDOWOODO, "match", *tables, "--id", "id", "--out", out, *asking]


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("peers", type=Path, help="the environment that holds Splink and dedupe")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--repeats", type=int, default=1, help="report the run with the median time")
    args = parser.parse_args()
    print(f"{'job':<16}{'set':<16}{'tool':<11}{'F1':>6}{'seconds':>9}{'peak MB':>9}")
    for job, name, tool in product(args.jobs, args.sets, args.tools):
        if tool not in JOBS[job]:
            continue
        data = MatchingSet(args.datasets / SETS[name] / name)
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out.csv")
            runs = sorted(timed(command(tool, job, data, args.peers, out), preexec_fn=cap) for _ in range(args.repeats))
            seconds, peak, failure = runs[len(runs) // 2]
            score = "" if failure or job == "first-question" else f"{data.f1(Output(out)):.1f}"
        print(f"{job:<16}{name:<16}{tool:<11}{score:>6}{seconds:9.1f}{peak:9,.0f}  {failure}", flush=True)


if __name__ == "__main__":
    main()
