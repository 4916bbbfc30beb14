"""Pseudo-labels to fine-tune on: the paper's, by similarity, or the instant model's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sudowoodo.finetuning.examples import Examples
from sudowoodo.pairing.pairs import dot_products
from sudowoodo.pairing.pseudo_labels import pseudo_labels

# The instant model's guess counts from this probability up, and from one minus it down.
SURE = 0.85
SHARE_OF_MATCHES = 0.4
# Noise on the similarity by which non-matches are drawn, so that each model gets others.
_SCATTER = 0.03


@dataclass(frozen=True)
class Guesses:
    """Pairs without labels, with the instant model's probabilities as their targets."""

    examples: Examples
    similarity: np.ndarray
    is_candidate: np.ndarray
    rho: float

    def sure(self, count: int, rng: Generator) -> Examples:
        """Sure matches, and the most similar of the sure non-matches.

        Those are mostly known by a better rival. The network sees no rivals, so it has to find the reason in the
        words, and can then judge the pairs that have none.
        """
        targets = self.examples.targets
        matches, others = np.flatnonzero(targets >= SURE), np.flatnonzero(targets <= 1 - SURE)
        others = others[np.argsort(-self.similarity[others] - _SCATTER * rng.gumbel(size=len(others)))]
        match_count = round(SHARE_OF_MATCHES * count)
        return self._labelled(_cycled(rng.permutation(matches), match_count), _cycled(others, count - match_count))

    def by_similarity(self, count: int, embeddings: np.ndarray) -> Examples:
        """Section III-C: `count` candidates, of which a share rho have the highest cosines and the rest the lowest."""
        rows, rho = np.flatnonzero(self.is_candidate), float(np.clip(self.rho, 1e-6, 1 - 1e-6))
        gap = max(0, 1 - count / max(1, len(rows))) / min(rho, 1 - rho)
        found = pseudo_labels(dot_products(embeddings, self.examples.pairs[rows]), rho, gap)
        return self._labelled(rows[found.positive], rows[found.negative])

    def _labelled(self, matches: np.ndarray, others: np.ndarray) -> Examples:
        pairs = self.examples.pairs[np.append(matches, others)]
        return Examples(self.examples.corpus, pairs, np.repeat([1.0, 0.0], [len(matches), len(others)]))


def _cycled(rows: np.ndarray, count: int) -> np.ndarray:
    return np.resize(rows, count) if len(rows) else rows
