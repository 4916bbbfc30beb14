import copy

import pandas as pd
import pytest

from benchmarks import dirty_tables
from sample_data.make_orders import orders
from sudowoodo import InputError, Repairer, read_table
from sudowoodo.repairing import earlier
from tests.repairing.test_repairer import DIRTY, SAMPLE, examples_of, f1

NEXT, NEXT_CLEAN = orders(800, seed=0, batch=1)


@pytest.fixture(scope="module")
def reviewed(taught):
    return copy.copy(taught).approve(taught.proposals(0.5))


def test_approved_patterns_repair_the_next_table_and_leave_little_to_review(reviewed):
    assert read_table(SAMPLE / "next.csv").equals(NEXT)
    following = reviewed.apply(NEXT)
    assert following.labels.empty
    assert f1(NEXT, NEXT_CLEAN, following.repaired(following.repeats())) > 0.95
    assert len(following.proposals()) < 0.05 * len(following.repeats())
    third, clean = orders(800, seed=0, batch=2)
    last = following.apply(third)
    assert f1(third, clean, last.repaired(last.repeats())) > 0.95


def test_examples_teach_the_next_table_but_approve_nothing(taught):
    following = taught.apply(NEXT)
    assert following.repeats().empty
    assert f1(NEXT, NEXT_CLEAN, following.repaired()) > 0.97


def test_only_what_was_approved_whole_is_repeated_and_rejections_hold(taught):
    likely = taught.proposals(0.5)
    dates, units, gaps = (likely[likely.column == name] for name in ("placed", "sack_kg", "category"))
    following = copy.copy(taught).approve(units).approve(dates[:20]).reject(gaps).apply(NEXT)
    assert set(following.repeats().column) == {"sack_kg"}
    assert {"placed", "category"} & set(following.proposals(0.5).column) == {"placed"}


def test_a_rejected_change_is_not_offered_again_though_its_pattern_is_approved(taught):
    typos = taught.of_pattern("product", "mend a typo")
    kept = typos.drop_duplicates("old", keep=False).tail(1)
    table = NEXT.copy()
    table.loc[0] = DIRTY.loc[kept.row.item() - 1].mask(DIRTY.columns == "order", "A9999")
    following = copy.copy(taught).approve(typos).reject(kept).apply(table)
    assert (following.repeats().column == "product").any()
    assert following.repaired()["product"][0] == kept.old.item()


def test_rejecting_repeats_sends_the_rest_of_their_pattern_back_for_review(reviewed):
    following = reviewed.apply(NEXT)
    typos = following.of_pattern("product", "mend a typo", repeats=True)
    following.reject(typos[: len(typos) // 2])
    assert (following.proposals().column == "product").sum() > len(typos) // 4


def test_a_table_that_grows_keeps_its_decisions_with_columns_moved_and_added(reviewed):
    grown = pd.concat([NEXT[:40], DIRTY], ignore_index=True)[DIRTY.columns[::-1]]
    following = reviewed.apply(grown)
    assert following.repaired()[40:].reset_index(drop=True)[DIRTY.columns].equals(reviewed.repaired())
    assert len(following.labels) == len(reviewed.labels)
    wider = reviewed.apply(NEXT.drop(columns="sacks").assign(note="none yet"))
    assert len(wider.repeats()) > 0.9 * (NEXT != NEXT_CLEAN).sum(axis=None)


def test_a_fact_that_has_changed_is_not_put_back(reviewed):
    table = NEXT_CLEAN[:30].copy()
    table.loc[table["product"] == "Rye flour", "category"] = "Grains"
    assert not table.equals(NEXT_CLEAN[:30])
    assert reviewed.apply(table).changes().empty


def test_a_large_table_hands_on_a_sample_that_teaches_as_much(reviewed, monkeypatch):
    monkeypatch.setattr(earlier, "MOST_ROWS", 300)
    following = reviewed.apply(NEXT)
    assert len(following.study.earlier.rows) <= 300
    assert f1(NEXT, NEXT_CLEAN, following.repaired()) > 0.97
    assert len(following.repeats()) > 0.8 * len(following.changes())


def test_which_source_to_believe_carries_over():
    dirty_tables.rng.seed(5)
    dirty, clean = dirty_tables.departures(2)
    first = Repairer(dirty[:2400]).teach(examples_of(clean, list(range(5, 2400, 120))))
    dirty, clean = (table[2400:].reset_index(drop=True) for table in (dirty, clean))
    assert f1(dirty, clean, first.apply(dirty).repaired()) > 0.9


def test_another_kind_of_table_and_changes_for_another_table_are_refused(taught):
    with pytest.raises(InputError, match="mostly the same columns"):
        taught.apply(pd.DataFrame({"a": ["1"]}))
    with pytest.raises(InputError, match="for another table"):
        Repairer(NEXT).approve(taught.proposals())


def test_a_table_with_no_labels_hands_on_nothing():
    table = pd.DataFrame({"size": ["1 oz", "2 oz"]})
    assert Repairer(table).apply(table[:1]).apply(table).changes().empty
