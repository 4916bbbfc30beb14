import numpy as np
import pandas as pd
import pytest

from sudowoodo.matching.census import Census
from sudowoodo.matching.records import Records
from sudowoodo.matching.word_changes import compare_word_changes
from sudowoodo.pairing.pairs import NO_PAIRS

LEFT = ["north mill lane", "south mill lane", "oak lane", "elm lane", "ash lane"]
RIGHT = ["north mill ln", "south mill ln", "oak ln", "elm ln", "ash ln", "north mill lane", "south mill lane"]
ABBREVIATED, OPPOSITE = [[0, 5], [1, 6], [2, 7], [3, 8], [4, 9]], [[0, 11], [1, 10]]


def compare_tables(tables, pairs, negatives=NO_PAIRS):
    records, pairs = Records.read([pd.DataFrame({"street": rows}) for rows in tables]), np.array(pairs)
    census, new = Census(), np.ones(len(records), bool)
    census.total("rows", len(records))
    return compare_word_changes(records, pairs, np.ones(len(pairs), bool), negatives, census, new)


def test_an_abbreviation_recurs_in_one_direction_and_a_distinction_in_both():
    features = compare_tables([LEFT, RIGHT], ABBREVIATED + OPPOSITE, negatives=np.array([[0, 1]]))
    assert np.exp(features["same_changes"]) == pytest.approx([5] * 5 + [1] * 2)
    assert np.expm1(features["reversed_changes"]) == pytest.approx([0] * 5 + [1] * 2)
    assert np.expm1(features["own_changes"]) == pytest.approx([0] * 5 + [1] * 2)


def test_a_word_that_one_table_never_uses_is_counted_as_one_sided():
    features = compare_tables([LEFT, RIGHT], ABBREVIATED + OPPOSITE)
    assert np.sinh(features["one_sided_words"]) == pytest.approx(np.array([[0] * 7, [1] * 5 + [0] * 2]))


def test_changes_within_one_table_have_no_direction():
    features = compare_tables([["oak lane", "oak ln", "elm ln", "elm lane"]], [[0, 1], [2, 3]])
    assert np.exp(features["same_changes"]) == pytest.approx([2, 2]) and not features["reversed_changes"].any()


def test_swapping_the_tables_swaps_only_the_items():
    pairs = np.array(ABBREVIATED + OPPOSITE)
    features = compare_tables([LEFT, RIGHT], pairs)
    swapped = compare_tables([RIGHT, LEFT], pairs[:, ::-1] + [-len(LEFT), len(RIGHT)])
    for name, values in features.items():
        assert swapped[name] == pytest.approx(values[::-1] if values.ndim == 2 else values, abs=1e-5), name
