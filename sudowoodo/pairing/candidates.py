"""Blocking: the pairs that are worth a closer look."""

import numpy as np

from sudowoodo.encoding.search import DenseIndex, Hits
from sudowoodo.pairing.pairs import NO_PAIRS, distinct


def candidate_pairs(vectors: np.ndarray, items: np.ndarray, k: int) -> np.ndarray:
    """Each of `items` with the `k` nearest others of them."""
    hits = DenseIndex(vectors, items).search(vectors[items], k + 1)
    return distinct(np.column_stack(named(hits, items)[:2]))


def named(hits: Hits, queries: np.ndarray, first_item: int = 0) -> Hits:
    """The hits with items for their queries, and without any item that found itself."""
    asking, found = queries[hits.queries], hits.items + first_item
    return Hits(asking[asking != found], found[asking != found], hits.similarity[asking != found])


def thinned(hits: Hits, most: int, best: int, last: bool) -> np.ndarray:
    """Pairs for about the `most` hits that stand highest above their query's last one.

    Each query keeps its `best` so many and, with `last`, that one too, which shows how alike mere neighbours are.
    """
    pairs = np.column_stack(hits[:2])
    if len(pairs) <= most:
        return pairs
    starts = np.flatnonzero(np.diff(hits.queries, prepend=-1))
    counts = np.diff(starts, append=len(pairs))
    ends = starts + counts - 1
    lift = hits.similarity - hits.similarity[ends].repeat(counts)
    lift[np.arange(len(pairs)) - starts.repeat(counts) < best] = np.inf
    if last:
        lift[ends] = np.inf
    return pairs[lift >= np.partition(lift, -most)[-most]]


def random_pairs(items: np.ndarray, left_count: int | None, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` pairs drawn blindly, which show what chance alone produces."""
    sides = (items, items) if left_count is None else (items[items < left_count], items[items >= left_count])
    if not all(map(len, sides)):
        return NO_PAIRS
    pairs = np.column_stack([rng.choice(side, count) for side in sides])
    return distinct(pairs[pairs[:, 0] != pairs[:, 1]])
