"""Tables on which matching tools have crashed or found matches that are not there."""

import pandas as pd
import pytest

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo.tables.read import read_table

RECORDS, TRUTH = customers(240, seed=5)
# One entry each, from as many households: nobody here is a duplicate or a relative of another.
STRANGERS = RECORDS[~TRUTH.cluster.duplicated()].drop_duplicates("last_name").drop_duplicates("postcode")


def clusters(command, table):
    return command("match", command.save("table.csv", table), "--id", "id").set_index("id").cluster


def test_a_column_blank_in_nearly_every_row_is_no_reason_to_match(command):
    notes = ["call back", *[""] * (len(STRANGERS) - 1)]
    assert clusters(command, STRANGERS.assign(note=notes, fax="")).is_unique


@pytest.mark.parametrize("blank", ["", "N/A"])
def test_strangers_who_are_blank_in_the_same_columns_do_not_match(command, blank):
    bare = pd.DataFrame({"id": ["x", "y"], "first_name": ["Ottilie", "Ruben"], "last_name": ["Quist", "Abara"]})
    found = clusters(command, pd.concat([RECORDS, bare]).fillna(blank))
    assert found["x"] != found["y"]


def test_rows_with_nothing_but_an_id_do_not_match(command):
    found = clusters(command, pd.concat([RECORDS, pd.DataFrame({"id": ["x", "y"]})]))
    assert found["x"] != found["y"]


def test_three_rows(command):
    names, cities = ["Annabel Whitford", "Omar Kelsey", "Annabel Whitford"], ["York", "Hull", "York"]
    found = clusters(command, {"id": ["a", "b", "c"], "name": names, "city": cities})
    assert found["a"] == found["c"] != found["b"]


def test_one_row(command):
    assert clusters(command, RECORDS.head(1)).tolist() == ["1"]
    one, other = command.save("one.csv", STRANGERS.head(1)), command.save("other.csv", STRANGERS.tail(1))
    assert len(command("match", one, one, "--id", "id")) == 1
    assert command("match", one, other, "--id", "id").empty


def test_a_header_only(command):
    assert "has no rows" in command.refusal("match", command.save("table.csv", RECORDS.head(0)))


def test_a_table_with_no_duplicates_has_no_matches(command):
    assert clusters(command, STRANGERS).is_unique


@pytest.mark.parametrize(
    "right",
    [STRANGERS.iloc[1::2], products(80)[0]],
    ids=["other people", "another kind of thing"],
)
def test_two_tables_with_nothing_in_common_have_no_matches(command, right):
    assert command(
        "match", command.save("a.csv", STRANGERS.iloc[::2]), command.save("b.csv", right), "--id", "id"
    ).empty


def test_hundreds_of_identical_rows_are_one_cluster_and_raise_no_question(command):
    copies = RECORDS.iloc[[0] * 400].assign(id=[f"copy {number}" for number in range(400)])
    table = command.save("table.csv", pd.concat([RECORDS.iloc[1:], copies]))
    found = command("match", table, "--id", "id", "--ask", "50", "--questions", "questions.csv")
    assert found.cluster[found.id.isin(copies.id)].nunique() == 1
    asked = read_table("questions.csv")
    assert len(asked) and not (asked.left_id.isin(copies.id) & asked.right_id.isin(copies.id)).any()


@pytest.mark.parametrize(
    "titles",
    [
        ["바람의 언덕 2", "겨울 바다 이야기 2", "도시의 불빛", "마지막 기차 7", "푸른 새벽", "고양이와 할머니"],
        ["رحلة الصحراء 2", "ليالي المدينة 2", "بيت الياسمين", "آخر قطار 7", "فجر أزرق", "حكاية جدتي"],
        ["風之丘 2", "冬海物語 2", "城市燈火", "末班列車 7", "藍色黎明", "貓與奶奶"],
    ],
    ids=["Korean", "Arabic", "Chinese"],
)
def test_titles_in_any_script_match_by_their_words_and_not_by_a_number(command, titles):
    left = command.save("a.csv", {"title": [titles[0], *titles[2:]]})
    right = command.save("b.csv", {"title": titles[1:]})
    found = command("match", left, right)
    assert sorted(zip(found.left_id, found.right_id, strict=True)) == [(row, row) for row in "2345"]


def test_a_row_that_fits_two_others_equally_is_flagged_as_a_tie(command):
    right = pd.concat([STRANGERS, STRANGERS.head(1).assign(id="twin")])
    tables = command.save("a.csv", STRANGERS), command.save("b.csv", right)
    found = command("match", *tables, "--id", "id", "--relation", "one-to-one")
    assert found.left_id.is_unique and len(found) == len(STRANGERS)
    assert found.left_id[found.tie == "1"].tolist() == [STRANGERS.id.iloc[0]]


def test_numbers_and_dates_match_in_any_spelling(command):
    days = pd.date_range("2020-01-05", periods=40, freq="11D")
    amounts = [1000 + 37.5 * number for number in range(40)]
    left = {"payee": "Barport Water", "day": days.strftime("%m/%d/%Y"), "amount": [f"${x:,.2f}" for x in amounts]}
    german = [f"{amount:,.2f}".translate(str.maketrans(",.", ".,")) for amount in amounts]
    right = {"payee": "Barport Water", "day": days.strftime("%d %b %Y"), "amount": german}
    found = command("match", command.save("a.csv", left), command.save("b.csv", right))
    assert len(found) == 40 and (found.left_id == found.right_id).all()
