"""How long `sudowoodo add` takes to add 1% to a copy of a prepared matching project, and how long a lookup takes.

    python -m benchmarks.adding PROJECT

Half of the new rows are rows of the left table with one cell blanked. The others are put together from random cells.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.app import copied
from benchmarks.processes import sudowoodo
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.write import write_table

SHARE = 0.01
LOOKUPS = 200


def later_rows(table: pd.DataFrame, id_column: str | None) -> pd.DataFrame:
    rng, half = np.random.default_rng(0), max(1, round(SHARE * len(table) / 2))
    copies = table.sample(half, random_state=rng)
    copies = copies.mask(rng.integers(table.shape[1], size=(half, 1)) == np.arange(table.shape[1]), "")
    others = pd.DataFrame({name: table[name].sample(half, random_state=rng).array for name in table})
    rows = pd.concat([copies, others], ignore_index=True)
    return rows.assign(**{id_column: "later-" + rows.index.astype(str)}) if id_column else rows


def time_adding(title: str, rows: pd.DataFrame, folder: Path, scratch: Path) -> None:
    home = Path(tempfile.mkdtemp(dir=scratch))
    write_table(rows, home / "later.csv")
    words = ["add", home / "later.csv", "--project", copied(folder, home), "--side", "left", "--out", home / "out.csv"]
    run = sudowoodo(*words)
    print(f"{title}: {run.seconds:.1f} s, {run.peak_mb:,.0f} MB")


def time_lookups(project: MatchingProject, rows: pd.DataFrame) -> None:
    matcher, seconds = project.load(), []
    for record in rows.drop(columns=project.id_columns[0] or []).sample(LOOKUPS, replace=True).to_dict("records"):
        start = time.perf_counter()
        matcher.lookup(record)
        seconds.append(time.perf_counter() - start)
    median, slow = 1000 * np.percentile(seconds[1:], [50, 95])
    print(f"lookup: the first {seconds[0]:.1f} s, then median {median:.1f} ms, 95th percentile {slow:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path, help="a project's folder, which is left as it is")
    with tempfile.TemporaryDirectory() as scratch:
        project = MatchingProject(copied(parser.parse_args().project.resolve(), Path(scratch)))
        project.hand_out(project.load())  # As last month's export would have.
        table = project.table("left")
        rows = later_rows(table, project.id_columns[0])
        time_adding(f"{len(rows):,} new rows", rows, project.folder, Path(scratch))
        time_adding(f"the same after the {len(table):,} old", pd.concat([table, rows]), project.folder, Path(scratch))
        time_lookups(project, rows)


if __name__ == "__main__":
    main()
