"""Run the command with less and less room to write, and check the project and the output after each run.

    python -m tests.faults.full_disk FOLDER [--steps 60]

FOLDER is on a small file system of its own, which this script fills. On Linux, one for this run alone:

    unshare -rm sh -c 'mount -t tmpfs -o size=30m tmpfs FOLDER && python -m tests.faults.full_disk FOLDER'

The test suite does the same with a limit on the size of files, which needs no rights.
"""

import argparse
import shutil
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from sudowoodo.cli import main as sudowoodo
from sudowoodo.tables.read import read_table
from sudowoodo.tables.write import write_table
from tests.faults.kills import RECORDS, labelled_records, reopened

LARGEST_DISK = 200_000_000
LEAST_ROOM, MOST_ROOM = 1_000, 20_000_000
CAUSES = ("No space left", "disk is full", "File too large", "disk I/O error")


def run_short_of_room(folder, leaving, steps):
    """Each run brings a new label and the table in a new order. `leaving(room)` holds while the command runs."""
    table, labels, out = (folder / f"{name}.csv" for name in ("table", "labels", "out"))
    words = ["match", str(table), "--project", str(folder / "project"), "--out", str(out)]
    write_table(RECORDS, table)
    sudowoodo(words)
    outcomes, kept = Counter(), set()
    for number, room in enumerate(np.geomspace(MOST_ROOM, LEAST_ROOM, steps).astype(int), 2):
        reordered, before = RECORDS.sample(frac=1, random_state=number), out.read_bytes()
        write_table(reordered, table)
        labels.write_text(f"left_id,right_id,label\n1,{number},no\n")
        try:
            with leaving(room):
                sudowoodo([*words, "--labels", str(labels)])
            message = ""
        except SystemExit as stop:
            message = stop.code
            assert any(cause in message for cause in CAUSES) and "\n" not in message, message
            assert out.read_bytes() == before
        stored = labelled_records(reopened(folder / "project"))
        assert stored == kept | {frozenset(reordered.id.iloc[[0, number - 1]])} or (stored == kept and message)
        assert not list(folder.glob(".*")), "a partial file was left"
        outcomes[message.replace(str(folder), "") or "finished"] += 1
        kept = stored
    sudowoodo(words)
    assert len(read_table(out)) == len(RECORDS) and labelled_records(reopened(folder / "project")) == kept
    return outcomes


@contextmanager
def filled_but_for(folder, room):
    ballast = folder / "ballast"
    ballast.write_bytes(bytes(max(0, shutil.disk_usage(folder).free - room)))
    try:
        yield
    finally:
        ballast.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=60)
    args = parser.parse_args()
    if shutil.disk_usage(args.folder).total > LARGEST_DISK:
        parser.error(f"{args.folder} is on a disk of over {LARGEST_DISK:,} bytes, which others may be using")
    for outcome, count in run_short_of_room(args.folder, partial(filled_but_for, args.folder), args.steps).items():
        print(count, outcome)


if __name__ == "__main__":
    main()
