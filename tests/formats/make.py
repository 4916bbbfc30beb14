"""Save a small project of each task in the current format, for the tests to open from then on.

    python -m tests.formats.make

Run it once after raising the format. It never replaces a file: each stands for projects that users already have.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from sudowoodo.columns.sources import read_collection
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.project.database import FORMAT
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.repairing import RepairProject
from sudowoodo.project.reuse import NewFile, Reuse
from sudowoodo.project.workspace import pack

FOLDER = Path(__file__).parent
TABLE = pd.DataFrame(
    {
        "id": ["001", "002", "003", "004", "005"],
        "name": ["Zoë Ashman", "Zoe Ashman", "Omar Kelsey", "Omar Kelsy", "Mei Barton"],
        "town": ["Alton", "Alton", "Corham", "Corahm", ""],
    }
)
ADDED = pd.DataFrame({"id": ["006"], "name": ["Ravi Dunmore"], "town": ["Corham"]})


def fixture(number, task):
    return FOLDER / f"format-{number}-{task}.zip"


def answer(project, *rows):
    project.answers.add(pd.DataFrame(rows, columns=["left_id", "right_id", "label"]), "tester", LABELLING)


def fill_matching(project):
    project.keep_tables(TABLE, id_column="id", sources=("people.csv", ""))
    answer(project, ("001", "002", 1), ("003", "004", 0), ("004", "005", 0))
    project.keep_tables(TABLE.head(4), id_column="id", sources=("people.csv", ""))  # Leaves an orphan.
    Reuse(project).add(NewFile(ADDED, "later.csv"))
    project.update(threshold=0.7)


def fill_repair(project):
    project.keep_table(TABLE, "people.csv")
    project.ledger().add_examples(TABLE.iloc[[3]].assign(town="Corham", _row=4), "tester")


def fill_columns(project):
    project.add_tables(read_collection({"a": TABLE, "b": TABLE.tail(3)}).columns)
    project.recipe = replace(project.recipe, encoder="ngram")
    answer(project, ("a:town", "b:town", 1))
    project.name_columns({"a:town": "place"}, "tester")


if __name__ == "__main__":
    for kind, fill in {
        MatchingProject: fill_matching,
        RepairProject: fill_repair,
        ColumnsProject: fill_columns,
    }.items():
        with tempfile.TemporaryDirectory() as scratch, fixture(FORMAT, kind.TASK).open("xb") as file:
            project = kind.at(scratch, "Stored")
            fill(project)
            file.write(pack(project))
