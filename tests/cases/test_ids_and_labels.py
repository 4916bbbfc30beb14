"""Ids, label files and outputs as users get them wrong."""

from pathlib import Path

import pandas as pd
import pytest

from sample_data.make_customers import customers
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.read import read_table

RECORDS, _ = customers(60, seed=5)
HEADER = "left_id,right_id,label\n"


@pytest.fixture
def match(command):
    return ["match", command.save("table.csv", RECORDS), "--id", "id", "--project", "project"]


def stored_labels():
    return sorted(MatchingProject("project").answers.labels().itertuples(index=False, name=None))


def test_labels_may_be_spelled_and_saved_in_any_usual_way(command, match):
    text = "My labels\r\n\r\nLeft ID;Right ID;Label\r\nC0001;C0002;yes\r\nC0003;C0004;No\r\nC0005;C0006;TRUE\r\n"
    Path("labels.csv").write_bytes(f"{text}C0007;C0008;\r\n;;\r\n".encode("utf-16"))
    found = command(*match, "--labels", "labels.csv").set_index("id").cluster
    assert stored_labels() == [("C0001", "C0002", 1), ("C0003", "C0004", 0), ("C0005", "C0006", 1)]
    assert found["C0001"] == found["C0002"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("C0003,C9999,1\n", "line 4: the table has no id 'C9999'"),
        ("C0003,C0003,1\n", "line 4: a record is paired with itself"),
        ("C0002,C0001,0\n", "lines 2, 4: the same pair is labelled both yes and no"),
        ("C0002,C0003,1\nC0001,C0003,0\n", "lines 2, 4, 5: a chain of yes"),
        ("C0003,C0004,perhaps\n", "line 4: 'perhaps' is not a label"),
        ("C0003,C0004\n", "line 4 has 2 cells"),
    ],
)
def test_a_bad_label_is_named_by_line_and_nothing_is_imported(command, match, lines, message):
    command(*match)
    Path("labels.csv").write_text(f"{HEADER}C0001,C0002,1\n\n{lines}")
    assert message in command.refusal(*match, "--labels", "labels.csv")
    assert stored_labels() == []


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_sheet_of_questions_is_safe_to_open_and_comes_back_as_labels(command, suffix):
    risky = RECORDS.assign(id="=" + RECORDS.id, city="@" + RECORDS.city)
    match = ["match", command.save("table.csv", risky), "--id", "id", "--project", "project"]
    assert command(*match, "--ask", "4", "--questions", f"sheet.{suffix}").id.tolist() == risky.id.tolist()
    sheet = read_table(f"sheet.{suffix}")
    assert suffix == "xlsx" or not sheet.stack().str.match("[=@]").any()
    command(*match, "--labels", command.save("labels.csv", sheet.assign(label="no")))
    assert len(stored_labels()) == 4


@pytest.mark.parametrize(("bad_id", "message"), [("C0001", "repeats the 'id' 'C0001'"), (" ", "no 'id' in row 3")])
def test_repeated_and_blank_ids_are_named(command, bad_id, message):
    table = RECORDS.assign(id=RECORDS.id.mask(RECORDS.index == 2, bad_id))
    assert message in command.refusal("match", command.save("table.csv", table), "--id", "id")


def test_ids_that_look_like_numbers_come_back_exactly(command):
    ids = ["00123", "123", "1E5", "100000", "NA", "null", "1234567890123456789", "1234567890123456788"]
    assert command("match", command.save("table.csv", RECORDS.head(8).assign(id=ids)), "--id", "id").id.tolist() == ids


@pytest.mark.parametrize("out", ["table.csv", "./table.csv", "labels.csv"])
def test_an_input_is_never_the_output(command, match, out):
    Path("labels.csv").write_text(HEADER)
    before = Path(out).read_bytes()
    assert "is one of the inputs" in command.refusal(*match, "--labels", "labels.csv", "--out", out)
    assert Path(out).read_bytes() == before


def test_labels_follow_their_records_into_a_corrected_table_or_are_set_aside(command, capsys):
    table = RECORDS.drop(columns="id")
    Path("labels.csv").write_text(f"{HEADER}1,2,1\n3,4,0\n5,6,1\n")
    command("match", command.save("table.csv", table), "--project", "project", "--labels", "labels.csv")
    newcomer = pd.DataFrame({"first_name": ["Ottilie"], "last_name": ["Quist"]}, index=[-1])
    corrected = pd.concat([table.drop(index=4), newcomer]).sample(frac=1, random_state=0)
    command("match", command.save("table.csv", corrected), "--project", "project")
    was = {str(row): old + 1 for row, old in enumerate(corrected.index, 1)}
    assert {(frozenset([was[a], was[b]]), label) for a, b, label in stored_labels()} == {
        (frozenset([1, 2]), 1),
        (frozenset([3, 4]), 0),
    }
    assert len(MatchingProject("project").answers.orphans()) == 1
    assert "set aside" in capsys.readouterr().err
