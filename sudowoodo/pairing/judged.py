"""Pairs that have been judged, with the scores by which they are rivals to pairs that come later."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from sudowoodo.encoding.corpus import ranges
from sudowoodo.pairing.pairs import NO_PAIRS


@dataclass(frozen=True)
class Judged:
    pairs: np.ndarray = field(default_factory=lambda: NO_PAIRS)
    scores: dict[str, np.ndarray] = field(default_factory=dict)

    def __getitem__(self, rows: np.ndarray) -> Judged:
        return Judged(self.pairs[rows], {name: values[rows] for name, values in self.scores.items()})

    def followed_by(self, others: Judged) -> Judged:
        scores = {name: np.append(self.scores.get(name, values[:0]), values) for name, values in others.scores.items()}
        return Judged(np.concatenate([self.pairs, others.pairs]), self.scores | scores)

    def after(self, pairs: np.ndarray, name: str, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Later pairs and their scores, and after them these pairs with theirs."""
        if not len(self.pairs):
            return pairs, scores
        return np.concatenate([pairs, self.pairs]), np.append(scores, self.scores[name])

    def around(self, items: np.ndarray) -> Judged:
        """The pairs that hold any of these items, which must be in order."""
        ends, places = self._by_item
        items = items[items < len(ends) - 1]
        return self[np.unique(places[ranges(ends[items], ends[items + 1] - ends[items])])]

    @cached_property
    def _by_item(self) -> tuple[np.ndarray, np.ndarray]:
        items, places = self.pairs.ravel(), np.arange(len(self.pairs)).repeat(2)
        shape = (items.max(initial=0) + 1, len(self.pairs) + 1)
        table = sparse.csr_array((np.ones(len(items), bool), (items, places)), shape=shape)
        return table.indptr, table.indices
