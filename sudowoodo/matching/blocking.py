"""Candidates from whole rows: their nearest neighbours by the encoder and by rare terms."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from sudowoodo.encoding.search import UNIT, DenseIndex, Hits
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.pairing.candidates import candidate_pairs, named, thinned
from sudowoodo.pairing.clusters import components
from sudowoodo.pairing.pairs import NO_PAIRS, distinct, dot_products
from sudowoodo.pairing.rivals import margins

# Neighbours per item: the more, the smaller the table, since its clusters may be large and its pairs cost little.
FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 10, 20
NEIGHBOURS_IN_ALL = 25_000
# The larger of two tables needs fewer: most of its pairs are found from the smaller one.
NEIGHBOURS_OF_LARGER = 2
# A search keeps this many hits in all or, if that is more, this many for each query.
MOST_HITS = 600_000
DENSE_HITS_PER_QUERY, SPARSE_HITS_PER_QUERY = 3, 4
SURE_HITS = 2
GROUP_NEIGHBOURS = 3


class Index[Vectors](Protocol):
    def __len__(self) -> int: ...

    def search(self, queries: Vectors, k: int) -> Hits: ...


def neighbour_count(item_count: int) -> int:
    return int(np.clip(NEIGHBOURS_IN_ALL // max(1, item_count), FEWEST_NEIGHBOURS, MOST_NEIGHBOURS))


def neighbour_pairs[Vectors: (np.ndarray, Terms)](
    indexes: Sequence[Index[Vectors]],
    starts: Sequence[int],
    vectors: Vectors,
    items: np.ndarray,
    adding: bool = False,
) -> np.ndarray:
    """Pair the `items`, whose `vectors` are given, with their neighbours in the other table or in the only one.

    There is an index for each table, and `starts` has its first item. When `adding` items, no others are asked for
    their neighbours, so those of the larger table get a full list too.
    """
    sides = np.split(np.arange(len(items)), np.searchsorted(items, starts[1:]))
    k, found = neighbour_count(sum(map(len, indexes))), [NO_PAIRS]
    dense = isinstance(vectors, np.ndarray)
    larger = None if adding or len(sides) == 1 else int(len(sides[1]) >= len(sides[0]))
    for side, (rows, index, start) in enumerate(zip(sides, indexes[::-1], starts[::-1], strict=True)):
        if len(rows):
            count = NEIGHBOURS_OF_LARGER if side == larger else k + (len(sides) == 1)
            hits = named(index.search(vectors[rows[0] : rows[-1] + 1], count), items[rows], start)
            share = max(
                DENSE_HITS_PER_QUERY if dense else SPARSE_HITS_PER_QUERY, MOST_HITS / max(1, len(indexes[side]))
            )
            found.append(thinned(hits, int(share * len(rows)), best=SURE_HITS, last=dense))
    return distinct(np.concatenate(found))


def find_own_neighbours(
    indexes: Sequence[DenseIndex], starts: Sequence[int], vectors: np.ndarray, items: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's nearest other item in its own table, or -1, and their cosine. One table needs none, and gets none."""
    neighbours, similarity = np.full(len(items), -1), np.zeros(len(items), np.float32)
    if len(indexes) == 2:
        sides = np.split(np.arange(len(items)), np.searchsorted(items, starts[1:]))
        for rows, index, start in zip(sides, indexes, starts, strict=True):
            hits = index.search(vectors[rows], 2)
            # Reversed, so that the nearest hit is assigned last.
            others = np.flatnonzero(hits.items + start != items[rows[hits.queries]])[::-1]
            neighbours[rows[hits.queries[others]]] = hits.items[others] + start
            similarity[rows[hits.queries[others]]] = hits.similarity[others] / UNIT**2
    return neighbours, similarity


def find_group_pairs(embeddings: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pairs that connect groups of near neighbours, at every scale, within one table.

    The neighbours of a row in a large entity may all be in the same part of it. So each round joins every item to its
    nearest one, keeps one item of each group, and searches among those alone.
    """
    found = [NO_PAIRS]
    while len(pairs):
        cosine = dot_products(embeddings, pairs)
        nearest_pairs = pairs[margins(pairs, cosine).max(axis=1) >= 0]
        degrees = np.bincount(nearest_pairs.ravel(), minlength=len(embeddings))
        by_degree = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
        groups = components(len(embeddings), nearest_pairs)[by_degree]
        representatives = np.sort(by_degree[np.unique(groups, return_index=True)[1]])
        pairs = candidate_pairs(embeddings, representatives, GROUP_NEIGHBOURS) if len(representatives) > 1 else NO_PAIRS
        found.append(pairs)
    return np.concatenate(found)
