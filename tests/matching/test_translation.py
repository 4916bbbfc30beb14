import numpy as np

from sudowoodo.matching.census import Census
from sudowoodo.matching.translation import across_languages

COUNT = 60
BELIEF = np.full(3 * COUNT, 0.01, np.float32)


def features(grams):
    """Clear nearest neighbours, then their runners-up, then the nearest neighbours of rows that have no match."""
    return {
        "encoder": np.repeat([0.92, 0.85, 0.4], COUNT),
        "encoder_lead_low": np.repeat([0.07, -0.07, 0.07], COUNT),
        "grams": np.full(3 * COUNT, grams),
    }


def test_only_clear_and_close_neighbours_match_across_languages():
    matched = across_languages(BELIEF, features(grams=0.05), Census()) > 0.5
    assert matched.tolist() == [True] * COUNT + [False] * 2 * COUNT


def test_within_one_language_the_belief_stands():
    assert np.array_equal(across_languages(BELIEF, features(grams=0.7), Census()), BELIEF)


def test_one_pair_spelt_differently_does_not_make_two_languages():
    of_pairs = features(grams=0.7)
    of_pairs["grams"][0] = 0
    assert np.array_equal(across_languages(BELIEF, of_pairs, Census()), BELIEF)
