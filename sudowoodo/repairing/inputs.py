"""Check a caller's table, examples and labels."""

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError, some_of
from sudowoodo.repairing.cells import CELL, values_at
from sudowoodo.repairing.shapes import quoted
from sudowoodo.tables.grid import HEAD_ROWS
from sudowoodo.tables.layout import ends_with_total, is_decoration
from sudowoodo.tables.text import as_text
from sudowoodo.values.spelling import canonical

ROW = "_row"
RESPELT_SHARE = 0.8
MOST_COLUMNS = 200  # every pair of columns is tested for a dependency
MOST_CELLS = 5_000_000


def checked_table(table: pd.DataFrame) -> pd.DataFrame:
    cells = as_text(table).reset_index(drop=True)
    if cells.empty:
        raise InputError("the table has no rows to repair")
    if cells.shape[1] > MOST_COLUMNS:
        raise InputError(
            f"the table has {cells.shape[1]:,} columns, and repair takes {MOST_COLUMNS}: drop or split some"
        )
    if cells.size > MOST_CELLS:
        raise InputError(f"the table has {cells.size:,} cells, and repair takes {MOST_CELLS:,}: split it by rows")
    return cells


def non_records(table: pd.DataFrame) -> np.ndarray:
    """The rows, from 0, that are blank or give units or totals. They are handed back as they came."""
    found = np.ones(len(table), dtype=bool)
    for _, cells in table.items():
        found &= (cells.str.strip() == "").to_numpy()
    head = list(enumerate(table.head(HEAD_ROWS).to_numpy().tolist()))
    found[0] |= is_decoration(head[0][1], head[1:])
    found[-1] |= ends_with_total(table)
    return np.flatnonzero(found)


def no_labels() -> pd.DataFrame:
    return pd.DataFrame({"row": pd.Series(dtype=int), "column": pd.Series(dtype=str), "value": pd.Series(dtype=str)})


def example_labels(table: pd.DataFrame, examples: pd.DataFrame) -> pd.DataFrame:
    """Rows as they should be, as one label for each of their cells. Messages name a line by its index."""
    examples = as_text(examples)
    spellings = {name.casefold(): name for name in [*table, ROW] if name not in examples}
    examples.columns = [name if name in table else spellings.pop(name.casefold(), name) for name in examples]
    if ROW in table:
        raise InputError(f"the table has a column named {ROW!r}, which examples need for their row numbers: rename it")
    if ROW not in examples:
        raise InputError(f"the examples need a column {ROW!r} with each row's number in the table, counted from 1")
    if missing := [name for name in table if name not in examples]:
        raise InputError(f"the examples lack the table's columns {some_of(missing)}")
    examples = examples[[ROW, *table]]
    examples = examples[(examples != "").any(axis=1)]
    rows = _row_numbers(examples[ROW], len(table), "the examples")
    examples = examples[table.columns].assign(**{ROW: rows}).drop_duplicates()
    if twice := examples[ROW][examples[ROW].duplicated()].unique().tolist():
        raise InputError(f"the examples correct one row in two ways: {ROW} {some_of(twice)}")
    _refuse_misplaced(table, examples)
    cells = examples[table.columns].to_numpy(dtype=object)
    row, column = np.repeat(examples[ROW].to_numpy(), table.shape[1]), np.tile(table.columns, len(examples))
    return pd.DataFrame({"row": row, "column": column, "value": cells.ravel()}).astype(no_labels().dtypes)


def change_labels(table: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """A label for each approved change. Its `old` value shows that it was meant for this table."""
    changes = as_text(changes)
    if missing := [name for name in [*CELL, "old", "new"] if name not in changes]:
        raise InputError(f"the changes lack the columns {some_of(missing)}")
    changes = _checked_cells(table, changes[(changes != "").any(axis=1)], "the changes")
    if len(strays := changes[changes.old != values_at(table, changes)]):
        row, column, old = strays[[*CELL, "old"]].iloc[0]
        raise InputError(
            f"the changes are for another table, or a spreadsheet respelt them: they say that row {row:,} "
            f"has {quoted(old)} in {column!r}, and it has {quoted(table[column].iloc[row - 1])}"
        )
    return changes.assign(value=changes.new)[no_labels().columns]


def respelt_columns(table: pd.DataFrame, labels: pd.DataFrame) -> list[str]:
    """The columns of dates or numbers that most labels only write otherwise, as a spreadsheet does by itself."""
    found = []
    for name, own in labels.groupby("column"):
        old, new = values_at(table, own).to_numpy(), own.value.to_numpy()
        if (old != new).sum() > max(2, RESPELT_SHARE * len(own)):
            before, after = (canonical(pd.Series(values, name=name, dtype=str))[1] for values in (old, new))
            if (before.str.lstrip("0") == after.str.lstrip("0")).mean() > RESPELT_SHARE:
                found.append(str(name))
    return found


def checked_labels(table: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """The labels in the order of their cells. Of two for one cell, the later stands."""
    labels = as_text(labels)
    if missing := [name for name in no_labels() if name not in labels]:
        raise InputError(f"the labels lack the columns {some_of(missing)}")
    labels = _checked_cells(table, labels, "the labels")[no_labels().columns]
    return labels.drop_duplicates(CELL, keep="last").sort_values(CELL, ignore_index=True)


def _checked_cells(table: pd.DataFrame, cells: pd.DataFrame, source: str) -> pd.DataFrame:
    if unknown := cells.column[~cells.column.isin(table.columns)].unique().tolist():
        raise InputError(f"{source} name columns that the table has not: {some_of(unknown)}")
    return cells.assign(row=_row_numbers(cells.row, len(table), source))


def _row_numbers(texts: pd.Series, count: int, source: str) -> np.ndarray:
    numbers = pd.to_numeric(texts, errors="coerce")
    bad = ~(numbers.between(1, count) & (numbers % 1 == 0))
    if bad.any():
        raise InputError(
            f"{source} name rows {some_of(texts[bad])} (lines {some_of(texts.index[bad].tolist())}), "
            f"but the table's rows are numbered 1 to {count:,}"
        )
    return numbers.to_numpy(dtype=np.int64)


def _refuse_misplaced(table: pd.DataFrame, examples: pd.DataFrame) -> None:
    """Numbers taken from a spreadsheet's margin, or from a DataFrame's index, are one off, and would teach nonsense."""
    rows, right = examples[ROW].to_numpy() - 1, examples[table.columns].to_numpy(dtype=object)
    shared = {
        shift: (table.iloc[(rows + shift) % len(table)].to_numpy(dtype=object) == right).sum(axis=1)
        for shift in (0, -1, 1)
    }
    for shift, side in ((-1, "before"), (1, "after")):
        if (shared[shift] > shared[0]).sum() > max(1, 0.6 * len(rows)) and (shared[shift] >= shared[0]).all():
            raise InputError(
                f"the examples resemble the rows {side} those that {ROW} names: "
                "count the table's rows from 1, without the header"
            )
