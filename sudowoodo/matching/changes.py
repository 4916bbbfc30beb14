"""What differs from an earlier result: the clusters of one table, or the links between two."""

from functools import cached_property

import numpy as np
import pandas as pd

from sudowoodo.matching.exports import DECIMALS, item_clusters, with_first, with_records
from sudowoodo.matching.numbering import NO_NUMBER, Numbering, Standing
from sudowoodo.pairing.pairs import NO_PAIRS, locate
lazy from sudowoodo.matching.matcher import Matcher

# A cluster goes by the first of these that is true of it.
CLUSTER_CHANGES = ("merged and split", "merged", "split", "new", "grown", "corrected")
LINK_CHANGES = ("new", "lost", "corrected")


def standing_of(matcher: Matcher) -> Standing:
    numbers = item_clusters(matcher)
    links = matcher.scores.pairs[matcher.decisions()] if matcher.linking else NO_PAIRS
    return Standing(Numbering(numbers, max(matcher.numbering.highest, int(numbers.max()))), links)


class Changes:
    """From the standing `before`, in the matcher's items, to its result now."""

    def __init__(self, matcher: Matcher, before: Standing) -> None:
        self._matcher, self._before = matcher, before
        self._corrected = np.bincount(before.corrected, minlength=len(matcher.ids)) > 0
        self._new = before.numbering.earlier == NO_NUMBER

    def table(self, most: int | None = None) -> pd.DataFrame:
        """Every row of each cluster that changed or, for two tables, each link that did. With their cells."""
        matcher, listed = self._matcher, self._listed[:most]
        if matcher.linking:
            named = matcher.ids.name(listed[["first", "second"]].to_numpy())
            return with_records(matcher, named.assign(change=listed.change, probability=listed.probability))
        items = listed.item.to_numpy()
        rows = matcher.describe(matcher.left_ids[items]).reset_index(drop=True)
        ours = {
            "id": matcher.left_ids[items],
            "cluster": listed.cluster,
            "change": listed.change,
            "earlier_cluster": listed.earlier.astype("Int64").mask(self._new[items]),
            "row": np.select([self._new[items], self._corrected[items]], ["new", "corrected"], ""),
        }
        for name, values in reversed(ours.items()):
            rows = with_first(rows, name, values)
        return rows

    def __len__(self) -> int:
        return len(self._listed)

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many clusters, or links, changed in each way that any did."""
        linking, listed = self._matcher.linking, self._listed
        found = (listed if linking else listed.drop_duplicates("cluster")).change.value_counts()
        return {name: int(found[name]) for name in (LINK_CHANGES if linking else CLUSTER_CHANGES) if name in found}

    @property
    def summary(self) -> str:
        told = ", ".join(f"{count:,} {change}" for change, count in self.counts.items())
        return f"{'Links' if self._matcher.linking else 'Clusters'}: {told or 'no change'}"

    @cached_property
    def touched(self) -> np.ndarray:
        """True for each item that `table` shows."""
        items = self._listed[["first", "second"] if self._matcher.linking else ["item"]].to_numpy().ravel()
        return np.bincount(items, minlength=len(self._new)) > 0

    @cached_property
    def _listed(self) -> pd.DataFrame:
        listed, names = (self._links(), LINK_CHANGES) if self._matcher.linking else (self._rows(), CLUSTER_CHANGES)
        listed = listed.sort_values(list(listed.columns[:3]), ignore_index=True)
        return listed.assign(change=pd.array(names, dtype=str)[listed.change.to_numpy()])

    def _rows(self) -> pd.DataFrame:
        now, earlier, old = item_clusters(self._matcher), self._before.numbering.earlier, ~self._new

        def shared(marked: np.ndarray) -> np.ndarray:
            return (np.bincount(now, marked) > 0)[now]

        merged, split = shared(_mixed(now, earlier, old)), shared(_mixed(earlier, now, old))
        tests = [merged & split, merged, split, ~shared(old), shared(self._new), shared(self._corrected)]
        change = np.select(tests, range(len(tests)), -1)
        items = np.flatnonzero(change >= 0)
        return pd.DataFrame({"change": change[items], "cluster": now[items], "item": items, "earlier": earlier[items]})

    def _links(self) -> pd.DataFrame:
        scores, earlier = self._matcher.scores, self._before.links
        now = scores.pairs[self._matcher.decisions()]
        kept = locate(now, earlier) >= 0
        parts = [now[~kept], earlier[locate(earlier, now) < 0], now[kept & self._corrected[now].any(axis=1)]]
        pairs, change = np.concatenate(parts), np.repeat(range(len(parts)), list(map(len, parts)))
        # A lost link of a corrected row may be no candidate any more.
        probability = np.append(scores.probability, 0)[locate(pairs, scores.pairs)].round(DECIMALS)
        return pd.DataFrame({"change": change, "first": pairs[:, 0], "second": pairs[:, 1], "probability": probability})


def _mixed(groups: np.ndarray, values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """True for those `among` the items whose group holds more than one value among them."""
    any_one = np.zeros(groups.max() + 1, np.int64)
    any_one[groups[among]] = values[among]
    return among & (np.bincount(groups, among & (values != any_one[groups])) > 0)[groups]
