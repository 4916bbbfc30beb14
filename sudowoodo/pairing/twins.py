"""Identical items are compared once, through the first of them, and the result is spread back over all."""

import numpy as np

from sudowoodo.encoding.corpus import ranges
from sudowoodo.pairing.rivals import standings

FEW_TWINS = 10
# An item with more than a few twins shares only this many of its pairs with them.
PAIRS_OF_A_CROWD = 10
# A plausible pair stands for every pair of its items' twins, up to this many.
MIN_PLAUSIBLE_STRENGTH, MAX_COMPLETE_PAIRS = 0.05, 10_000


def with_twins(pairs: np.ndarray, strength: np.ndarray, twins: np.ndarray, linking: bool) -> np.ndarray:
    """The candidates that compared pairs stand for. Within one table, each twin need only be joined to its first."""
    if linking:
        return spread(pairs, strength, twins)
    others = np.flatnonzero(twins != np.arange(len(twins)))
    return np.concatenate([pairs, np.column_stack([twins[others], others])])


def spread(pairs: np.ndarray, strength: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """For each pair, every pair of its items' twins or, where that is too many, enough to give each twin one."""
    members, counts = np.argsort(twins, kind="stable"), np.bincount(twins, minlength=len(twins))
    sizes, starts = counts[pairs], (np.cumsum(counts) - counts)[pairs]
    if (sizes > FEW_TWINS).any():
        sizes[(sizes > FEW_TWINS) & (np.expm1(standings(pairs, strength).rank).round() >= PAIRS_OF_A_CROWD)] = 1
    every = sizes.prod(axis=1) <= np.where(strength >= MIN_PLAUSIBLE_STRENGTH, MAX_COMPLETE_PAIRS, FEW_TWINS**2)
    copies = np.where(every, sizes.prod(axis=1), sizes.max(axis=1))
    pair, turn = np.repeat(np.arange(len(pairs)), copies), ranges(np.zeros_like(copies), copies)
    first = np.where(every[pair], turn // sizes[pair, 1], turn % sizes[pair, 0])
    return members[starts[pair] + np.column_stack([first, turn % sizes[pair, 1]])]
