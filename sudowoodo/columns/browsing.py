"""The clusters of one moment, arranged for looking through: search them, and see each one's inside and neighbours."""

from functools import cached_property

import numpy as np
import pandas as pd
lazy import networkx as nx

from sudowoodo.columns.catalogue import summarise
from sudowoodo.columns.finder import TypeFinder
from sudowoodo.columns.odds import chance
from sudowoodo.pairing.exploring import search
from sudowoodo.values.text import fold

LARGEST_GRAPH = 60
EDGES_PER_COLUMN = 2


class Catalogue:
    """`columns` is the finder's `clusters()` with each column's values, and `types` has a row for each name."""

    def __init__(self, finder: TypeFinder) -> None:
        self.finder = finder
        self.columns = finder.clusters().join(finder.columns[["rows", "filled", "distinct"]])
        self.columns["values"] = finder.describe(finder.left_ids)["values"]
        self.types = summarise(finder.columns, self.columns).set_index("name")

    def search(self, query: str) -> pd.DataFrame:
        """The types with a column whose name, table, header and sampled values hold every word of the query."""
        if not query.strip():
            return self.types
        return self.types[self.types.index.isin(self.columns.name[search(self._texts, query)])]

    def members(self, name: str) -> pd.DataFrame:
        return self.columns[self.columns.name == name]

    def like(self, id: str, count: int = 10) -> pd.DataFrame:
        """The columns most like one, whatever their type."""
        near = self.finder.neighbours(id, k=count).set_index("id")
        return self.columns.loc[near.index].join(near)

    def nearest_types(self, name: str) -> list[str]:
        """The other types, the most alike first."""
        places, names = pd.factorize(self.columns.name)
        pooled = self.finder.views.pooled(places)
        affinity = pd.Series(pooled[np.flatnonzero(names == name)].affinity(pooled)[0], names)
        return affinity.drop(name).sort_values(ascending=False, kind="stable").index.tolist()

    def graph(self, name: str) -> tuple[nx.Graph, tuple[str, str] | None]:
        """A type's columns, or an even sample of them, each joined to those most like it; and its weakest link."""
        items = np.flatnonzero(self.columns.name == name)
        items = items[:: -(-len(items) // LARGEST_GRAPH)]
        views, ids = self.finder.views[items], self.columns.index[items].tolist()
        probability = chance(views.affinity(views))
        np.fill_diagonal(probability, 0)
        whole = nx.from_numpy_array(probability, edge_attr="probability", nodelist=ids)
        graph = nx.maximum_spanning_tree(whole, "probability")
        weakest = min(graph.edges, key=lambda edge: graph.edges[edge]["probability"], default=None)
        for one, others in enumerate(np.argsort(-probability, axis=1)[:, : min(EDGES_PER_COLUMN, len(ids) - 1)]):
            graph.add_edges_from((ids[one], ids[other], {"probability": probability[one, other]}) for other in others)
        return graph, weakest

    @cached_property
    def _texts(self) -> pd.Series:
        values = self.finder.columns["values"].map(" ".join).astype(str)
        return fold(self.columns.name + " " + self.columns.index.array + " " + values)
