"""What a person needs to check a result: the least certain first, and the labels that a correction stands for."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
lazy import networkx as nx

from sudowoodo.matching.exports import item_clusters
from sudowoodo.pairing.ids import PAIR
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.links import RELATIONS
from sudowoodo.pairing.pairs import distinct, keys, locate
lazy from sudowoodo.matching.matcher import Matcher

Pair = tuple[str, str]


class Clusters:
    """The clusters of one table. A cluster's weakest link is the least likely pair that it needs to hang together."""

    def __init__(self, matcher: Matcher) -> None:
        scores = matcher.scores
        self._ids, self.of = matcher.ids, pd.Series(item_clusters(matcher), matcher.left_ids)
        ends = self.of.to_numpy()[scores.pairs]
        inside = ends[:, 0] == ends[:, 1]
        self._pairs, self._probability = scores.pairs[inside], scores.probability[inside]
        self._cluster, self._apart = ends[inside, 0], scores.labels.apart

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The clusters of several records, least certain first: `size`, and the weakest link and its `probability`."""
        tree = self._tree(np.arange(len(self._pairs)))
        tree = tree[np.argsort(self._probability[tree], kind="stable")]
        weakest = tree[~pd.Series(self._cluster[tree]).duplicated().to_numpy()]
        clusters = self._cluster[weakest]
        links = self._ids.name(self._pairs[weakest]).assign(probability=self._probability[weakest])
        return links.assign(size=np.bincount(self.of)[clusters]).set_axis(pd.Index(clusters, name="cluster"))

    def members(self, cluster: int) -> list[str]:
        return self.of.index[self.of == cluster].tolist()

    def holding(self, items: np.ndarray) -> np.ndarray:
        """By cluster number, whether it has any of the items that this mask marks."""
        return np.bincount(self.of, items) > 0

    def graph(self, cluster: int) -> nx.Graph:
        """Members by id, joined by their candidate pairs, each with its `probability`."""
        inside = self._cluster == cluster
        links = self._ids.name(self._pairs[inside]).assign(probability=self._probability[inside])
        graph = nx.from_pandas_edgelist(links, *PAIR, "probability")
        graph.add_nodes_from(self.members(cluster))
        return graph

    def ejection(self, member: str) -> list[Pair]:
        """The pairs to label "no" so that a record leaves its cluster."""
        return [(member, other) for other in self.graph(self.of[member])[member]]

    def merger(self, one: str, other: str) -> list[Pair]:
        """The pairs to label "yes" so that the clusters of two records become one, and stay whole.

        Among them are the pairs of those clusters that were labelled "no", which would otherwise stand in the way.
        """
        both = self.of[[one, other]]
        tree = self._pairs[self._tree(np.flatnonzero(np.isin(self._cluster, both)))]
        against = self._apart[np.isin(self.of.to_numpy()[self._apart], both).all(axis=1)]
        bridge = self.of.index.get_indexer([one, other])
        named = self._ids.name(distinct(np.concatenate([tree, against, [bridge]])))
        return list(named.itertuples(index=False, name=None))

    def _tree(self, places: np.ndarray) -> np.ndarray:
        """The likeliest of these pairs that keep their clusters connected."""
        # SciPy takes a weight of 0 for no edge.
        weights = (2 - self._probability[places], tuple(self._pairs[places].T))
        tree = minimum_spanning_tree(sparse.coo_array(weights, shape=(len(self.of),) * 2)).tocoo()
        return places[locate(np.sort(np.column_stack(tree.coords), axis=1), self._pairs[places])]


def least_certain_first(matcher: Matcher) -> pd.DataFrame:
    """`matches()`, with ties before all others, and each one's items as `first` and `second`."""
    first, second = distinct(matcher.scores.pairs[matcher.decisions()]).T
    matches = matcher.matches().assign(first=first, second=second)
    return matches.iloc[np.argsort(matches.probability - 2.0 * matches.tie, kind="stable")].reset_index(drop=True)


def among(matcher: Matcher, matches: pd.DataFrame, pairs: pd.DataFrame) -> np.ndarray:
    """Which rows of `least_certain_first` are among these few pairs of ids."""
    return locate(matches[["first", "second"]].to_numpy(), distinct(matcher.ids.read_pairs(pairs))) >= 0


def verdict(matcher: Matcher, decisions: np.ndarray, left_id: str, right_id: str) -> tuple[bool, str]:
    """Whether any two records match, and why, in a sentence. `decisions` are the matcher's."""
    scores = matcher.scores
    pair = np.sort(matcher.ids.read_pairs(pd.DataFrame([(left_id, right_id)], columns=PAIR)), axis=1)
    place = next(iter(np.flatnonzero(keys(scores.pairs) == keys(pair))), -1)
    labelled = scores.labels.verdicts(pair)[0]
    if labelled != UNKNOWN:
        direct = locate(pair, scores.labels.pairs)[0] >= 0
        match = bool(labelled) if place < 0 else bool(decisions[place])
        if match == labelled:
            return match, "This pair was labelled so." if direct else "That follows from labels on other pairs."
    if place < 0:
        if not matcher.linking and len(set(item_clusters(matcher)[pair[0]])) == 1:
            return True, "They were not compared with each other, but they match the same other records."
        return False, "They were never compared, because each looks more like other records."
    match, probability = bool(decisions[place]), scores.probability[place]
    rated = f"The model rates them {probability:.0%} likely to be the same"
    if match == (probability >= matcher.threshold):
        return match, f"{rated}, and a match needs {matcher.threshold:.0%}."
    if match:
        return True, f"{rated}, but they match the same other records."
    if matcher.linking and any(RELATIONS[matcher.relation or matcher.inferred_relation]):
        return False, f"{rated}, but one of them has a better partner and may have only one."
    return False, f"{rated}, but the rest of their clusters do not fit together."
