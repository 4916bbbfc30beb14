import copy
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudowoodo
from benchmarks import dirty_tables
from sample_data.inventing import mistyped
from sample_data.make_orders import RARE_STATUS, orders
from sudowoodo import InputError, Repairer, read_table

SAMPLE = Path(__file__).parents[2] / "sample_data" / "repair"
DIRTY, CLEAN, EXAMPLES = (read_table(SAMPLE / f"{name}.csv") for name in ("dirty", "clean", "examples"))


def f1(dirty, clean, repaired):
    changed = repaired != dirty
    return (
        2 * (changed & (repaired == clean)).sum(axis=None) / (changed.sum(axis=None) + (dirty != clean).sum(axis=None))
    )


def examples_of(clean, rows):
    return clean.iloc[rows].assign(_row=np.array(rows) + 1)


def test_the_sample_is_what_its_script_makes():
    dirty, clean = orders(800, seed=0)
    assert dirty.equals(DIRTY)
    assert clean.equals(CLEAN)


def test_the_sample_is_repaired_and_its_rare_value_survives(taught):
    repaired = taught.repaired()
    assert f1(DIRTY, CLEAN, repaired) > 0.97
    assert (repaired.status == RARE_STATUS).sum() == 1
    assert (repaired != DIRTY).sum(axis=None) == len(taught.changes())
    assert taught.table.equals(DIRTY)


def test_rare_values_survive_beside_common_ones_that_they_resemble():
    places = [("Australia", "AU"), ("Nigeria", "NG"), ("Iraq", "IQ"), ("Slovenia", "SI")] * 150
    rare = [("Austria", "AT"), ("Niger", "NE"), ("Iran", "IR"), ("Slovakia", "SK")]
    clean = pd.DataFrame(rare + places, columns=["country", "code"])
    clean["grade"] = ["Grade E", "Grade 10", *np.random.default_rng(0).choice(["Grade A", "Grade B", "Grade 1"], 602)]
    dirty, rng = clean.copy(), Random(0)
    for column in ("country", "grade"):
        rows = rng.sample(range(4, len(clean)), 18)
        dirty.loc[rows, column] = [mistyped(rng, value) for value in clean[column][rows]]
    repaired = sudowoodo.repair(dirty)
    assert repaired[:4].equals(clean[:4])
    assert f1(dirty, clean, repaired) > 0.8


def test_a_clean_table_is_left_alone():
    assert sudowoodo.repair(CLEAN).equals(CLEAN)


def test_each_proposal_gives_its_evidence(taught):
    proposals = taught.proposals()
    assert proposals.pattern.ne("").all()
    assert proposals.reason.str.fullmatch(r"\d+ of \d+ rows with this postcode say '\w+'").any()
    assert taught.candidates().groupby(["row", "column"]).probability.sum().max() <= 1 + 1e-6


def test_a_move_is_approved_whole(taught):
    half = taught.proposals().query("column == 'region' and pattern.str.startswith('move')").head(1)
    assert sorted(taught.with_other_halves(half).column) == ["region", "town"]


def test_cells_beyond_repair_are_flagged(taught):
    garbled = set(DIRTY.index[DIRTY.sacks == "#VALUE!"] + 1) - set(taught.labels.row)
    assert garbled
    assert garbled <= set(taught.flags().query("column == 'sacks'").row)


def test_rejections_turn_the_model_against_a_pattern_and_undoing_them_restores_it(taught):
    repairer = copy.copy(taught)
    gaps = taught.proposals(0.5).query("column == 'category'")
    repairer.labels = pd.concat([taught.labels, gaps.head(8).assign(value=gaps.old)])
    assert len(gaps) > 16
    assert repairer.proposals(0.5).query("column == 'category'").empty
    repairer.labels = taught.labels
    pd.testing.assert_frame_equal(repairer.candidates(), taught.candidates())


def test_the_rows_asked_about_show_more_errors_than_others_and_are_not_asked_twice(taught):
    asked = taught.questions(10)
    errors = (DIRTY != CLEAN).sum(axis=1)
    assert errors[asked._row - 1].mean() > 1.5 * errors.mean()
    assert not set(asked._row) & set(taught.labels.row)
    assert asked._row.is_unique
    assert not set(taught.questions(10, asked._row.tolist())._row) & set(asked._row)


@pytest.mark.parametrize(("make", "least"), [(dirty_tables.departures, 0.93), (dirty_tables.survey, 0.95)])
def test_sources_that_disagree_and_exceptions_that_are_right(make, least):
    dirty_tables.rng.seed(5)
    dirty, clean = make(1)
    rows = np.random.default_rng(0).choice(len(dirty), 20, replace=False).tolist()
    assert f1(dirty, clean, sudowoodo.repair(dirty, examples_of(clean, rows))) > least


def test_checking_the_dirtiest_rows_does_not_turn_right_exceptions_into_errors():
    dirty_tables.rng.seed(11)
    dirty, clean = dirty_tables.survey(1)
    repairer = Repairer(dirty)
    for _ in range(2):
        repairer.teach(examples_of(clean, (repairer.questions(10)._row - 1).tolist()))
    assert f1(dirty, clean, repairer.repaired()) > 0.95


def test_a_blank_left_in_a_checked_row_does_not_wipe_out_what_other_sources_say():
    dirty_tables.rng.seed(5)
    dirty, clean = dirty_tables.departures(1)
    unknown = int(dirty.index[dirty.actual_in == ""][0])
    examples = examples_of(clean, [*range(100, 2000, 100), unknown])
    examples.loc[unknown, "actual_in"] = ""
    repaired = sudowoodo.repair(dirty, examples)
    assert (repaired.actual_in[dirty.flight == dirty.flight[unknown]] == "").sum() == 1


def test_examples_may_have_headers_in_another_case_and_remarks(taught):
    assert Repairer(DIRTY).teach(EXAMPLES.rename(columns=str.upper).assign(Remarks="ok")).labels.equals(taught.labels)


def test_blank_rows_and_totals_come_back_as_they_came():
    table = pd.DataFrame({"item": ["ale", "stout", "", "cider", "Total"], "left": ["", "", "", "", ""]})
    table["price"] = ["1.0", "2.0", "", "3.0", "6.0"]
    repairer = Repairer(table).teach(pd.DataFrame({"_row": [1], "item": "ale", "left": "-1", "price": "1"}))
    assert repairer.repaired().price.tolist() == ["1", "2", "", "3", "6.0"]
    assert repairer.repaired().left.tolist() == ["-1", "-1", "", "-1", ""]
    assert set(repairer.questions(5)._row) == {2, 4}


def test_the_result_keeps_the_index_and_headers_and_the_input_is_not_altered():
    table = pd.DataFrame({0: ["1 kg", "2 kg", "3 kg"], "n": [1, 2, 3]}, index=["c", "a", "b"])
    repaired = sudowoodo.repair(table, pd.DataFrame({"_row": [1], 0: ["1"], "n": [1]}))
    assert repaired.to_dict() == {0: {"c": "1", "a": "2", "b": "3"}, "n": {"c": "1", "a": "2", "b": "3"}}
    assert table[0].tolist() == ["1 kg", "2 kg", "3 kg"]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        (EXAMPLES.drop(columns="_row"), "need a column '_row'"),
        (EXAMPLES.drop(columns="town"), "lack the table's columns 'town'"),
        (examples_of(CLEAN, [0]).assign(_row="0"), "numbered 1 to 800"),
        (examples_of(CLEAN, [0]).assign(_row="first"), "name rows 'first'"),
        (examples_of(CLEAN, [0, 1]).assign(_row=1), "one row in two ways"),
        (examples_of(CLEAN, [3, 9, 27]).assign(_row=[5, 11, 29]), "resemble the rows before"),
    ],
)
def test_bad_examples_are_refused_with_the_cause(examples, message):
    with pytest.raises(InputError, match=message):
        Repairer(DIRTY).teach(examples)


@pytest.mark.parametrize(
    ("table", "message"), [(pd.DataFrame({"a": []}), "no rows"), (pd.DataFrame([range(201)]), "201 columns")]
)
def test_tables_past_the_limits_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        Repairer(table)


CELLS = st.sampled_from(["", " ", "N/A", "0", "-1.5", "1e9", "abc", "abd", "Abc def", "語", "a\nb", "1/2/03", "\\1"])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=2, max_size=30)))
def test_any_table_keeps_its_shape_and_obeys_its_example(rows):
    example, table = rows[0], pd.DataFrame(rows[1:])
    repairer = Repairer(table).teach(pd.DataFrame([example]).assign(_row=1))
    assert repairer.repaired().shape == table.shape
    assert tuple(repairer.repaired().iloc[0]) == example
    assert repairer.candidates().probability.between(0, 1).all()
    assert len(repairer.questions(5)) <= min(5, len(table) - 1)
    assert (repairer.flags().row > 1).all()
