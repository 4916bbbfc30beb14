"""Lists of cells, each named by its `row`, counted from 1, and its `column`."""

import numpy as np
import pandas as pd

CELL = ["row", "column"]
CHANGE = [*CELL, "old", "new", "probability", "reason"]


def places(table: pd.DataFrame, cells: pd.DataFrame) -> np.ndarray:
    """A number for each cell, in reading order."""
    column, names = pd.factorize(cells.column)
    return cells.row.to_numpy(dtype=np.int64) * table.shape[1] + table.columns.get_indexer(names)[column]


def values_at(table: pd.DataFrame, cells: pd.DataFrame) -> pd.Series:
    found = np.empty(len(cells), dtype=object)
    for column, own in cells.groupby("column").indices.items():
        found[own] = table[column].array[cells.row.to_numpy()[own] - 1]
    return pd.Series(found, index=cells.index, dtype=str)


def without(table: pd.DataFrame, cells: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    return cells[~np.isin(places(table, cells), places(table, others))].reset_index(drop=True)


def in_order(table: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """In reading order, and within a cell from the highest `probability` down."""
    return cells.iloc[np.lexsort((-cells.probability, places(table, cells)))].reset_index(drop=True)


def in_whole_rows(table: pd.DataFrame, cells: pd.DataFrame) -> np.ndarray:
    """For each of these distinct cells, whether the rest of its row is listed too."""
    return np.bincount(cells.row)[cells.row] == table.shape[1]


def with_changes(table: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """A copy of a table of text with `new` put in at each cell."""
    repaired = table.copy()
    for column, own in changes.groupby("column"):
        repaired.iloc[own.row.to_numpy() - 1, table.columns.get_loc(column)] = own.new.to_numpy()
    return repaired


def row_keys(table: pd.DataFrame) -> pd.Index:
    """A name for each row that follows its content, wherever the row and its columns stand."""
    content = pd.util.hash_pandas_object(table[sorted(table)], index=False)
    return pd.Index(content.astype(str) + "/" + content.groupby(content).cumcount().astype(str))
