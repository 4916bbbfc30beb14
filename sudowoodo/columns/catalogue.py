"""Clusters in words: their names, typical values, headers and tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, count

import numpy as np
import pandas as pd

GIVEN, RECOGNISED, SUGGESTED = "given", "recognised", "suggested"
SEPARATOR = " · "
VALUES_SHOWN = 8
LONGEST_SHOWN = 80
LONGEST_IN_NAME = 24


def describe(columns: pd.DataFrame) -> pd.DataFrame:
    """What a person needs to tell each column's type."""
    return pd.DataFrame(
        {"header": columns.column, "values": [_listed(commonest([values])) for values in columns["values"]]},
        columns.index,
        dtype=str,
    )


def tables_of(columns: pd.DataFrame) -> pd.DataFrame:
    """One row for each table: its size and its headers."""
    tables = columns.groupby("table", sort=False)
    return tables.agg(
        rows=("rows", "first"), columns=("column", "size"), headers=("column", SEPARATOR.join)
    ).reset_index()


def commonest(lists: Iterable[Iterable[str]]) -> list[str]:
    """The distinct texts in these lists, the most frequent first."""
    return [text for text, _ in Counter(chain.from_iterable(lists)).most_common()]


def name_clusters(columns: pd.DataFrame, clusters: np.ndarray, names: Mapping[str, str]) -> pd.DataFrame:
    """Each column with its cluster's `name`, which no other cluster has.

    `origin` says whether the user has given the column that name, it is recognised as one of the columns so named,
    or the name is only suggested.
    """
    given = np.array([names.get(id) for id in columns.index.tolist()], object)
    headers, values = columns.header.to_numpy(object), columns["values"].to_numpy()
    titles, origins = np.empty((2, len(columns)), object)
    taken = set(names.values())
    for members in sorted(pd.Series(clusters).groupby(clusters).indices.values(), key=len, reverse=True):
        title = next(filter(None, given[members]), None)
        origins[members] = RECOGNISED if title else SUGGESTED
        titles[members] = title = title or unused(_suggestion(headers[members], values[members]), taken)
        taken.add(title)
    origins[pd.notna(given)] = GIVEN
    return columns[["table", "column"]].assign(cluster=clusters, name=titles.tolist(), origin=origins.tolist())


def unused(name: str, taken: set[str]) -> str:
    """
    >>> unused("city", {"city", "city (2)"})
    'city (3)'
    """
    return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)


def summarise(columns: pd.DataFrame, clusters: pd.DataFrame) -> pd.DataFrame:
    """One row for each cluster of `name_clusters`: the largest first."""
    headers, tables, values = (columns[name].to_numpy(object) for name in ("column", "table", "values"))
    names, origins = clusters.name.to_numpy(object), clusters.origin.to_numpy(object)
    rows = [
        {
            "cluster": cluster,
            "name": names[members[0]],
            "named": origins[members[0]] != SUGGESTED,
            "columns": len(members),
            "recognised": int((origins[members] == RECOGNISED).sum()),
            "values": _listed(_typical(values[members])),
            "headers": _listed(commonest([headers[members]])),
            "tables": _listed(commonest([tables[members]])),
        }
        for cluster, members in clusters.groupby("cluster").indices.items()
    ]
    return pd.DataFrame(rows).sort_values("columns", ascending=False, kind="stable", ignore_index=True)


def _typical(samples: np.ndarray) -> list[str]:
    """The values that most columns hold. Ties go to each column in turn, so that no one column fills the list."""
    ranked = [commonest([sample]) for sample in samples]
    turns = range(max(map(len, ranked)))
    return commonest([values[turn] for values in ranked if turn < len(values)] for turn in turns)


def _suggestion(headers: np.ndarray, samples: np.ndarray) -> str:
    if named := commonest([filter(None, headers)]):
        return named[0]
    typical = _typical(samples)
    return f"like {_short(typical[0], LONGEST_IN_NAME)}" if typical else "blank"


def _listed(texts: list[str]) -> str:
    return SEPARATOR.join(_short(text, LONGEST_SHOWN) for text in texts[:VALUES_SHOWN])


def _short(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
