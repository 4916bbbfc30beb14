"""Which pairs to ask about next: mostly uncertain ones, and some where the model is confident and untested."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.pairing.correction import compute_kernel
from sudowoodo.pairing.scale import STEPS

POOL_SIZE = 400
# Every so-manyth question explores: often among the first labels, and then seldom.
EARLY_LABEL_COUNT, EARLY_PERIOD, LATE_PERIOD = 30, 4, 10
MIN_CONFIDENCE = 0.9
# How far a pair that resembles many others is preferred. From 0 to 0.5, F1 changed by less than its noise.
DENSITY_EXPONENT = 0.25


@dataclass(frozen=True)
class QuestionPool:
    """One entry per pair that may be asked about."""

    pairs: np.ndarray
    rows: np.ndarray
    """Its row of `inputs`."""
    probability: np.ndarray
    salience: np.ndarray
    """How much it looks like a match in any one respect."""
    impact: np.ndarray
    """The number of candidates that its answer settles: more than one if its items have exact copies."""

    def select_questions(self, inputs: np.ndarray, labelled_rows: np.ndarray, count: int) -> np.ndarray:
        """The indices of `count` pairs. Each is typical of many others, and unlike the labels and earlier picks."""
        uncertainty = self.probability * (1 - self.probability)
        size, asked = max(POOL_SIZE, 2 * count), [*labelled_rows[-POOL_SIZE:]]
        rejected = np.flatnonzero(self.probability < 1 - MIN_CONFIDENCE)
        salient = rejected[_find_largest(self.salience[rejected], max(size, len(rejected) // 10))]
        uncertain = _find_largest(uncertainty * np.sqrt(self.impact), size)
        strata = [
            _Stratum(self, inputs, asked, uncertain, (uncertainty * np.sqrt(self.impact))[uncertain]),
            *(
                _Stratum(self, inputs, asked, indices[:: 1 + len(indices) // size])
                for indices in (salient, np.flatnonzero(self.probability > MIN_CONFIDENCE))
            ),
        ]
        chosen: list[int] = []
        for number in range(len(asked) + 1, len(asked) + 1 + min(count, len(self.pairs))):
            turn, remainder = divmod(number, EARLY_PERIOD if number <= EARLY_LABEL_COUNT else LATE_PERIOD)
            stratum = strata[0 if remainder else 2 - turn % 2]
            chosen.append((stratum if stratum.is_open.any() else strata[0]).find_best())
            for stratum in strata:
                stratum.record_pick(chosen[-1])
        return np.array(chosen, int)


class _Stratum:
    def __init__(
        self,
        pool: QuestionPool,
        inputs: np.ndarray,
        asked: list[int],
        indices: np.ndarray,
        merit: np.ndarray | None = None,
    ) -> None:
        self._pool, self._inputs, self._indices = pool, inputs, indices
        self._values, self.is_open = self._read_inputs(pool.rows[indices]), np.ones(len(indices), bool)
        self._merit = np.sqrt(pool.impact[indices]) if merit is None else merit.astype(float) + 1e-12
        self._merit *= (compute_kernel(self._values, self._values) @ self._merit) ** DENSITY_EXPONENT
        self._coverage = compute_kernel(self._values, self._read_inputs(np.array(asked, int))).max(axis=1, initial=0)

    def find_best(self) -> int:
        merit = self._merit * (1.05 - self._coverage)
        return int(self._indices[np.argmax(np.where(self.is_open, merit, -1))])

    def record_pick(self, index: int) -> None:
        """Pairs that share an item with the pick come last."""
        pool = self._pool
        self.is_open &= self._indices != index
        self._merit[np.isin(pool.pairs[self._indices], pool.pairs[index]).any(axis=1)] *= 1e-6
        similarity = compute_kernel(self._values, self._read_inputs(pool.rows[[index]]))[:, 0]
        self._coverage = np.maximum(self._coverage, similarity)

    def _read_inputs(self, rows: np.ndarray) -> np.ndarray:
        return self._inputs[rows] / np.float32(STEPS)


def select_least_certain(pairs: np.ndarray, probability: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` least certain pairs. Pairs that share an item with an earlier one come last."""
    shortlist, seen, is_fresh = _find_largest(-np.abs(probability - 0.5), 20 * count), set[int](), []
    for pair in pairs[shortlist].tolist():
        is_fresh.append(seen.isdisjoint(pair))
        if is_fresh[-1]:
            seen.update(pair)
    return shortlist[np.argsort(~np.array(is_fresh, bool), kind="stable")][:count]


def _find_largest(values: np.ndarray, count: int) -> np.ndarray:
    return pd.Series(values).nlargest(count).index.to_numpy()
