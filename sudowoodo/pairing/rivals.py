"""A pair is judged against its rivals: the other candidates of its two items."""

from typing import NamedTuple

import numpy as np

# An item's candidate of this rank, or else its last, shows how alike mere neighbours are.
BACKGROUND_RANK = 10
# A pair that beats every rival by this much surely matches.
EVIDENT_LEAD = 0.05


def best_rivals(pairs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """[pairs, 2]: for either item, the best score among its other pairs, or 0 if it has none.

    >>> best_rivals(np.array([[0, 2], [0, 3], [1, 3]]), np.array([0.75, 0.5, 0.25])).tolist()
    [[0.5, 0.0], [0.75, 0.25], [0.0, 0.5]]
    """
    items, both = pairs.ravel(), np.repeat(np.nan_to_num(scores), 2)
    best, second = np.zeros((2, items.max(initial=0) + 1), both.dtype)
    np.maximum.at(best, items, both)
    leads = both == best[items]
    np.maximum.at(second, items[~leads], both[~leads])
    tied = np.bincount(items[leads], minlength=len(best)) > 1
    return np.where(leads & ~tied[items], second[items], best[items]).reshape(-1, 2)


def leading_pairs(pairs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The pairs that beat every rival, the clearest first."""
    lead = margins(pairs, scores).min(axis=1)
    return pairs[lead > 0][np.argsort(-lead[lead > 0], kind="stable")]


def margins(pairs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """[pairs, 2]: by how much the pair beats either item's best rival."""
    return np.nan_to_num(scores)[:, None] - best_rivals(pairs, scores)


class Standings(NamedTuple):
    """Each [pairs, 2]: where the pair stands in either item's list of candidates."""

    rank: np.ndarray
    """The log of its rank, from 0 for the best."""
    height: np.ndarray
    """Its score above the background."""
    drop: np.ndarray
    """Its score above the next candidate's."""
    of_best: np.ndarray
    """Its score as a share of the best."""


def standings(pairs: np.ndarray, scores: np.ndarray) -> Standings:
    """Scores must lie between 0 and 1."""
    order = np.argsort(2.0 * pairs.ravel() - np.repeat(scores, 2))
    items, listed = pairs.ravel()[order], scores[order // 2]
    counts = np.bincount(items)
    first, count, place = (np.cumsum(counts) - counts)[items], counts[items], np.arange(len(order))
    found = np.empty((4, len(order)), np.float32)
    found[:, order] = [
        np.log1p(place - first),
        listed - listed[first + np.minimum(count, BACKGROUND_RANK) - 1],
        listed - listed[np.minimum(place + 1, first + count - 1)],
        listed / listed[first].clip(1e-3),
    ]
    return Standings(*found.reshape(4, -1, 2))
