import io
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pandas as pd
import pytest

from sudowoodo import InputError
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.workspace import Workspace, delete, pack

TABLE = pd.DataFrame({"name": ["Ada Byron", "Ada King", "Alan Turing"], "code": ["007", "NA", "=1+1"]})


@pytest.fixture
def home(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(home):
    project = home.create(MatchingProject, "../People: 2026?")
    project.keep_tables(TABLE, sources=("people.csv", ""))
    project.answers.add(pd.DataFrame({"left_id": ["1"], "right_id": ["2"], "label": [1]}), "first", LABELLING)
    return project


def change(project, statement):
    with closing(sqlite3.connect(project.database.path)) as connection, connection:
        connection.execute(statement)


def with_member(packed, name):
    file = io.BytesIO(packed)
    with ZipFile(file, "a") as archive:
        archive.writestr(name, "text")
    return file.getvalue()


def test_any_name_gives_a_folder_of_its_own_inside_the_workspace(home, project):
    assert home.create(MatchingProject, project.name).folder != project.folder
    assert sorted(home.folders()) == ["people-2026-1", "people-2026-2"]


def test_a_restored_project_has_the_tables_and_answers_and_no_job(home, project):
    change(project, "INSERT INTO jobs VALUES ('pretrain', 'running', 0, 0, '{}')")
    restored = MatchingProject(home.restore(with_member(pack(project), "prepared/x/notes.json"), "people.zip"))
    assert restored.folder != project.folder and restored.name == project.name
    pd.testing.assert_frame_equal(restored.table("left"), TABLE)
    pd.testing.assert_frame_equal(restored.answers.history(), project.answers.history())
    assert not restored.database.rows("SELECT * FROM jobs") and not (restored.folder / "prepared").exists()


def test_a_bad_file_is_refused_and_leaves_nothing_behind(home, project):
    good = pack(project)
    change(project, "PRAGMA user_version = 99")
    bad = {
        "not a whole zip": good[:200],
        "points outside": with_member(good, "../outside.txt"),
        "not a Sudowoodo project": with_member(b"", "people.csv"),
        "newer Sudowoodo": pack(project),
    }
    for cause, packed in bad.items():
        with pytest.raises(InputError, match=cause):
            home.restore(packed, "people.zip")
    assert list(home.home.iterdir()) == [project.folder]


def test_a_table_named_by_a_path_is_not_read(project):
    change(project, "UPDATE tables SET digest = '../../elsewhere'")
    with pytest.raises(InputError, match="damaged"):
        project.table("left")


def test_deleting_spares_the_users_own_files(home, project):
    (project.folder / "result.csv").touch()
    delete(project)
    assert not home.folders() and [path.name for path in project.folder.iterdir()] == ["result.csv"]
