"""Cluster numbers that last: a cluster keeps the number by which people already know it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

NO_NUMBER = 0


@dataclass(frozen=True, eq=False)
class Numbering:
    """The `earlier` number of each item, or `NO_NUMBER`. No number up to `highest` is given to a new cluster."""

    earlier: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    highest: int = 0

    def of(self, clusters: np.ndarray) -> np.ndarray:
        """Each item's number, given its cluster, which is counted from 0 in order of first appearance.

        The largest part of a split keeps the number, and a merger takes that of its largest part. Ties go to the
        earlier row. Here 7 and 4 merge, 9 splits and the last item is new:

        >>> Numbering(np.array([7, 4, 4, 9, 9, 0]), highest=9).of(np.array([0, 0, 0, 1, 2, 3])).tolist()
        [4, 4, 4, 9, 10, 11]
        """
        known = np.flatnonzero(self.earlier)
        parts, both = pd.factorize(clusters[known].astype(np.int64) << 32 | self.earlier[known])
        heirs, numbers = np.divmod(both[np.argsort(-np.bincount(parts), kind="stable")], 1 << 32)
        inherited = np.zeros(clusters.max() + 1, np.int64)
        # A part that is the largest of neither side can still inherit, once the larger parts have chosen.
        while len(heirs):
            first = ~pd.Index(heirs).duplicated() & ~pd.Index(numbers).duplicated()
            inherited[heirs[first]] = numbers[first]
            free = (inherited[heirs] == NO_NUMBER) & ~np.isin(numbers, numbers[first])
            heirs, numbers = heirs[free], numbers[free]
        fresh = inherited == NO_NUMBER
        inherited[fresh] = self.highest + 1 + np.arange(fresh.sum())
        return inherited[clusters]


@dataclass(frozen=True, eq=False)
class Standing:
    """A result in short: each item's cluster number, the links of two tables, and the items `corrected` since."""

    numbering: Numbering
    links: np.ndarray
    corrected: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def moved(self, places: np.ndarray, count: int) -> Standing:
        """Among `count` items, given the new place of each old one, or -1."""
        numbers, links, corrected = np.full(count, NO_NUMBER), places[self.links], places[self.corrected]
        numbers[places[places >= 0]] = self.numbering.earlier[places >= 0]
        numbering = Numbering(numbers, self.numbering.highest)
        return Standing(numbering, links[(links >= 0).all(axis=1)], corrected[corrected >= 0])
