import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo import InputError
from sudowoodo.project.answers import LABELLING, OPEN_AUDIT, UNSURE, Answers
from sudowoodo.project.database import FORMAT
from sudowoodo.project.decisions import Decisions
from sudowoodo.project.store import Project


class Notes(Project):
    TASK = "notes"


class Sketches(Project):
    TASK = "sketches"


@pytest.fixture
def project(tmp_path):
    return Notes.at(tmp_path / "my #1 project?")


def answer(left_id, right_id, label):
    return pd.DataFrame({"left_id": [left_id], "right_id": [right_id], "label": [label]})


def test_reopens_with_its_task_and_settings(project):
    project.update(rho=0.1, ignore=["notes"])
    project.update(rho=None)
    again = Project(project.folder)
    assert (again.task, again.name) == ("notes", "my #1 project?")
    assert (again.get("ignore"), again.get("rho", "default")) == (["notes"], "default")


def test_refuses_another_task_a_full_folder_and_a_damaged_file(project, tmp_path):
    with pytest.raises(InputError, match="'notes' project"):
        Sketches.at(project.folder)
    with pytest.raises(InputError, match="holds other files"):
        Notes.at(tmp_path)
    project.database.path.write_text("id,name\n" * 100)
    with pytest.raises(InputError, match="damaged"):
        Notes.at(project.folder)


def test_refuses_a_newer_format_by_name(project):
    with closing(sqlite3.connect(project.database.path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(InputError, match=f"newer Sudowoodo .format {FORMAT + 1}"):
        Notes.at(project.folder)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text(), min_size=1, max_size=4, unique=True), st.lists(st.text(), max_size=6))
def test_tables_keep_their_text(tmp_path_factory, headers, cells):
    project = Notes.at(tmp_path_factory.mktemp("project"))
    frame = pd.DataFrame(dict.fromkeys(headers, cells), dtype=str)
    project.put_table("left", frame, "'; DROP TABLE tables; --")
    pd.testing.assert_frame_equal(project.table("left"), frame)


def test_fingerprint_follows_content_only(project):
    frame = pd.DataFrame({"name": ["Ada", "Alan", "Kurt"]})
    project.put_table("left", frame, "a.csv")
    before = project.fingerprint("seed")
    project.put_table("left", pd.concat([frame[:1], frame[1:]]), "b.csv")
    project.update(rho=0.2)
    assert project.fingerprint("seed") == before
    project.put_table("left", frame[::-1])
    project.tidy()
    assert project.fingerprint("seed") != before
    assert len(list((project.folder / "tables").iterdir())) == 1


def test_a_failed_transaction_leaves_the_last_good_state(project):
    project.put_table("left", pd.DataFrame({"name": ["Ada"]}))
    with pytest.raises(KeyError), project.transaction():
        project.put_table("left", pd.DataFrame({"name": ["Alan"]}))
        project.update(name="changed")
        project.tidy()
        raise KeyError
    assert project.table("left").name.tolist() == ["Ada"]
    assert project.name != "changed"


def test_a_full_disk_is_a_plain_error(project):
    with pytest.raises(OSError, match=r"nothing was saved.*full"), project.transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
        project.update(name="x" * 100_000)
    assert project.name == "my #1 project?"


def test_prepares_once_and_never_by_half(project):
    def fail(folder):
        (folder / "half").touch()
        raise OSError

    with pytest.raises(OSError):
        project.prepare_once("a", fail)
    assert not project.prepared_folder("a").exists()
    with ThreadPoolExecutor(4) as pool:
        ran = list(pool.map(lambda _: project.prepare_once("a", lambda folder: (folder / "state").touch()), range(4)))
    assert sum(ran) == 1
    assert project.prepare_once("b", lambda folder: None)
    assert not project.prepared_folder("a").exists()


def test_the_latest_answer_counts_and_undo_brings_back_the_one_before(project):
    answers = Answers(project, linking=False)
    answers.add(answer("a", "b", 1), "first", LABELLING)
    numbers = answers.add(answer("b", "a", 0), "second", LABELLING)
    answers.add(answer("a", "c", UNSURE), "second", LABELLING)
    assert answers.labels().to_numpy().tolist() == [["a", "b", 0]]
    assert answers.disagreements().author.tolist() == ["first", "second"]
    answers.withdraw(numbers)
    assert answers.labels().to_numpy().tolist() == [["a", "b", 1]]
    assert answers.disagreements().empty


def test_audit_answers_are_no_labels_until_released(project):
    answers = Answers(project, linking=True)
    before = answers.revision()
    answers.add(answer("2", "1", 1), "first", OPEN_AUDIT)
    assert answers.labels().empty and answers.revision() == before
    answers.release_audit()
    assert answers.labels().to_numpy().tolist() == [["2", "1", 1]] and answers.revision() != before


def test_many_writers_lose_nothing(tmp_path):
    def write(author):
        answers = Answers(Notes.at(tmp_path / "shared"), linking=True)
        for number in range(15):
            answers.add(answer(author, str(number), 1), author, LABELLING)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    assert len(Answers(Notes(tmp_path / "shared"), linking=True).labels()) == 60


def test_decisions_are_kept_by_kind_and_undone_singly(project):
    repairs = Decisions(project, "repair")
    first, second = repairs.add([{"row": 1, "value": "007"}, {"row": 2, "value": "NA"}], "first")
    Decisions(project, "name").add([{"row": 9}], "first")
    before = repairs.revision()
    repairs.withdraw([first])
    assert repairs.history("row", "value")[["row", "value"]].to_dict("index") == {second: {"row": 2, "value": "NA"}}
    assert repairs.revision() != before


def test_two_objects_for_one_project_share_a_threads_transaction(tmp_path):
    one, other = Project.at(tmp_path / "shared"), Project(tmp_path / "shared")
    with pytest.raises(ZeroDivisionError), one.transaction():
        other.update(rho=0.5)
        one.update(rho=1 / 0)
    assert other.get("rho") is None
