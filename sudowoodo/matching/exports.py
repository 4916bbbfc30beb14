"""The result as tables to take away. Cells keep the exact text that they came with."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError, some_of
from sudowoodo.matching.merging import RULES, choose, stacked
from sudowoodo.pairing.clusters import components
lazy from sudowoodo.matching.matcher import Matcher

DECIMALS = 4


def result(matcher: Matcher) -> pd.DataFrame:
    """What the commands write: `pairs` for two tables, and each row's `id` and `cluster` for one."""
    return pairs(matcher) if matcher.linking else matcher.clusters()


def summary(matcher: Matcher) -> str:
    if matcher.linking:
        return f"{matcher.decisions().sum():,} matches, {matcher.relation or matcher.inferred_relation}"
    return f"{len(matcher.ids):,} rows in {cluster_count(matcher):,} clusters"


def pairs(matcher: Matcher) -> pd.DataFrame:
    """`left_id`, `right_id`, `probability` and `tie` of each match."""
    return matcher.matches().astype({"probability": float, "tie": int}).round(DECIMALS)


def joined(matcher: Matcher, most: int | None = None) -> pd.DataFrame:
    """Each match, or the first `most`, with every column of both its records."""
    return with_records(matcher, pairs(matcher)[:most])


def with_records(matcher: Matcher, pairs: pd.DataFrame) -> pd.DataFrame:
    records = [
        matcher.describe(pairs[f"{side}_id"], side).set_axis(pairs.index).add_prefix(f"{side}: ")
        for side in ("left", "right")
    ]
    return pd.concat([pairs, *records], axis=1)


def unmatched(matcher: Matcher, side: str = "left") -> pd.DataFrame:
    """The rows of one table that match nothing."""
    clusters = item_clusters(matcher)
    return _table(matcher, side)[_on_side(matcher, np.bincount(clusters)[clusters] == 1, side)]


def with_clusters(matcher: Matcher, side: str = "left") -> pd.DataFrame:
    """One table as it came, after a first column `cluster`. Rows of either table that match share its number."""
    return with_first(_table(matcher, side), "cluster", _on_side(matcher, item_clusters(matcher), side))


def merged(
    matcher: Matcher, rules: Mapping[str, str] | Iterable[tuple[str, str]] = (), most: int | None = None
) -> pd.DataFrame:
    """One record per cluster, or for the first `most`, with the ids of the rows that it stands for.

    `rules` gives, for any of `merged_columns`, one of `RULES`; the default is the most common value. A blank is chosen
    only where there is nothing else, and a tie goes to the earlier row, the left table first.
    """
    rules, clusters = dict(rules), item_clusters(matcher)
    numbers = np.flatnonzero(np.bincount(clusters))[:most]
    chosen = clusters <= numbers[-1]
    ids = {side: matcher.ids.of_side(side)[_on_side(matcher, chosen, side)] for side in ("left", "right")}
    rows = stacked(matcher, *ids.values())
    if unknown := [*(set(rules) - set(rows)), *(set(rules.values()) - set(RULES))]:
        raise InputError(f"cannot merge by {some_of(unknown)}: rules are {some_of(RULES, len(RULES))}, by column")
    values = {name: choose(rows[name], clusters[chosen], rules.get(name, RULES[0])) for name in rows}
    records = pd.DataFrame(values, numbers)
    for side in ("right", "left") if matcher.linking else ("left",):
        of_side = _on_side(matcher, clusters, side)[_on_side(matcher, chosen, side)]
        listed = choose(pd.Series(ids[side]), of_side, "all")
        records = with_first(records, f"{side}_ids" if matcher.linking else "ids", listed)
    return with_first(records.fillna("").astype(str), "cluster", numbers).reset_index(drop=True)


def merged_columns(matcher: Matcher) -> list[str]:
    return list(stacked(matcher, matcher.left_ids[:1], matcher.right_ids[:1]))


def preview(
    matcher: Matcher, make: Callable[..., pd.DataFrame], arguments: tuple, rows: int
) -> tuple[pd.DataFrame, int]:
    """The first rows of one of these tables and how many it has, without making all of a slow one."""
    if make in (merged, joined):
        count = cluster_count(matcher) if make is merged else int(matcher.decisions().sum())
        return make(matcher, *arguments, most=rows), count
    table = make(matcher, *arguments)
    return table.iloc[np.arange(min(rows, len(table)))], len(table)  # A slice would keep the whole in memory.


def item_clusters(matcher: Matcher) -> np.ndarray:
    """The cluster number of each left row and then of each right one."""
    if not matcher.linking:
        return matcher.clusters().cluster.to_numpy()
    return matcher.numbering.of(components(len(matcher.ids), matcher.scores.pairs[matcher.decisions()]))


def cluster_count(matcher: Matcher) -> int:
    return int(np.count_nonzero(np.bincount(item_clusters(matcher))))


def _table(matcher: Matcher, side: str) -> pd.DataFrame:
    return matcher.right if side == "right" and matcher.right is not None else matcher.left


def _on_side(matcher: Matcher, per_item: np.ndarray, side: str) -> np.ndarray:
    first = matcher.ids.first_item(side)
    return per_item[first : first + len(matcher.ids.of_side(side))]


def with_first(table: pd.DataFrame, name: str, values: object) -> pd.DataFrame:
    """A column of the user's own never gives way to one of ours."""
    while name in table:
        name = f"sudowoodo_{name}"
    return table.assign(**{name: values})[[name, *table]]
