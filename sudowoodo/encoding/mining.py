"""Training pairs that the data gives away: mutual nearest neighbours by a clear margin, and their runners-up."""

from typing import NamedTuple

import numpy as np

from sudowoodo.encoding.search import nearest

MIN_MARGIN = 0.05
# The share of the mutual neighbours, from the least similar, that is dropped. Most false pairs are among them.
DROPPED_SHARE = 0.25


class MinedPairs(NamedTuple):
    positives: np.ndarray
    """[pairs, 2]."""
    runners_up: np.ndarray
    """Each item's second nearest item, or -1. It is a hard negative for an item that is in `positives`."""


def mine_pairs(vectors: np.ndarray, on_left: np.ndarray | None = None, dropped_share: float = 0) -> MinedPairs:
    """With `on_left`, each pair has one item from either side."""
    everyone = np.arange(len(vectors))
    sides = [(everyone, everyone)]
    if on_left is not None:
        sides = [(everyone[on_left], everyone[~on_left]), (everyone[~on_left], everyone[on_left])]
    (partners, runners_up), cosines = np.full((2, len(vectors)), -1), np.zeros(len(vectors))
    for queries, items in sides:
        hits = nearest(vectors[queries], vectors[items], k=3)
        query, item = queries[hits.queries], items[hits.items]
        query, item, similarity = query[query != item], item[query != item], hits.similarity[query != item]
        has_next = np.append(query[1:], -1) == query
        margin = similarity - np.where(has_next, np.roll(similarity, -1), 0)
        is_clear = (np.append(-1, query)[:-1] != query) & (margin >= MIN_MARGIN)
        partners[query[is_clear]], cosines[query[is_clear]] = item[is_clear], similarity[is_clear]
        runners_up[query[is_clear & has_next]] = np.roll(item, -1)[is_clear & has_next]
    mutual = everyone[(partners > everyone) & (partners[partners] == everyone)]
    mutual = np.sort(mutual[np.argsort(cosines[mutual], kind="stable")[int(dropped_share * len(mutual)) :]])
    return MinedPairs(np.column_stack([mutual, partners[mutual]]), runners_up)
