import numpy as np
import pandas as pd
import pytest

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import InputError
from sudowoodo.matching.arrivals import ReusedIdsError, sort_rows
from sudowoodo.matching.headers import fit
from sudowoodo.matching.inputs import InputTable

RECORDS = customers(300, 0)[0]
OLD, LATER = RECORDS[:250], RECORDS[250:]


def arrive(rows, old=OLD, id_column="id", reused_ids=None, ignored=()):
    table = InputTable.check(old, id_column, "the table")
    arrival = sort_rows(fit(rows, "later.csv", table, ignored), table, reused_ids)
    return arrival, table.with_rows(arrival.rows, ())[0].cells


def counts(arrival):
    return len(arrival.new), len(arrival.corrected), arrival.known


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_old_corrected_and_new_rows_gives_the_same_table(seed):
    rng = np.random.default_rng(seed)
    moved = rng.random(len(RECORDS)) < 0.1
    truth = RECORDS.assign(street=RECORDS.street.mask(moved, "1 New Road"), city=RECORDS.city.mask(moved, "Newtown"))
    repeated = ~moved[:250] & (rng.random(250) < rng.random())
    given = pd.concat([truth[:250][moved[:250] | repeated].sample(frac=1, random_state=seed), truth[250:]])
    arrival, table = arrive(
        given[rng.permutation(list(given))].rename(columns=lambda name: name.replace("_", " ").title())
    )
    assert counts(arrival) == (50, moved[:250].sum(), repeated.sum()) and not arrival.notes
    pd.testing.assert_frame_equal(table, truth)


def test_without_ids_repeated_rows_are_known_and_a_few_exact_duplicates_are_new():
    old, later = OLD.drop(columns="id"), LATER.drop(columns="id")
    assert counts(arrive(pd.concat([later, old, old[:1]]), old, None)[0]) == (51, 0, 250)
    assert counts(arrive(pd.concat([later, old[:3]]), old, None)[0]) == (53, 0, 0)


def test_an_ignored_column_does_not_make_a_row_new():
    old, every = OLD.assign(id="April"), RECORDS.assign(id="May")
    assert counts(arrive(every, old, None, ignored=["id"])[0]) == (50, 0, 250)


@pytest.mark.parametrize("table", [RECORDS, products(300, 1)[0]], ids=["people", "products"])
def test_ids_that_start_again_are_refused_or_given_an_ending(table):
    old, later = table[:250], table[250:].assign(id=table.id[:50].array)
    with pytest.raises(ReusedIdsError, match=f"other records than the project under the id '{table.id[0][0]}"):
        arrive(later, old)
    arrival, grown = arrive(later, old, reused_ids="new")
    assert grown.id[250:].tolist() == (later.id + "-2").tolist() and grown[:250].equals(old) and arrival.notes
    assert counts(arrive(later, old, reused_ids="corrected")[0]) == (0, 50, 0)


def test_one_reused_id_among_corrections_is_named():
    given = pd.concat([OLD[1:40].assign(phone=""), LATER[:1].assign(id=OLD.id[0])])
    with pytest.raises(ReusedIdsError, match=f"the id '{OLD.id[0]}'$"):
        arrive(given)


def test_all_the_rows_under_ids_dealt_anew_add_only_the_new_ones():
    dealt = RECORDS[::-1].assign(id=RECORDS.id.array)
    assert counts(arrive(dealt, reused_ids="new")[0]) == (50, 0, 250)


def test_a_missing_column_is_blank_in_new_rows_and_kept_in_corrected_ones():
    arrival, table = arrive(RECORDS.assign(city=RECORDS.city.mask(RECORDS.index == 3, "Hull")).drop(columns="email"))
    assert counts(arrival) == (50, 1, 249) and "'email'" in arrival.notes[0]
    assert table.email.tolist() == [*OLD.email, *[""] * 50] and table.city[3] == "Hull"


def test_a_further_column_is_left_out_with_a_note():
    arrival, table = arrive(LATER.assign(remark="x"))
    assert table.equals(RECORDS) and "'remark'" in arrival.notes[0]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (LATER.drop(columns="id"), "no column 'id'"),
        (LATER.rename(columns={"city": "town"}), "lacks the column 'city' and has 'town'"),
        (LATER[["id", "city"]], "lacks most columns"),
        (pd.concat([LATER, LATER[:1]]), "later.csv repeats the 'id'"),
        (LATER[:0], "later.csv has no rows"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        arrive(rows)
