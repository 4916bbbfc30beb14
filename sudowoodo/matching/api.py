"""Matching in one line."""

from typing import Any

import pandas as pd

from sudowoodo.matching.matcher import Matcher


def link(left: pd.DataFrame, right: pd.DataFrame, labels: pd.DataFrame | None = None, **settings: Any) -> pd.DataFrame:
    """The rows of `left` and `right` that are the same thing: `left_id`, `right_id`, `probability` and `tie`.

    Takes the settings of `Matcher`. Ids are text: row numbers from 1, unless `id_column` names a column.
    """
    return _taught(Matcher(left, right, **settings), labels).matches()


def dedupe(table: pd.DataFrame, labels: pd.DataFrame | None = None, **settings: Any) -> pd.DataFrame:
    """Every row's `id` and `cluster`, in the table's order. Rows that are the same thing share a cluster.

    Takes the settings of `Matcher`.
    """
    return _taught(Matcher(table, **settings), labels).clusters()


def _taught(matcher: Matcher, labels: pd.DataFrame | None) -> Matcher:
    return matcher if labels is None else matcher.teach(labels)
