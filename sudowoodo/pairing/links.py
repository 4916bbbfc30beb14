"""Links between two tables: how many partners a record may have, and who gets whom."""

import numpy as np

from sudowoodo.pairing.relations import RELATIONS

# A side has several partners when, for one of these probabilities, more than that share of its linked records have a
# second partner above it.
SEVERAL_PARTNER_SHARES = {0.5: 0.08, 0.9: 0.02}
TIE = 1e-4


def infer_relation(pairs: np.ndarray, probability: np.ndarray, is_alternative: np.ndarray | None = None) -> str:
    """The tightest relation that the probable pairs bear out.

    `is_alternative` marks the items that are one of two rows which only an uncompared column tells apart, such as one
    street in two towns. Those two are rivals for a record, not two partners of it.
    """
    has_several = np.zeros(2, bool)
    for min_probability, min_share in SEVERAL_PARTNER_SHARES.items():
        probable = pairs[probability >= min_probability]
        for side, (items, partners) in enumerate([probable.T, probable.T[::-1]]):
            counts = np.bincount(items, None if is_alternative is None else 1 - is_alternative[partners] / 2)
            has_several[side] |= (counts > 1).sum() > min_share * np.count_nonzero(counts)
    return next(name for name, sides in RELATIONS.items() if sides == tuple(~has_several))


def choose_links(pairs: np.ndarray, strength: np.ndarray, bound: np.ndarray, relation: str) -> np.ndarray:
    """Which of these pairs to link: the `bound` ones, then the strongest that the relation leaves room for."""
    held = pairs[:, list(RELATIONS[relation])]
    taken, chosen = set(held[bound].ravel().tolist()), bound.copy()
    order = np.argsort(-strength, kind="stable")
    for place, items in zip(order.tolist(), held[order].tolist(), strict=True):
        if taken.isdisjoint(items):
            taken.update(items)
            chosen[place] = True
    return chosen


def ties(pairs: np.ndarray, strength: np.ndarray, chosen: np.ndarray, relation: str) -> np.ndarray:
    """True for a chosen pair where another, as strong, would have served one of its records."""
    tied = np.zeros(len(pairs), bool)
    for items in pairs.T[list(RELATIONS[relation])]:
        passed_over = np.full(items.max(initial=0) + 1, -np.inf)
        np.maximum.at(passed_over, items[~chosen], strength[~chosen])
        tied |= chosen & (np.abs(passed_over[items] - strength) <= TIE)
    return tied
