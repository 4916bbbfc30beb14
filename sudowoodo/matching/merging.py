"""Make one record of several: line their columns up, and choose a value for each by a rule."""

import numpy as np
import pandas as pd

from sudowoodo.values.spelling import canonical
lazy from sudowoodo.matching.matcher import Matcher

RULES = ("most common", "longest", "first", "last", "largest", "smallest", "all")
BETWEEN_VALUES = " | "


def stacked(matcher: Matcher, left_ids: pd.Index, right_ids: pd.Index) -> pd.DataFrame:
    """The left rows over the right ones. A right column goes under the left one that it is compared with."""
    left = matcher.describe(left_ids)
    if not matcher.linking:
        return left.reset_index(drop=True)
    right = matcher.describe(right_ids, "right")
    shared = {field.left[0]: list(field.right) for field in matcher.fields if len(field.left) == 1}
    moved = {name: _spaced(right[columns]) for name, columns in shared.items()}
    for name in right.columns.difference([column for columns in shared.values() for column in columns], sort=False):
        moved[f"right: {name}" if name in moved else name] = right[name]
    return pd.concat([left, pd.DataFrame(moved)], ignore_index=True).fillna("")


def _spaced(columns: pd.DataFrame) -> pd.Series:
    first, *others = (column for _, column in columns.items())
    return first.str.cat(others, sep=" ").str.strip() if others else first


def choose(cells: pd.Series, clusters: np.ndarray, rule: str) -> pd.Series:
    """A value for each cluster that has one, indexed by cluster."""
    rows = pd.DataFrame({"cluster": clusters, "value": cells})[cells.str.strip() != ""]
    if rule == "all":
        rows = rows.drop_duplicates()
        return (rows.value + BETWEEN_VALUES).groupby(rows.cluster).sum().astype(str).str.removesuffix(BETWEEN_VALUES)
    best_first = _merit(rows, rule).sort_values(ascending=False, kind="stable").index
    return rows.loc[best_first].drop_duplicates("cluster").set_index("cluster").value


def _merit(rows: pd.DataFrame, rule: str) -> pd.Series:
    match rule:
        case "most common":
            return rows.groupby(["cluster", "value"]).value.transform("size")
        case "longest":
            return rows.value.str.strip().str.len()
        case "first" | "last":
            return rows.index.to_series() * (1 if rule == "last" else -1)
    kind, values = canonical(rows.value)
    if kind == "number":
        values = pd.to_numeric(values, errors="coerce")
    elif kind == "date":
        values = values.where(values.str.match(r"\d{4}-\d\d-\d\d"))
    return values.rank(ascending=rule == "largest")
