from collections import Counter

import numpy as np
import pandas as pd
import pytest

from sudowoodo.encoding import augment
from sudowoodo.encoding.batches import batches, lexical_clusters
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.cutoff import Cutoff

BATCH = Corpus.from_cells(
    pd.DataFrame(
        {"name": ["a b c d e", "", "solo", "f g"], "maker": ["h i", "", "", "j"], "size": ["k", "", "", "l m n"]}
    )
)
SEEDS = range(20)


def words(batch, item=0):
    return batch.vocabulary.texts.take(batch.take([item]).tokens).to_pylist()


def outcomes(operator, batch=BATCH, item=0):
    return {"".join(words(operator(batch, np.random.default_rng(seed)), item)) for seed in SEEDS}


@pytest.mark.parametrize("name", augment.OPERATORS)
def test_no_operator_empties_an_item_mixes_items_or_alters_its_input(name):
    before = BATCH.tokens.copy()
    for seed in SEEDS:
        edited = augment.OPERATORS[name](BATCH, np.random.default_rng(seed))
        assert ((edited.lengths > 0) == (BATCH.lengths > 0)).all()
        own_words = all(set(words(edited, item)) <= set(words(BATCH, item)) for item in range(len(BATCH)))
        assert own_words or name == "span_repl"  # It takes the words of other items.
    assert (BATCH.tokens == before).all()


@pytest.mark.parametrize(("operator", "sizes"), [(augment.token_del, [1]), (augment.span_del, [2, 3, 4])])
def test_deletions_take_one_run_of_tokens(operator, sizes):
    whole = "abcdehik"
    allowed = {whole[:start] + whole[start + size :] for size in sizes for start in range(len(whole) - size + 1)}
    assert len(outcomes(operator)) > 3 and outcomes(operator) <= allowed


def test_col_del_drops_one_whole_cell():
    assert outcomes(augment.col_del) == {"hik", "abcdek", "abcdehi"}


def test_col_shuffle_swaps_two_cells_and_cell_shuffle_all():
    assert outcomes(augment.col_shuffle) == {"abcdehik", "hiabcdek", "khiabcde", "abcdekhi"}
    assert outcomes(augment.cell_shuffle) == outcomes(augment.col_shuffle) | {"hikabcde", "kabcdehi"}


@pytest.mark.parametrize(("operator", "most_moved"), [(augment.token_swap, 2), (augment.span_shuffle, 4)])
def test_shuffles_move_a_few_tokens_and_lose_none(operator, most_moved):
    moved = {sum(a != b for a, b in zip(text, "abcdehik", strict=True)) for text in outcomes(operator)}
    assert max(moved) == most_moved
    assert all(Counter(text) == Counter("abcdehik") for text in outcomes(operator))


def test_synonyms_are_the_nearest_spellings():
    batch = Corpus.from_cells(pd.DataFrame({"name": ["headphone", "headphones", "kettle"]}))
    assert outcomes(augment.token_repl, batch) == {"headphones"}
    assert outcomes(augment.token_insert, batch) == {"headphoneheadphones"}
    assert outcomes(augment.token_repl, batch, item=2) == {"kettle"}


@pytest.mark.parametrize(("kind", "tokens", "features"), [("token", 1, 0), ("span", 4, 0), ("feature", 0, 10)])
def test_cutoff_zeroes_its_share(kind, tokens, features):
    by_position, by_feature = Cutoff(kind, 0.1, seed=1).masks(40, 100)
    cut = np.flatnonzero(by_position == 0)
    assert (len(cut), (by_feature == 0).sum()) == (tokens, features)
    assert (np.diff(cut) == 1).all()


def test_batches_hold_each_item_once_and_keep_lookalikes_together():
    rng = np.random.default_rng(0)
    topics = np.arange(240) % 2
    texts = [f"{('red wool scarf', 'steel claw hammer')[topic]} {item}" for item, topic in enumerate(topics)]
    cut = batches(lexical_clusters(Corpus.from_cells(pd.DataFrame({"name": texts})), rng), 30, rng)
    assert sorted(np.concatenate(cut)) == list(range(240))
    assert all(len(set(topics[batch])) == 1 for batch in cut)
