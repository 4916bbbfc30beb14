"""Pairs are [pairs, 2] arrays of items, the lower first. With two tables, the right items follow the left ones."""

import numpy as np
import pandas as pd
from scipy import sparse

from sudowoodo.encoding.corpus import NO_PAIRS as NO_PAIRS

type Vectors = np.ndarray | sparse.csr_array
_ENTRIES_AT_ONCE = 1_000_000
# With so few entries, zeros cost less than SciPy's checks.
_DENSE_UP_TO = 300_000


def keys(pairs: np.ndarray) -> np.ndarray:
    """One integer per pair, which sorts as the pairs do."""
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]


def pairs_of(keys: np.ndarray) -> np.ndarray:
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def distinct(pairs: np.ndarray) -> np.ndarray:
    """Each pair once, in order.

    >>> distinct(np.array([[3, 1], [0, 2], [1, 3]])).tolist()
    [[0, 2], [1, 3]]
    """
    return pairs_of(np.sort(pd.unique(keys(np.sort(pairs, axis=1)))))


def locate(pairs: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each pair's place in `among`, or -1."""
    return pd.Index(keys(among)).get_indexer(keys(pairs))


def among(pairs: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The places of the pairs that have both their items among these."""
    marked = np.zeros(max(pairs.max(initial=0), items.max(initial=0)) + 1, bool)
    marked[items] = True
    return np.flatnonzero(marked[pairs[:, 0]] & marked[pairs[:, 1]])


def dot_products(vectors: Vectors, pairs: np.ndarray, others: sparse.csr_array | None = None) -> np.ndarray:
    """For each pair, the first item's vector times the second's, which comes from `others` if that is given."""
    others = vectors if others is None else others
    if not isinstance(vectors, np.ndarray) and (vectors.shape[0] + len(pairs)) * vectors.shape[1] <= _DENSE_UP_TO:
        vectors, others = vectors.toarray(), sparse.csr_array.toarray(others)
    step = min(map(_count_pairs_per_block, (vectors, others)))
    products, ones = np.empty(len(pairs), np.float32), np.ones(vectors.shape[1], np.float32)
    for start in range(0, len(pairs), step):
        first, second = vectors[pairs[start : start + step, 0]], others[pairs[start : start + step, 1]]
        if isinstance(first, np.ndarray):
            products[start : start + step] = np.einsum("ij,ij->i", first, second, dtype=np.float32)
        else:
            products[start : start + step] = first.multiply(second) @ ones
    return products


def sum_shared_terms(vectors: sparse.csr_array, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[pairs, sums]: the product of each pair's vectors, summed under each column of `weights` [terms, sums]."""
    step, sums = _count_pairs_per_block(vectors), np.empty((len(pairs), weights.shape[1]), np.float32)
    for start in range(0, len(pairs), step):
        first, second = pairs[start : start + step].T
        sums[start : start + step] = vectors[first].multiply(vectors[second]) @ weights
    return sums


def _count_pairs_per_block(vectors: Vectors) -> int:
    return max(1, _ENTRIES_AT_ONCE * vectors.shape[0] // max(1, vectors.size))
