"""Which pairs of columns to ask about: those whose answer would join two large clusters, or part one."""

from heapq import nlargest

import numpy as np

from sudowoodo.columns.forest import Forest
from sudowoodo.columns.grouping import Grouping
from sudowoodo.columns.odds import chance
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.pairs import NO_PAIRS, distinct, locate

# The default level leaves precision above recall, so F1 gains less from a split than from a join of the same size.
SPLIT_WEIGHT = 0.5
# A question that is expected to put fewer columns right than this is not worth a person's time.
LEAST_GAIN = 1e-3
SHORTLIST_PER_QUESTION = 20


def most_useful(grouping: Grouping, forest: Forest, count: int, exclude: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` pairs of columns, and the probability of each. Pairs about an earlier one's cluster come last."""
    found = [_joins(grouping), _splits(grouping, forest, SHORTLIST_PER_QUESTION * count + len(exclude))]
    pairs, probability, gain = (np.concatenate(parts) for parts in zip(*found, strict=True))
    pairs = np.sort(pairs, axis=1)
    askable = np.flatnonzero(
        (gain >= LEAST_GAIN)
        & (grouping.bindings.labels.verdicts(pairs) == UNKNOWN)
        & (locate(pairs, distinct(exclude)) < 0)
        & grouping.bindings.is_open(pairs)
    )
    shortlist = askable[np.argsort(-gain[askable], kind="stable")][: SHORTLIST_PER_QUESTION * count]
    chosen = shortlist[_fresh_first(grouping.settled[grouping.groups[pairs[shortlist]]])][:count]
    return pairs[chosen], probability[chosen]


def _fresh_first(clusters: np.ndarray) -> np.ndarray:
    """An answer about a cluster may settle the next question about it, so that one can wait."""
    asked: set[int] = set()
    waiting = np.zeros(len(clusters), bool)
    for place, pair in enumerate(clusters.tolist()):
        waiting[place] = not asked.isdisjoint(pair)
        asked.update(() if waiting[place] else pair)
    return np.argsort(waiting, kind="stable")


def _at_stake(sizes: np.ndarray) -> np.ndarray:
    """Half of what B-cubed, summed over columns, loses when clusters of these two sizes are wrongly joined or apart."""
    return sizes.prod(axis=1) / sizes.sum(axis=1)


def _joins(grouping: Grouping) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    settled, probability = grouping.settled, grouping.probability
    clusters = np.sort(settled[grouping.pairs], axis=1)
    undecided = (clusters[:, 0] != clusters[:, 1]) & (
        locate(clusters, distinct(settled[grouping.groups[grouping.bindings.apart]])) < 0
    )
    gain = (
        undecided * np.minimum(probability, 1 - probability) * _at_stake(np.bincount(settled, grouping.sizes)[clusters])
    )
    return grouping.representatives[grouping.pairs], probability, gain


def _splits(grouping: Grouping, forest: Forest, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    merges = []
    for tree in forest.trees:
        probability = chance(tree.levels, grouping.level)
        gain = SPLIT_WEIGHT * (1 - probability) * _at_stake(tree.side_sizes)
        merges += [
            (gain[merge], probability[merge], tree, merge) for merge in np.flatnonzero(probability >= 0.5).tolist()
        ]
    best = nlargest(most, merges, key=lambda merge: merge[0])
    pairs = [[_most_typical(grouping, side) for side in tree.sides(merge)] for _, _, tree, merge in best]
    return np.array(pairs) if best else NO_PAIRS, np.array([m[1] for m in best]), np.array([m[0] for m in best])


def _most_typical(grouping: Grouping, members: np.ndarray) -> int:
    return members[grouping.views[members].typicality(np.zeros(len(members), int)).argmax()]
