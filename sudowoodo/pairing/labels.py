"""The user's labels, and what follows from them through chains of "yes"."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from sudowoodo.pairing.clusters import bound_groups
from sudowoodo.pairing.pairs import NO_PAIRS, among, distinct, locate

UNKNOWN = -1


@dataclass(frozen=True)
class Labels:
    item_count: int
    pairs: np.ndarray = field(default_factory=lambda: NO_PAIRS)
    answers: np.ndarray = field(default_factory=lambda: np.empty(0, bool))

    def __len__(self) -> int:
        return len(self.pairs)

    def without(self, pairs: np.ndarray) -> Labels:
        kept = locate(self.pairs, distinct(pairs)) < 0
        return Labels(self.item_count, self.pairs[kept], self.answers[kept])

    def updated(self, pairs: np.ndarray, answers: np.ndarray) -> Labels:
        """With these labels last, in place of any earlier ones for the same pairs."""
        rest = self.without(pairs)
        return Labels(self.item_count, np.concatenate([rest.pairs, pairs]), np.concatenate([rest.answers, answers]))

    @property
    def together(self) -> np.ndarray:
        """The "yes" pairs, newest first: where a chain of them meets a "no", the oldest gives way."""
        return self.pairs[self.answers][::-1]

    @property
    def apart(self) -> np.ndarray:
        return self.pairs[~self.answers]

    @cached_property
    def groups(self) -> np.ndarray:
        """Each item's group of items known to be the same."""
        return bound_groups(self.item_count, self.together, self.apart)

    def implied_links(self, left_count: int) -> np.ndarray:
        """Every left item with every right item of its group."""
        items = pd.DataFrame({"item": np.unique(self.together)}).assign(group=lambda found: self.groups[found.item])
        links = items[items.item < left_count].merge(items[items.item >= left_count], on="group")
        return links[["item_x", "item_y"]].to_numpy()

    def verdicts(self, pairs: np.ndarray) -> np.ndarray:
        """1 or 0 for each pair that is labelled, or follows from labels; otherwise `UNKNOWN`."""
        verdicts = np.full(len(pairs), UNKNOWN, np.int8)
        touched = among(pairs, self.pairs)
        between = np.sort(self.groups[pairs[touched]], axis=1)
        verdicts[touched[locate(between, distinct(self.groups[self.apart])) >= 0]] = 0
        verdicts[touched[between[:, 0] == between[:, 1]]] = 1
        places = locate(np.sort(pairs[touched], axis=1), self.pairs)
        verdicts[touched[places >= 0]] = self.answers[places[places >= 0]]
        return verdicts
