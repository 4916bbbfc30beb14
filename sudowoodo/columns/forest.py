"""Average-linkage trees over the columns, which can be cut at any level from fine types to coarse ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from sudowoodo.columns.views import Views
from sudowoodo.encoding.search import kmeans

# A tree compares all of its columns with one another, so a larger collection gets one tree per block of like columns.
BLOCK_SIZE = 2_000
COLUMNS_PER_CELL = 200
# No affinity reaches this, so distances from it are positive.
_CEILING = 4.0
# Far enough that the mean distance of two clusters is out of reach if a single pair of theirs has it.
_APART = 1e12


@dataclass(frozen=True)
class Tree:
    members: np.ndarray
    apart: np.ndarray
    """The pairs that no cut puts together, as places in `members`."""
    merges: np.ndarray
    """SciPy's linkage matrix."""

    @classmethod
    def grow(cls, views: Views, members: np.ndarray, apart: np.ndarray) -> Tree:
        if len(members) < 2:
            return cls(members, apart, np.empty((0, 4)))
        block = views[members]
        distances = _CEILING - block.affinity(block).astype(float)
        distances[apart[:, 0], apart[:, 1]] = _APART
        return cls(members, apart, hierarchy.linkage(squareform(distances, checks=False), "average"))

    def cut(self, level: float) -> np.ndarray:
        """Clusters from 0, joined for as long as the mean affinity between two of them is at least `level`."""
        if not len(self.merges):
            return np.zeros(len(self.members), int)
        return hierarchy.fcluster(self.merges, _CEILING - level, "distance") - 1

    @property
    def levels(self) -> np.ndarray:
        """The mean affinity between the two sides of each merge."""
        return _CEILING - self.merges[:, 2]

    @property
    def side_sizes(self) -> np.ndarray:
        return np.append(np.ones(len(self.members)), self.merges[:, 3])[self.merges[:, :2].astype(int)]

    def sides(self, merge: int) -> Iterator[np.ndarray]:
        """The columns on either side of a merge."""
        return (self.members[self._nodes[int(node)].pre_order()] for node in self.merges[merge, :2])

    @cached_property
    def _nodes(self) -> list[hierarchy.ClusterNode]:
        return hierarchy.to_tree(self.merges, rd=True)[1]


@dataclass(frozen=True)
class Forest:
    trees: list[Tree]

    @classmethod
    def grow(cls, views: Views, blocks: np.ndarray, apart: np.ndarray, previous: Forest | None = None) -> Forest:
        """`apart` holds sorted, distinct pairs. A tree of `previous` is kept if its share of them is the same."""
        trees = []
        for block in range(blocks.max() + 1):
            members = np.flatnonzero(blocks == block)
            within = np.searchsorted(members, apart[(blocks[apart] == block).all(axis=1)])
            if previous and np.array_equal(previous.trees[block].apart, within):
                trees.append(previous.trees[block])
            else:
                trees.append(Tree.grow(views, members, within))
        return cls(trees)

    def cut(self, level: float) -> np.ndarray:
        """Each column's group, numbered from 0 in order of first appearance."""
        groups = np.empty(sum(len(tree.members) for tree in self.trees), int)
        for tree in self.trees:
            groups[tree.members] = tree.members[tree.cut(level)]
        return pd.factorize(groups)[0]


def blocks_of(embeddings: np.ndarray, seed: int) -> np.ndarray:
    """Each column's block. Columns are lined up by their k-means cell, like cells together, and the line is cut."""
    count = len(embeddings)
    if count <= BLOCK_SIZE:
        return np.zeros(count, int)
    cells = pd.factorize(kmeans(embeddings, max(2, count // COLUMNS_PER_CELL), seed))[0]
    middles = pd.DataFrame(embeddings).groupby(cells).mean().to_numpy()
    order = hierarchy.leaves_list(hierarchy.linkage(middles, "average")) if len(middles) > 1 else np.zeros(1, int)
    places = np.argsort(np.argsort(np.argsort(order)[cells], kind="stable"))
    return places * -(-count // BLOCK_SIZE) // count
