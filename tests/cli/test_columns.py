import shutil

import pytest

from sudowoodo import read_table
from sudowoodo.bundled import SAMPLES
from sudowoodo.cli import main
from sudowoodo.columns import finder
from sudowoodo.project.columns import ColumnsProject

ANSWERS = read_table(SAMPLES / "columns" / "types.csv")
MAILS = "E-mail\nann@example.org\nraj.patel@gmail.com\nli@yahoo.com\njo.marsh@hotmail.com\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "columns" / "tables.zip", tmp_path)
    return tmp_path


def columns(*words):
    main(["columns", *words, "--out", "out.csv", "--encoder", "ngram"])
    return read_table("out.csv")


def test_every_column_gets_a_cluster_and_a_bad_file_is_reported(folder, capsys):
    (folder / "bad.xlsx").write_bytes(b"PK\x03\x04 cut short")
    result = columns("tables.zip", "bad.xlsx")
    assert list(result)[:3] == ["table", "column", "cluster"]
    assert result[["table", "column"]].equals(ANSWERS[["table", "column"]])
    assert "Left out: bad.xlsx" in capsys.readouterr().err


def test_a_project_is_prepared_once_and_keeps_the_answers(folder, monkeypatch):
    plain = columns("tables.zip")
    assert columns(".", "--project", "p", "--ask", "5", "--questions", "q.csv").equals(plain)
    monkeypatch.delattr(finder, "encode")
    asked = read_table("q.csv").assign(label=["yes", "no", "1", "0", ""])
    asked.to_csv("q.csv", index=False)
    taught = columns(".", "--project", "p", "--labels", "q.csv")
    clusters = taught.set_index(taught.table + ":" + taught.column).cluster
    assert (clusters[asked.left_id].array == clusters[asked.right_id].array)[:4].tolist() == [True, False, True, False]
    assert columns("tables.zip", "--project", "p").equals(taught)


def test_a_named_type_is_recognised_in_a_table_added_later(folder):
    columns("tables.zip", "--project", "p")
    mails = ANSWERS[ANSWERS.type == "email"]
    ColumnsProject("p").name_columns(dict.fromkeys(mails.table + ":" + mails.column, "Contact address"), "tester")
    (folder / "new.csv").write_text(MAILS)
    result = columns("new.csv", "--project", "p")
    assert result[["table", "name", "origin"]].to_numpy().tolist() == [["new.csv", "Contact address", "recognised"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.zip"], "missing.zip does not exist"),
        (["."], "out.csv"),
        (["tables.zip", "--detail", "9"], "detail must be from"),
        (["tables.zip", "--labels", "labels.csv"], "line 2: the table has no id 'a:b'"),
    ],
)
def test_bad_input_is_one_line_and_overwrites_nothing(folder, words, message):
    (folder / "out.csv").write_text(MAILS)
    (folder / "labels.csv").write_text("left_id,right_id,label\na:b,c:d,1\n")
    with pytest.raises(SystemExit, match=message):
        columns(*words)
    assert (folder / "out.csv").read_text() == MAILS
