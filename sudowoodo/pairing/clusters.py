"""Clusters by average linkage, so that no single weak pair joins two groups, under binding labels."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sudowoodo.pairing.pairs import NO_PAIRS, keys

# One compared pair does not join two groups, however probable it is.
MIN_COMPARED_PAIRS = 2
# A row with fewer rejected candidates may have had no room in its list for all its matches.
MIN_REJECTED_CANDIDATES = 3
# At 1, common names chained unrelated people together; at 8, an entity of 676 rows fell apart.
MAX_EXPECTED_PARTNERS = 5


def components(count: int, pairs: np.ndarray) -> np.ndarray:
    """Each item's connected component, numbered in order of first appearance."""
    graph = sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def bound_groups(count: int, together: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Join the pairs in `together`, in order, passing over any that would join a pair in `apart`."""
    groups = components(count, together)
    torn = np.isin(groups[together[:, 0]], groups[apart[groups[apart[:, 0]] == groups[apart[:, 1]], 0]])
    if not torn.any():
        return groups
    merged = _UnionFind(apart)
    kept = ~torn
    kept[torn] = [merged.join(*pair) for pair in together[torn].tolist()]
    return components(count, together[kept])


class _UnionFind:
    """Union-find that knows which items must stay apart."""

    def __init__(self, apart: np.ndarray) -> None:
        self._parents: dict[int, int] = {}
        self._barred: dict[int, set[int]] = defaultdict(set)
        for place, pair in enumerate(apart):
            for item in pair:
                self._barred[item].add(place)

    def join(self, first: int, second: int) -> bool:
        first, second = self._root(first), self._root(second)
        if first != second:
            if self._barred[first] & self._barred[second]:
                return False
            self._parents[second] = first
            self._barred[first] |= self._barred.pop(second)
        return True

    def _root(self, item: int) -> int:
        while item in self._parents:
            item = self._parents[item]
        return item


def average_linkage(
    count: int,
    pairs: np.ndarray,
    probability: np.ndarray,
    threshold: float = 0.5,
    together: np.ndarray = NO_PAIRS,
    apart: np.ndarray = NO_PAIRS,
) -> np.ndarray:
    """Each item's cluster, numbered from 0 in order of first appearance.

    Two clusters merge while the mean probability of the pairs compared between them reaches the threshold.
    A pair that was never compared counts only if the search had room for it: the mean is over all pairs of the members
    that have several rejected candidates, up to `MAX_EXPECTED_PARTNERS` for each one in the smaller cluster.
    Pairs in `together` always share a cluster and pairs in `apart` never do, through chains too.

    >>> pairs = np.array([[0, 1], [1, 2], [0, 2]])
    >>> average_linkage(4, pairs, np.array([0.9, 0.6, 0.1])).tolist()
    [0, 0, 1, 2]
    """
    clusters, members = bound_groups(count, together, apart), np.flatnonzero(np.bincount(pairs.ravel()))
    has_room = np.bincount(pairs[probability < threshold].ravel(), minlength=count) >= MIN_REJECTED_CANDIDATES
    reach = components(count, np.concatenate([pairs[probability >= threshold], together]))
    pairs, total = np.concatenate([pairs, apart]), np.append(probability, np.full(len(apart), -np.inf))
    relevant = reach[pairs[:, 0]] == reach[pairs[:, 1]]
    edges, total, compared = clusters[pairs[relevant]], total[relevant], np.ones(relevant.sum())
    while True:
        edges, total, compared = _pool(edges, total, compared)
        smaller = np.minimum(*np.bincount(clusters[members], minlength=count)[edges.T])
        sizes = np.bincount(clusters[has_room], minlength=count)[edges.T]
        expected = sizes.min(axis=0) * np.minimum(sizes.max(axis=0), MAX_EXPECTED_PARTNERS)
        expected = np.maximum(expected, np.minimum(smaller, MIN_COMPARED_PAIRS))
        merging = _mutually_best(edges, total / np.maximum(compared, expected), threshold)
        if not len(merging):
            return pd.factorize(clusters)[0]
        renamed = np.arange(count)
        renamed[merging[:, 1]] = merging[:, 0]
        clusters, edges = renamed[clusters], renamed[edges]


def _pool(edges: np.ndarray, total: np.ndarray, compared: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One edge for each two clusters, with the sums of the edges between them."""
    between = edges[:, 0] != edges[:, 1]
    edges = np.sort(edges[between], axis=1)
    places, distinct = pd.factorize(keys(edges))
    pooled = np.empty((len(distinct), 2), np.int64)
    pooled[places] = edges
    return pooled, np.bincount(places, total[between]), np.bincount(places, compared[between])


def _mutually_best(edges: np.ndarray, strength: np.ndarray, threshold: float) -> np.ndarray:
    """The strong edges that are the best of both their ends. All of them can merge in one round."""
    edges, strength = edges[strength >= threshold], strength[strength >= threshold]
    # Ties are broken by a hash of the edge's index. Without it, a run of equal edges would yield one merge a round.
    rank = np.empty(len(edges), np.int64)
    rank[np.lexsort((pd.util.hash_array(np.arange(len(edges))), strength))] = np.arange(len(edges))
    best = np.full(edges.max(initial=0) + 1, -1)
    np.maximum.at(best, edges.ravel(), np.repeat(rank, 2))
    return edges[(best[edges] == rank[:, None]).all(axis=1)]
