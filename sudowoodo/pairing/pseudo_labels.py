"""Pseudo-labels (section III-C): the strongest and the weakest candidates stand in for labels."""

from typing import NamedTuple

import numpy as np

# The pairs around the border that get no pseudo-label, as a share of the rarer class. To keep the ratio, nearly
# all of them come from the other class, so a wide gap would move the border.
GAP = 0.1


class PseudoLabels(NamedTuple):
    lower: float
    upper: float
    positive: np.ndarray
    negative: np.ndarray


def pseudo_labels(strength: np.ndarray, rho: float, gap: float = GAP) -> PseudoLabels:
    """Set both thresholds so that a share `rho` of the pseudo-labels is positive.

    >>> labels = pseudo_labels(np.arange(10.0), rho=0.25, gap=0.8)
    >>> labels.lower, labels.upper
    (5.0, 8.0)
    """
    count, ranked = (1 - gap * min(rho, 1 - rho)) * len(strength), np.sort(strength)
    negative = _lowest(strength, ranked, round((1 - rho) * count))
    positive = ~_lowest(strength, ranked, len(strength) - round(rho * count))
    lower, upper = strength[negative].max(initial=-np.inf), strength[positive].min(initial=np.inf)
    return PseudoLabels(float(lower), float(upper), positive, negative & ~positive)


def _lowest(values: np.ndarray, ranked: np.ndarray, count: int) -> np.ndarray:
    """True for the `count` lowest values, of equals the first. Sorting values is far quicker than sorting places."""
    border = ranked[count] if count < len(ranked) else np.inf
    chosen = values < border
    chosen[np.flatnonzero(values == border)[: count - chosen.sum()]] = True
    return chosen
