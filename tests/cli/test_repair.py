import pytest

from sudowoodo import read_table
from sudowoodo.cli import main

TABLE = 'code,size,note\n007,12 oz," a, b "\n008,16 oz,=1+1\n,,\n010,24 oz,1.50\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "examples.csv").write_text('_row,code,size,note\n1,007,12," a, b "\n')
    return tmp_path


def test_only_repaired_cells_change_and_each_is_logged(folder):
    main(["repair", "table.csv", "--examples", "examples.csv", "--out", "out.csv", "--changes", "changes.csv"])
    assert (folder / "out.csv").read_text() == TABLE.replace(" oz", "")
    changes = read_table("changes.csv")
    assert list(changes) == ["row", "column", "old", "new", "probability", "reason"]
    assert changes[["row", "new"]].to_numpy().tolist() == [["1", "12"], ["2", "16"], ["4", "24"]]
    assert (folder / "table.csv").read_text() == TABLE


def test_examples_that_respell_a_whole_column_are_pointed_out(folder, capsys):
    (folder / "saved.csv").write_text('_row,code,size,note\n1,7,12 oz," a, b "\n2,8,16 oz,=1+1\n4,10,24 oz,1.50\n')
    main(["repair", "table.csv", "--examples", "saved.csv", "--out", "out.csv"])
    assert "The examples write 'code' in another way" in capsys.readouterr().err


def test_approved_changes_are_not_taken_for_a_spreadsheets_respelling(folder, capsys):
    (folder / "approved.csv").write_text("row,column,old,new\n1,size,12 oz,12\n2,size,16 oz,16\n4,size,24 oz,24\n")
    main(["repair", "table.csv", "--approved", "approved.csv", "--out", "out.csv"])
    assert "another way" not in capsys.readouterr().err


def test_a_project_remembers_its_examples():
    main(["repair", "table.csv", "--examples", "examples.csv", "--out", "first.csv", "--project", "work"])
    main(["repair", "table.csv", "--out", "second.csv", "--project", "work"])
    assert read_table("second.csv")["size"].tolist() == ["12", "16", "24"]


def test_questions_given_back_unchanged_change_nothing():
    main(["repair", "table.csv", "--out", "out.csv", "--ask", "4", "--questions", "sheet.csv"])
    main(["repair", "table.csv", "--out", "out.csv", "--examples", "sheet.csv"])
    assert read_table("out.csv").equals(read_table("table.csv"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--out", "table.csv"], "one of the inputs"),
        (["--out", "out.csv", "--examples", "table.csv", "--project", "work"], "need a column '_row'"),
        (["--out", "out.csv", "--ask", "3"], "go together"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(folder, words, message):
    with pytest.raises(SystemExit, match=message):
        main(["repair", "table.csv", *words])
    assert {path.name for path in folder.iterdir()} == {"table.csv", "examples.csv"}


def test_a_reviewed_list_settles_the_next_table_and_only_what_is_new_is_listed(folder, capsys):
    (folder / "table.csv").write_text(TABLE + "011,8 oz,x\n")
    (folder / "next.csv").write_text("code,size,note\n012,20 oz,y\n013,10 ounce,z\n")
    words = ["--project", "work", "--out", "out.csv", "--new", "new.csv"]
    main(["repair", "table.csv", "--examples", "examples.csv", *words])
    (folder / "new.csv").rename("reviewed.csv")
    main(["repair", "table.csv", "--approved", "reviewed.csv", *words])
    assert read_table("new.csv").empty
    main(["repair", "next.csv", *words])
    assert read_table("out.csv")["size"].tolist() == ["20", "10"]
    assert read_table("new.csv").old.tolist() == ["10 ounce"]
    assert "2 of 6 cells changed, 1 of them new" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="the changes name rows"):
        main(["repair", "next.csv", "--approved", "reviewed.csv", *words])
