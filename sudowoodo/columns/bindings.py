"""What the user has settled: labels on pairs, and columns put in named types. Where they clash, names win."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sudowoodo.pairing.labels import Labels

UNNAMED = -1


@dataclass(frozen=True)
class Bindings:
    labels: Labels
    names: np.ndarray
    """Each column's named type, numbered from 0, or `UNNAMED`."""

    def same_as(self, other: Bindings) -> bool:
        return self.labels is other.labels and np.array_equal(self.names, other.names)

    def is_open(self, pairs: np.ndarray) -> np.ndarray:
        """True for the pairs that names do not decide."""
        return (self.names[pairs] == UNNAMED).any(axis=1)

    @cached_property
    def namesakes(self) -> np.ndarray:
        """Each named column with the first of its name."""
        named = np.flatnonzero(self.names != UNNAMED)
        return np.column_stack([named, named[np.unique(self.names[named], return_index=True)[1]][self.names[named]]])

    @cached_property
    def apart(self) -> np.ndarray:
        """The pairs that may not share a cluster: those labelled "no", and one for every two names."""
        firsts, denied = np.unique(self.namesakes[:, 1]), self.labels.apart
        return np.concatenate([denied[self.is_open(denied)], firsts[np.column_stack(np.triu_indices(len(firsts), 1))]])

    def divide(self, groups: np.ndarray) -> np.ndarray:
        """Cut groups so that each has one name or none. Where names meet, every unnamed column must choose alone."""
        unnamed = self.names == UNNAMED
        contested = pd.Series(self.names).mask(unnamed).groupby(groups).transform("nunique").to_numpy() > 1
        parts = np.where(unnamed & contested, -2 - np.arange(len(groups)), self.names)
        return pd.DataFrame({"group": groups, "part": parts}).groupby(["group", "part"], sort=False).ngroup().to_numpy()

    def reunite(self, clusters: np.ndarray, standing: np.ndarray) -> np.ndarray:
        """Bring each chain of "yes" labels into one cluster: that of its best `standing` column, unless barred."""
        clusters, chains, apart, unnamed = clusters.copy(), self.labels.groups, self.labels.apart, self.names == UNNAMED
        spread = pd.Series(clusters).groupby(chains).nunique() > 1
        for chain in spread.index[spread]:
            inside = chains == chain
            members, barred = np.flatnonzero(inside), clusters[apart[:, ::-1][inside[apart]]]
            homes = clusters[members[np.lexsort((-standing[members], unnamed[members]))]]
            clusters[inside & unnamed] = next((home for home in homes if home not in barred), clusters.max() + 1)
        return clusters
