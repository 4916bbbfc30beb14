import numpy as np
import pytest

from sudowoodo.pairing.links import choose_links, infer_relation, ties
from sudowoodo.pairing.twins import spread

PAIRS, STRENGTH = np.array([[0, 5], [0, 6], [1, 5], [1, 6]]), np.array([0.9, 0.8, 0.7, 0.6])
FREE = np.zeros(4, bool)


@pytest.mark.parametrize(
    ("relation", "expected"),
    [("one-to-one", [0, 3]), ("one-to-many", [0, 1]), ("many-to-one", [0, 2]), ("many-to-many", [0, 1, 2, 3])],
)
def test_each_relation_keeps_the_strongest_links_that_fit_and_is_inferred_from_them(relation, expected):
    chosen = choose_links(PAIRS, STRENGTH, FREE, relation)
    assert np.flatnonzero(chosen).tolist() == expected
    assert infer_relation(PAIRS, chosen * 0.9) == relation


def test_a_bound_link_displaces_stronger_ones():
    assert choose_links(PAIRS, STRENGTH, np.arange(4) == 1, "one-to-one").tolist() == [False, True, True, False]


def test_a_tie_needs_an_equal_rival_that_the_relation_rules_out():
    strength = np.array([0.9, 0.9, 0.1, 0.1])
    assert ties(PAIRS, strength, np.arange(4) == 0, "one-to-one").tolist() == [True, False, False, False]
    assert not ties(PAIRS, strength, np.arange(4) < 2, "one-to-many").any()


def test_a_few_twins_get_every_pair_and_many_get_one_each():
    assert spread(np.array([[0, 2]]), np.ones(1), np.array([0, 0, 2, 2])).tolist() == [[0, 2], [0, 3], [1, 2], [1, 3]]
    pairs = spread(np.array([[0, 300]]), np.ones(1), np.repeat([0, 300], [300, 200]))
    assert len(pairs) == 300 and len(np.unique(pairs)) == 500
