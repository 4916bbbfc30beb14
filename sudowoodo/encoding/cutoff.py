"""Cutoff (section IV-A): zero the same tokens or features in every item of a batch."""

from dataclasses import dataclass

import numpy as np

KINDS = ("token", "feature", "span")


@dataclass(frozen=True)
class Cutoff:
    kind: str
    ratio: float
    seed: int

    def masks(self, length: int, width: int) -> tuple[np.ndarray, np.ndarray]:
        """What to multiply a `length` by `width` matrix of token embeddings by: per position, and per feature."""
        rng = np.random.default_rng(self.seed)
        positions, features = np.ones(length, np.float32), np.ones(width, np.float32)
        if self.kind == "feature":
            features[rng.choice(width, max(1, round(self.ratio * width)), replace=False)] = 0
        elif length > 1:
            size = 1 if self.kind == "token" else max(1, round(self.ratio * length))
            start = rng.integers(length - size + 1)
            positions[start : start + size] = 0
        return positions, features
