"""What a job knows of its tables as a whole, such as how common a word is, kept as counts that add up.

Rows that come later add their counts to those of the earlier ones, so a handful of rows is judged as part of the whole.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sudowoodo.encoding.tfidf import idf, with_values
from sudowoodo.encoding.vocabulary import Terms

_KEYS = ".keys"


@dataclass(frozen=True)
class Census:
    """Counting under a name again replaces that count; it never adds to it twice."""

    earlier: Mapping[str, np.ndarray] = field(default_factory=dict)
    _indexes: dict[str, pd.Index] = field(default_factory=dict)
    _counted: dict[str, np.ndarray] = field(default_factory=dict)

    def again(self) -> Census:
        """For other rows after the same earlier ones."""
        return Census(self.earlier, self._indexes)

    def total(self, name: str, counts: np.ndarray | float) -> np.ndarray:
        self._counted[name] = np.asarray(counts, float)
        return self._counted[name] + self.earlier.get(name, 0)

    def per_key(self, name: str, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """As `total`, for counts of things that have distinct `keys`."""
        totals, held = counts.astype(np.float32), counts != 0
        self._counted.update({name: totals[held], name + _KEYS: keys[held]})
        if name in self.earlier:
            places = self._places(name, keys)
            totals[places >= 0] += self.earlier[name][places[places >= 0]]
        return totals

    def count_rows(self, name: str, bags: Terms, copies: np.ndarray) -> np.ndarray:
        """Each term's document frequency, where each bag stands for so many `copies` of a new row."""
        frequency = copies.astype(np.float32) @ with_values(bags.counts, np.ones(bags.counts.nnz, np.float32))
        return self.per_key(name, bags.keys, frequency)

    def compute_idf(self, frequency: np.ndarray) -> np.ndarray:
        return idf(frequency, float(self._counted.get("rows", 0) + self.earlier.get("rows", 0)))

    def rarity(self, name: str, bags: Terms, copies: np.ndarray) -> np.ndarray:
        return self.compute_idf(self.count_rows(name, bags, copies))

    def closed(self) -> Census:
        """The census in which the rows counted here are among the earlier ones."""
        merged = {**self.earlier, **self._counted}
        for name in self.earlier.keys() & self._counted.keys():
            before, counts = self.earlier[name], self._counted[name]
            if name + _KEYS in merged:
                keys = self._counted[name + _KEYS]
                places = self._places(name, keys)
                merged[name + _KEYS] = np.append(self.earlier[name + _KEYS], keys[places < 0])
                merged[name] = np.append(before, counts[places < 0])
                merged[name][places[places >= 0]] += counts[places >= 0]
            elif not name.endswith(_KEYS):
                merged[name] = np.asarray(before + counts)
        return Census(merged)

    def _places(self, name: str, keys: np.ndarray) -> np.ndarray:
        if name not in self._indexes:
            self._indexes[name] = pd.Index(self.earlier[name + _KEYS])
        return self._indexes[name].get_indexer(keys)
