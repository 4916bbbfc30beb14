"""Features as the pair model's inputs: one byte each, on a common scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# 32 steps to a deviation, and so four deviations either way.
STEPS = 32
_LEAST_DEVIATION = 0.05


class Scale(NamedTuple):
    """Features are named by their places. One that has no mean had no values, and gives no input."""

    means: list[float | None]
    deviations: list[float]
    flagged: list[int]
    """The features that get a flag for NaN. Those of one field are missing together, so one flag serves them all."""

    @classmethod
    def of(cls, features: Sequence[np.ndarray], reference: np.ndarray | slice = slice(None)) -> Scale:
        """By the mean and deviation of each feature over the `reference` pairs."""
        scale, patterns = cls([], [], []), {}
        for place, values in enumerate(features):
            missing, sample = np.isnan(values), values[reference]
            sample = sample[~np.isnan(sample)].astype(np.float32)
            scale.means.append(float(sample.mean()) if len(sample) else None)
            scale.deviations.append(max(_LEAST_DEVIATION, float(sample.std()) if len(sample) else 0))
            if missing.any() and not missing.all():
                patterns[np.packbits(missing).tobytes()] = place
        return scale._replace(flagged=list(patterns.values()))

    def encode(self, features: Sequence[np.ndarray]) -> np.ndarray:
        """[pairs, inputs]."""
        pair_count = len(features[0]) if len(features) else 0
        known = [place for place, mean in enumerate(self.means) if mean is not None]
        means = np.array([self.means[place] for place in known], np.float32)
        steps = (STEPS / np.array(self.deviations)[known]).astype(np.float32)
        inputs = np.empty((pair_count, len(known) + len(self.flagged)), np.int8)
        for rows in blocks(pair_count):
            values = np.array([feature[rows] for feature in features], np.float32)
            scaled = np.rint(((values[known] - means[:, None]) * steps[:, None]).clip(-127, 127))
            np.copyto(scaled, 0, where=np.isnan(scaled))
            inputs[rows] = np.concatenate([scaled.astype(np.int8), np.isnan(values[self.flagged]) * np.int8(STEPS)]).T
        return inputs


def blocks(count: int, size: int = 8_192) -> list[slice]:
    """So many rows in runs that fit the processor's cache."""
    return [slice(start, start + size) for start in range(0, count, size)]
