"""From affinity to the probability that two columns, or two groups of them, are one type."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

# Before any label, a match is as likely as not at this affinity (see docs/figures.md)...
EVEN_ODDS = 0.7
# ...and its odds change by a factor of e with every step of this size.
SOFTNESS = 0.05
_SUREST_RHO = 0.999


def log_odds(affinity: np.ndarray, level: float = EVEN_ODDS) -> np.ndarray:
    return (affinity.astype(float) - level) / SOFTNESS


def chance(affinity: np.ndarray, level: float = EVEN_ODDS) -> np.ndarray:
    """The probability of a match before any label, if the odds are even at `level`."""
    return expit(log_odds(affinity, level))


def level_for(rho: float, affinity: np.ndarray) -> float:
    """The level at which a share `rho` of these pairs is expected to match.

    >>> round(level_for(0.5, np.array([0.4, 0.8])), 3)
    0.6
    """
    share = np.clip(rho, 1 - _SUREST_RHO, _SUREST_RHO)
    return brentq(lambda level: chance(affinity, level).mean() - share, affinity.min() - 1, affinity.max() + 1)
