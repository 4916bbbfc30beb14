"""Find the rows of a table in a corrected copy of it, so that what people said about them stays with them."""

import pandas as pd
from rapidfuzz import fuzz, process, utils

from sudowoodo.matching.inputs import InputTable

# A row under the same id that shares less of its text than this (of 100) is taken for another record.
LEAST_RESEMBLANCE = 70


def follow_table(old: pd.DataFrame, old_id_column: str | None, new: InputTable) -> pd.Series:
    """As `follow_rows`, by id if both tables take it from the same column. `old` is indexed by id."""
    rows = new.cells.set_axis(new.ids)
    if old_id_column and old_id_column == new.id_column:
        return follow_rows(old.drop(columns=old_id_column), rows.drop(columns=old_id_column), by_id=True)
    return follow_rows(old, rows, by_id=False)


def follow_rows(old: pd.DataFrame, new: pd.DataFrame, *, by_id: bool) -> pd.Series:
    """Map the ids of `old` rows to the ids of the same records in `new`. Rows that cannot be told are left out.

    Both tables are indexed by id. A row is found by its content, and with `by_id` a corrected row is found by its id,
    unless the unchanged rows show that the ids were dealt out anew.

    >>> old = pd.DataFrame({"name": ["Ada Byron", "Alan Turing", "Kurt Godel"]}, index=["1", "2", "3"])
    >>> new = pd.DataFrame({"name": ["Kurt Gödel", "Ada Byron"]}, index=["1", "2"])
    >>> follow_rows(old, new, by_id=False).to_dict()
    {'1': '2'}
    """
    shared = [column for column in old.columns if column in new.columns]
    comparable = 2 * len(shared) >= len(old.columns) and bool(shared)
    if not by_id:
        return _by_content(old, new, shared) if comparable else pd.Series(dtype=str)
    same_id = old.index.intersection(new.index)
    if not comparable:
        return _resembling(old.loc[same_id], new.loc[same_id])
    unchanged = same_id[(old.loc[same_id, shared] == new.loc[same_id, shared]).all(axis=1)]
    moved = _by_content(old.drop(unchanged), new.drop(unchanged), shared)
    found = [unchanged.to_series(), moved]
    if len(moved) <= len(unchanged):
        corrected = same_id.difference(unchanged).difference(moved.index).difference(pd.Index(moved))
        found.append(_resembling(old.loc[corrected, shared], new.loc[corrected, shared]))
    return pd.concat(found)


def _by_content(old: pd.DataFrame, new: pd.DataFrame, shared: list[str]) -> pd.Series:
    both = _content_keys(old, shared).merge(_content_keys(new, shared), on=["content", "copy"])
    return pd.Series(both.id_y.to_numpy(), index=both.id_x.to_numpy(), dtype=str)


def _content_keys(table: pd.DataFrame, shared: list[str]) -> pd.DataFrame:
    """Identical rows are interchangeable, so the nth copy follows the nth. Rows that differ only elsewhere are not."""
    content, whole = (pd.util.hash_pandas_object(part, index=False).to_numpy() for part in (table[shared], table))
    keys = pd.DataFrame({"id": table.index, "content": content, "whole": whole})
    groups = keys.groupby("content")
    return keys.assign(copy=groups.cumcount())[groups.whole.transform("nunique") == 1]


def _resembling(old: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    before, after = ([" ".join(row) for row in table.to_numpy()] for table in (old, new))
    scores = process.cpdist(before, after, scorer=fuzz.token_set_ratio, processor=utils.default_process)
    return old.index[scores.ravel() >= LEAST_RESEMBLANCE].to_series()
