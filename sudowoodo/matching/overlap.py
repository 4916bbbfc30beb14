"""How much of their words and n-grams two texts share. Terms weigh by their rarity, which a census knows."""

import numpy as np
from scipy import sparse

from sudowoodo.encoding.tfidf import tfidf, with_values
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.matching.census import Census
from sudowoodo.pairing.pairs import dot_products, sum_shared_terms

# A word's own record counts against the average of all words as this many sightings.
_SIGHTINGS_OF_AVERAGE = 2


def unit_vectors(name: str, bags: Terms, copies: np.ndarray, census: Census) -> sparse.csr_array:
    return tfidf(bags.counts, census.rarity(name, bags, copies))


class WordOverlap:
    """Shares are NaN where a text has no words."""

    def __init__(self, name: str, bags: Terms, copies: np.ndarray, census: Census) -> None:
        self._keys, self._census, self._rarity = bags.keys, census, census.rarity(name, bags, copies)
        self._weighted = with_values(bags.counts, self._rarity[bags.counts.indices])
        self.mass = _blank_as_nan(self._weighted @ self._rarity)

    def compare(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The weight of the shared words, the cosine, and the share of the lighter text that the other holds."""
        shared, mass = dot_products(self._weighted, pairs), self.mass[pairs.T]
        return shared, shared / np.sqrt(mass[0] * mass[1]), shared / np.minimum(*mass)

    def losses(self, pairs: np.ndarray, evident: np.ndarray, linking: bool) -> tuple[np.ndarray, np.ndarray]:
        """[2, pairs] twice: the weight of either item's words that the other lacks, and that as a share.

        Here a word weighs more the more surely it recurs across the `evident` matches: a missing
        "upgrade" or "blue" sets two products apart, where a missing "new" or "retail" does not.
        """
        present = with_values(self._weighted, np.ones(self._weighted.nnz, np.float32))
        first, second = present[evident[:, 0]], present[evident[:, 1]]
        recurred, all_recurred = self._count("recurred", first.multiply(second).indices)
        seen = [self._count(f"seen {side}", found.indices) for side, found in enumerate([first, second])]
        if not linking:
            seen = [((seen[0][0] + seen[1][0]) / 2, (seen[0][1] + seen[1][1]) / 2)] * 2
        weights = np.empty((len(self._keys), 2), np.float32)
        for side, (sightings, all_sightings) in enumerate(seen):
            average = (all_recurred + 1) / (all_sightings + 2)
            recurrence = (recurred + _SIGHTINGS_OF_AVERAGE * average) / (sightings + _SIGHTINGS_OF_AVERAGE)
            weights[:, side] = -np.log1p(-recurrence) * self._rarity
        whole = _blank_as_nan(present @ weights)[pairs, [0, 1]].T
        lost = (whole - sum_shared_terms(present, pairs, weights).T).clip(0)
        return lost, lost / whole

    def _count(self, name: str, words: np.ndarray) -> tuple[np.ndarray, float]:
        """How often each word was seen in this role, and all words together."""
        each = self._census.per_key(name, self._keys, np.bincount(words, minlength=len(self._keys)))
        return each, float(self._census.total(f"all {name}", len(words)))


def _blank_as_nan(mass: np.ndarray) -> np.ndarray:
    return np.where(mass > 0, mass, np.nan).astype(np.float32)
