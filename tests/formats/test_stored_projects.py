"""A project saved in any format so far still opens with its work. See make.py."""

import pandas as pd
import pytest

from sudowoodo.project.columns import ColumnsProject
from sudowoodo.project.database import FORMAT
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.repairing import RepairProject
from sudowoodo.project.reuse import last_changes
from sudowoodo.project.workspace import Workspace
from tests.formats.make import ADDED, TABLE, fixture


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    return lambda kind: kind(Workspace(tmp_path).restore(fixture(request.param, kind.TASK).read_bytes(), "stored.zip"))


def test_a_matching_project_keeps_its_table_labels_orphans_additions_and_settings(stored):
    project = stored(MatchingProject)
    assert project.table("left").equals(pd.concat([TABLE.head(4), ADDED], ignore_index=True))
    matcher = project.load()
    assert matcher.labels.to_numpy().tolist() == [["001", "002", 1], ["003", "004", 0]]
    assert matcher.threshold == 0.7
    assert "006" in last_changes(matcher, project).table().query("row == 'new'").id.tolist()
    project.keep_tables(TABLE, id_column="id")
    assert len(project.answers.labels()) == 3 and project.table("left").id.iloc[-1] == "006"


def test_a_repair_project_keeps_its_decisions_on_their_rows(stored):
    log = stored(RepairProject).ledger().change_log()
    assert log[["row", "column", "old", "new", "author"]].to_numpy().tolist() == [
        [4, "town", "Corahm", "Corham", "tester"]
    ]


def test_a_columns_project_keeps_its_labels_and_names(stored):
    finder = stored(ColumnsProject).load()
    assert finder.labels.to_numpy().tolist() == [["a:town", "b:town", 1]]
    assert finder.names == {"a:town": "place"}
