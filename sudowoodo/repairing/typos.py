"""How likely one value of a column is as a typo of another, for hundreds of thousands of pairs at a time."""

import numpy as np
import pandas as pd

from sudowoodo.repairing.noise import MOST_SLIPS, RESTYLING, Noise, Slip, typo

ANOTHER_SLIP = 0.1
RESTYLED = 0.1  # the likelihood of one particular change of case, spacing or punctuation
_NO_SLIP, _RESTYLING = 0, 1


class Typos:
    """Pairs are given as places in `values`. Each is compared once, however often the beliefs about noise change."""

    def __init__(self, values: np.ndarray) -> None:
        self._values = values
        self._lengths = np.fromiter(map(len, values), dtype=np.int64, count=len(values))
        self._numbers: dict[Slip | None, int] = {None: _NO_SLIP, RESTYLING: _RESTYLING}
        self._pairs = pd.Index([], dtype=np.int64)
        self._slips = np.empty((0, MOST_SLIPS), dtype=np.int32)

    def likelihood(self, noise: Noise, right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        """The probability that a typo in each `right` gives just `wrong`."""
        slips = self._between(right, wrong)
        chances = np.array([ANOTHER_SLIP * noise.probability(slip) if slip else 0 for slip in self._numbers])
        each = np.where(slips == _NO_SLIP, 1, chances[slips] / np.maximum(self._lengths[right], 1)[:, None])
        first = slips[:, 0]
        return np.select([first == _NO_SLIP, first == _RESTYLING], [0, RESTYLED], each.prod(axis=1) / ANOTHER_SLIP)

    def restyled(self, right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        return self._between(right, wrong)[:, 0] == _RESTYLING

    def possible(self, right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        return self._between(right, wrong)[:, 0] != _NO_SLIP

    def _between(self, right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        """[pairs, MOST_SLIPS]: the numbers of each pair's slips."""
        place, pairs = pd.factorize(right.astype(np.int64) * len(self._values) + wrong)
        new = pairs[self._pairs.get_indexer(pairs) < 0]
        if len(new):
            slips = np.full((len(new), MOST_SLIPS), _NO_SLIP, dtype=np.int32)
            rights, wrongs = (self._values[codes] for codes in np.divmod(new, len(self._values)))
            for pair, made in enumerate(map(typo, rights, wrongs, strict=False)):
                for order, slip in enumerate(made):
                    slips[pair, order] = self._numbers.setdefault(slip, len(self._numbers))
            self._pairs, self._slips = self._pairs.append(pd.Index(new)), np.concatenate([self._slips, slips])
        return self._slips[self._pairs.get_indexer(pairs)[place]]
