import shutil
from pathlib import Path

import pytest

from sample_data.make_customers import customers
from sudowoodo.cli import main
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.read import read_table

RECORDS = customers(150, 2)[0]
MATCH = ["match", "old.csv", "--id", "id", "--project", "project", "--out", "out.csv"]
ADD = ["add", "new.csv", "--project", "project", "--out", "changes.csv"]


@pytest.fixture(scope="module")
def matched_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matched")
    RECORDS[:120].to_csv(folder / "old.csv", index=False)
    RECORDS[120:].to_csv(folder / "new.csv", index=False, sep=";")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        main(MATCH)
    return folder


@pytest.fixture(autouse=True)
def files(matched_once, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(matched_once, tmp_path / "work"))


def test_adding_writes_the_changes_and_a_later_match_keeps_the_rows(capsys):
    main([*ADD, "--all", "all.csv"])
    assert "new.csv: 30 new, 0 corrected and 0 already in the project" in capsys.readouterr().err
    updated = dict(read_table("out.csv").values) | dict(read_table("changes.csv")[["id", "cluster"]].values)
    assert updated == dict(read_table("all.csv").values) and len(updated) == 150
    main(MATCH)
    assert read_table("out.csv").equals(read_table("all.csv"))


def test_the_last_addition_can_be_taken_back_once():
    main(ADD)
    main(["add", "--undo", "--project", "project"])
    assert len(MatchingProject("project").table("left")) == 120
    with pytest.raises(SystemExit, match="nothing to take back"):
        main(["add", "--undo", "--project", "project"])


def test_applying_writes_the_clusters_of_the_new_file_alone():
    main(["apply", "new.csv", "--project", "project", "--out", "applied.csv"])
    assert read_table("applied.csv").id.tolist() == RECORDS.id[120:].tolist()
    assert not MatchingProject("project").additions.all()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["add", "renumbered.csv", "--project", "project"], "other records .* give --reused-ids new"),
        (["add", "new.csv", "old.csv", "--project", "project"], "one file at a time"),
        (["add", "new.csv", "--project", "project", "--out", "new.csv"], "one of the inputs"),
        (["add", "new.csv", "--project", "elsewhere"], "not a Sudowoodo project"),
        (["add", "--project", "project"], "either a file"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(words, cause):
    RECORDS[120:].assign(id=RECORDS.id[:30].array).to_csv("renumbered.csv", index=False)
    with pytest.raises(SystemExit, match=cause):
        main(words)
    assert not MatchingProject("project").additions.all()


def test_a_label_that_merges_two_clusters_leaves_the_other_numbers_alone():
    before = read_table("out.csv")
    first, second = before.drop_duplicates("cluster", keep=False).id[:2]
    Path("labels.csv").write_text(f"left_id,right_id,label\n{first},{second},yes\n")
    main([*MATCH, "--labels", "labels.csv"])
    assert 0 < (read_table("out.csv").cluster != before.cluster).sum() < 10
