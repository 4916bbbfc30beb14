import numpy as np
import pandas as pd
import pytest

from sudowoodo.matching.numbering import Numbering


def test_without_earlier_numbers_clusters_count_from_one():
    assert Numbering().of(np.array([0, 1, 0, 2])).tolist() == [1, 2, 1, 3]


@pytest.mark.parametrize("seed", range(20))
def test_numbers_name_the_same_clusters_last_and_are_never_given_out_twice(seed):
    rng = np.random.default_rng(seed)
    earlier = rng.integers(1, 30, 60)
    moved = np.where(rng.random(60) < 0.2, rng.integers(1, 40, 60), earlier)
    clusters = pd.factorize(np.append(moved, rng.integers(1, 50, 10)))[0]
    numbers = Numbering(np.append(earlier, np.zeros(10, int)), highest=99).of(clusters)
    assert (pd.factorize(numbers)[0] == clusters).all()
    for number in set(numbers):
        assert number > 99 or number in earlier[numbers[:60] == number]
    for number in set(earlier):
        members = np.flatnonzero(earlier == number)
        if np.array_equal(members, np.flatnonzero(clusters[:60] == clusters[members[0]])):
            assert (numbers[members] == number).all()
    assert (Numbering(numbers, numbers.max()).of(clusters) == numbers).all()
