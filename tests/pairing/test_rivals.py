from itertools import combinations

import numpy as np
import pytest

from sudowoodo.pairing.rivals import best_rivals, standings


@pytest.mark.parametrize("seed", range(10))
def test_rivals_agree_with_a_plain_loop(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(combinations(range(8), 2)))[:14]
    scores = rng.integers(1, 5, 14) / 4
    for place, pair in enumerate(pairs):
        others = [(pairs == item).any(axis=1) & (np.arange(14) != place) for item in pair]
        assert best_rivals(pairs, scores)[place].tolist() == [scores[other].max(initial=0) for other in others]


def test_standings_in_one_list():
    found = standings(np.array([[0, 1], [0, 2], [0, 3]]), np.array([0.4, 0.8, 0.3]))
    assert np.expm1(found.rank[:, 0]) == pytest.approx([1, 0, 2])
    assert found.height[:, 0] == pytest.approx([0.1, 0.5, 0])
    assert found.drop[:, 0] == pytest.approx([0.1, 0.4, 0])
    assert found.of_best[:, 0] == pytest.approx([0.5, 1, 0.375])
