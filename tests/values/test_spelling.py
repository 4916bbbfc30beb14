import datetime as dt
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.tables.profile import profile
from sudowoodo.values.spelling import canonical

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def spelled(*cells, name=None):
    kind, column = canonical(pd.Series(cells, dtype="str", name=name))
    return kind, column.tolist()


@pytest.mark.parametrize(
    "cell",
    ["1234.50", "1,234.5", "$1,234.50", "1.234,50", "1 234,5 €", "1\u00a0234,50", "1'234.50", "1.2345E3", " +1234.5 ",
     "EUR 1234,5", "１２３４.５"],
)  # fmt: skip
def test_a_number_has_one_spelling(cell):
    assert spelled(cell) == ("number", ["1234.5"])


@pytest.mark.parametrize("cell", ["-3.25", "−3.25", "(3.25)", "3.25-", "-$3.25", "$-3.25", "-3,25"])
def test_a_negative_number_keeps_its_sign(cell):
    assert spelled(cell) == ("number", ["-3.25"])


@pytest.mark.parametrize(
    ("neighbour", "expected"),
    [("12,5", ["1234", "5.678"]), ("12.5", ["1.234", "5678"]), ("1.000.000", ["1234", "5.678"])],
)
def test_the_column_settles_which_mark_is_decimal(neighbour, expected):
    assert spelled("1.234", "5,678", neighbour)[1][:2] == expected


def test_the_noise_of_floats_goes_and_real_digits_stay():
    cells = ("80.98999999999999", "0.30000000000000004", "51.5073509", "1234567890123456.25")
    assert spelled(*cells) == ("number", ["80.99", "0.3", *cells[2:]])


def test_a_unit_goes_only_if_the_column_shares_it():
    assert spelled("5 kg", "7.50 kg", "9kg", "2 kg", "3 lb") == ("number", ["5", "7.5", "9", "2", "3 lb"])
    assert spelled("12", "14", "16", "12a")[1][-1] == "12a"


@pytest.mark.parametrize(
    "codes",
    [("00123", "45678", "91011"), ("1234567890123456789", "7"), ("+4915112345678", "+3312345678"),
     ("2053258100", "2053258177", "2565938310"), ("1.2.10", "1.2.11"), ("555-0100", "555-0101")],
)  # fmt: skip
def test_codes_are_text_and_keep_their_digits(codes):
    assert spelled(*codes) == ("text", list(codes))


def test_typos_and_placeholders_keep_their_text():
    cells = ("1995.0", "2001", "1987", "19x5", "", "n/a", "#DIV/0!", "unknown")
    assert spelled(*cells) == ("number", ["1995", *cells[1:]])


@pytest.mark.parametrize(
    "cell",
    ["2020-02-03", "2020/2/3", "3 Feb 2020", "03-FEB-20", "February 3rd, 2020", "Mon, 3 Feb 2020", "03.02.2020",
     "3. Februar 2020", "3 de febrero de 2020", "20200203", "2020-02-03T00:00:00Z", "2020年2月3日"],
)  # fmt: skip
def test_a_date_has_one_spelling(cell):
    assert spelled(cell) == ("date", ["2020-02-03"])


def test_the_column_settles_day_and_month():
    assert spelled("03/02/2020", "25/12/2020")[1] == ["2020-02-03", "2020-12-25"]
    assert spelled("03/02/2020", "12/25/2020")[1] == ["2020-03-02", "2020-12-25"]


def test_day_and_month_are_not_guessed():
    assert spelled("03/02/2020", "04/05/2020") == ("text", ["03/02/2020", "04/05/2020"])
    both_orders = spelled("03/02/2020", "25/12/2020", "26/12/2020", "12/25/2020", "12/26/2020")
    assert both_orders == ("date", ["03/02/2020", "2020-12-25", "2020-12-26", "2020-12-25", "2020-12-26"])
    first_of_month = [f"{month}/01/2020" for month in range(2, 13)]
    assert spelled(*first_of_month, "13/01/2020")[1][:-1] == first_of_month


def test_the_profile_says_when_dates_are_left_as_written():
    notes = profile(pd.DataFrame({"a": ["03/02/2020", "04/05/2020"], "b": ["03/02/2020", "14/05/2020"]})).note
    assert "03/02/2020" in notes[0] and notes[1] == ""


def test_serial_numbers_are_dates_only_under_a_header_that_says_so():
    assert spelled("43864", "44525", name="Date of birth") == ("date", ["2020-02-03", "2021-11-25"])
    assert spelled("43864", "44525", name="candidate") == ("number", ["43864", "44525"])


def test_an_empty_column_is_text():
    assert spelled() == ("text", [])
    assert profile(pd.DataFrame({"a": ["", " "]})).filled[0] == 0


@seeded
@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amounts_survive_any_national_style(amounts, marks):
    cells = [f"{amount:,.2f}".translate(str.maketrans(",.", marks)) for amount in amounts]
    assert list(map(Decimal, spelled(*cells)[1])) == amounts


@seeded
@given(
    st.lists(st.dates(dt.date(1900, 1, 1), dt.date(2099, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%Y", "%d.%m.%Y", "%b %d, %Y"]),
)
def test_a_date_is_read_right_or_left_alone(dates, form):
    cells = [date.strftime(form) for date in dates]
    for date, cell, result in zip(dates, cells, spelled(*cells)[1], strict=True):
        assert result in (date.isoformat(), cell)


@seeded
@given(st.lists(st.text("0123456789.,-/ e$a:(", max_size=12) | st.text(max_size=5), max_size=30))
def test_the_order_of_rows_has_no_effect(cells):
    kind, column = spelled(*cells)
    assert spelled(*reversed(cells)) == (kind, column[::-1])
