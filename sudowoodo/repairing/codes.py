"""Columns as arrays of small whole numbers, one for each distinct value, which is how all counting is done."""

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import ranges

NO_GROUP = -1  # the code of a missing value, which agrees with no other
UNKNOWN = -1  # the right code of a cell that has no label


def combine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One dense code for each distinct pair of codes."""
    return pd.factorize(first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second)[0]


def within(groups: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The groups of rows that are together in both groupings.

    >>> within(np.array([0, 0, 0, NO_GROUP]), np.array([5, 5, 6, 6])).tolist()
    [0, 0, 1, -1]
    """
    return np.where(np.minimum(groups, others) == NO_GROUP, NO_GROUP, combine(groups + 1, others + 1))


def sizes(codes: np.ndarray) -> np.ndarray:
    """For each item, the number of items with its code."""
    return np.bincount(codes)[codes]


def join(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of all pairs of equal codes. `NO_GROUP` on the left meets nothing."""
    counts = np.append(np.bincount(right, minlength=left.max(initial=0) + 1), 0)
    places = ranges((np.cumsum(counts) - counts)[left], counts[left])
    return np.repeat(np.arange(len(left)), counts[left]), np.argsort(right, kind="stable")[places]
