import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.repairing.rewriting import Rewriter


def rewritten(table, column, truths):
    """The column after the rules that its first cells, corrected to `truths`, teach."""
    labels = {name: pd.Series(truths if name == column else [], dtype=str) for name in table}
    return Rewriter(table).rewrite(labels)[column].values.tolist()


def taught(examples, others):
    table = pd.DataFrame({"value": [old for old, _ in examples] + others})
    return rewritten(table, "value", [new for _, new in examples])[len(examples) :]


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        ([("12.0 oz", "12")], {"16.0 oz.": "16", "19.2 OUNCE": "19.2", "2 lb": "2 lb"}),
        ([("$1,200", "1200")], {"$35": "35", "$2,500,000": "2500000"}),
        ([("3,50 €", "3.50")], {"1.204,10 €": "1204.10", "7.20": "7.20"}),
        ([("1.5 kg", "1500")], {"0.25 kg": "250", "300": "300"}),
        ([("1 hr. 30 min.", "90 min")], {"2 hr. 5 min.": "125 min"}),
        ([("25/12/2020", "2020-12-25")], {"01/02/1999": "1999-02-01", "2001-03-04": "2001-03-04"}),
        ([("Mar 7, 2021", "2021-03-07")], {"Dec 25, 1990": "1990-12-25", "Foo 1, 2000": "Foo 1, 2000"}),
        ([("7:05 PM", "19:05")], {"12:30 AM": "00:30", "12:01 PM": "12:01"}),
        ([("Byron, Ada", "Ada Byron")], {"Turing, Alan": "Alan Turing", "Kurt Gödel": "Kurt Gödel"}),
        ([("(020) 555 0199", "020-555-0199")], {"0305550100": "030-555-0100", "555 0100": "555 0100"}),
        ([("2134", "02134")], {"501": "00501", "90210": "90210"}),
        ([("N/A", "")], {"N/A": "", "7": "7"}),
        ([("O''Neil", "O'Neil")], {"D''Arcy": "D'Arcy", "O'Hara": "O'Hara"}),
        ([("4 Elm St", "4 Elm Street")], {"9 Stone St": "9 Stone Street", "1 St Anne Road": "1 St Anne Road"}),
        ([("PARIS", "Paris")], {"NEW YORK": "New York", "McAllen": "McAllen"}),
        ([("Fri 6:55 a.m. (late)", "6:55 a.m.")], {"12/02 11:05 p.m.": "11:05 p.m."}),
    ],
)
def test_one_correction_teaches_a_rule(examples, expected):
    assert taught(examples, list(expected)) == list(expected.values())


@pytest.mark.parametrize(
    ("examples", "others"),
    [
        ([("birminghamm", "birmingham")], ["durham", "grimm"]),
        ([("bxrn", "barn")], ["box", "phoenix"]),
        ([("35 boxes", "37 boxes")], ["35 crates", "70 boxes"]),
        ([("#VALUE!", "60")], ["#VALUE!", "12"]),
        ([("", "Ada Byron")], ["", ""]),
        ([("NJ", "VT"), ("CA", "CA")], ["NJ", "NJ", "VT"]),
        ([("8 Lurf Road", "8 Lurfo Road")], ["9 Lenstan Road"]),
    ],
)
def test_a_fault_of_one_cell_teaches_no_rule(examples, others):
    assert taught(examples, others) == others


def test_a_second_example_settles_which_part_is_the_day():
    assert taught([("05/05/2020", "2020-05-05"), ("03/04/2020", "2020-03-04")], ["01/02/2021"]) == ["2021-01-02"]
    assert taught([("05/05/2020", "2020-05-05"), ("03/04/2020", "2020-04-03")], ["01/02/2021"]) == ["2021-02-01"]


def test_the_rest_of_the_column_settles_what_the_examples_leave_open():
    assert taught([("5/5/2020", "2020-05-05")], ["3/2/2021", "3/25/2021"]) == ["2021-03-02", "2021-03-25"]
    assert taught([("5/5/2020", "2020-05-05")], ["3/2/2021", "25/3/2021"]) == ["2021-02-03", "2021-03-25"]
    assert taught([("25/09/2025", "2025-09-25")], ["13/10/2024"]) == ["2024-10-13"]


def test_cells_left_as_they_are_outvote_a_rule():
    assert taught([("7%", "7"), ("8%", "8%"), ("9%", "9%")], ["5%"]) == ["5%"]


def test_a_swallowed_value_moves_to_its_own_cell():
    table = pd.DataFrame({"city": ["Bend OR", "San Diego CA", "Fort Lee"], "state": ["", "", "NJ"]})
    assert rewritten(table, "city", ["Bend"]) == ["Bend", "San Diego", "Fort Lee"]
    assert rewritten(table, "state", ["OR"]) == ["OR", "CA", "NJ"]


@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        ("2020-03-{:02}", "25/12/2020", "2020-12-25"),
        ("2020-03-{:02}", "01/02/2020", "01/02/2020"),
        ("020-555-01{:02}", "(030) 555 0100", "030-555-0100"),
        ("{}", "12 kg", "12"),
        ("{}", "<5", "<5"),
        ("{} kg", "12 lb", "12 lb"),
        ("{}", "12A", "12A"),
        ("1{:02}00", "02134", "02134"),
        ("{}.5", "7.0", "7.0"),
    ],
)
def test_without_examples_only_plain_departures_from_a_convention_change(usual, odd, expected):
    assert taught([], [usual.format(number) for number in range(1, 29)] + [odd])[-1] == expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.text("019aZ .,-/:$\\{(é٣²\n", max_size=9)] * 2), min_size=1, max_size=3))
def test_any_corrections_give_text_and_correct_cells_alone_change_nothing(examples):
    olds = [old for old, _ in examples]
    assert all(isinstance(value, str) for value in taught(examples, olds))
    assert taught([(old, old) for old in olds], olds) == olds


def test_a_lost_capital_is_left_to_the_contest_and_not_recased():
    assert taught([], ["Married"] * 40 + ["arried", "married", "widowed"])[40:] == ["arried", "Married", "Widowed"]
