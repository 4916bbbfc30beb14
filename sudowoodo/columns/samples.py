"""What is kept of a table: one row per column, with a sample of its values."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from sudowoodo.columns.settings import check_count
from sudowoodo.errors import InputError, some_of

SAMPLE_SIZE = 32
LONGEST_VALUE = 200

_NUMBERED = re.compile(r"(\D*)\d+")
_PLACEHOLDER = re.compile(r"(?i)[\W_]*(unnamed|column|col|field|var|[a-z])?[\W\d_]*")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def sample_columns(tables: Iterable[tuple[str, pd.DataFrame]]) -> pd.DataFrame:
    """One row for each column of these named tables of text, indexed by the column's id, `table:column`.

    `header` is the header as plain words, or blank where it says nothing. `filled` and `distinct` count cells that
    are not blank, and `values` is a sample of them.
    """
    rows: list[tuple] = []
    for name, table in tables:
        check_count(len(rows) + table.shape[1])
        for (column, cells), header in zip(table.items(), header_words(list(table.columns)), strict=True):
            rows.append((name, column, header, len(table), *_sample(cells)))
    columns = pd.DataFrame(rows, columns=["table", "column", "header", "rows", "filled", "distinct", "values"])
    columns.index = pd.Index([f"{table}:{column}".strip() for table, column, *_ in rows], dtype="str", name="id")
    if columns.index.has_duplicates:
        repeated = columns.index[columns.index.duplicated()].unique()
        raise InputError(f"Two columns would share the id {some_of(repeated)}. Rename one of their tables.")
    return columns


def header_words(headers: Sequence[str]) -> list[str]:
    """One table's headers as plain words. Those that only count the columns become blank.

    >>> header_words(["birthDate", "ZIP_code", "Unnamed: 2"]), header_words(["attr1", "attr2"])
    (['birth date', 'zip code', ''], ['', ''])
    """
    stems = {match[1] if (match := _NUMBERED.fullmatch(header)) else None for header in headers}
    if len(stems) == 1 and None not in stems:
        return [""] * len(headers)
    return ["" if _PLACEHOLDER.fullmatch(text) else _WORD_BREAK.sub(" ", text).strip().lower() for text in headers]


def distinct_values(columns: pd.DataFrame) -> list[list[str]]:
    """Each column's sampled values, once each."""
    return [list(dict.fromkeys(values)) for values in columns["values"]]


def halves(samples: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Two disjoint views of each sample: all the first halves, then all the second. A lone value serves as both.

    >>> halves([["a", "b", "c"], ["x"]])
    [['a', 'c'], ['x'], ['b'], ['x']]
    """
    return [values[half::2] if len(values) > 1 else values for half in (0, 1) for values in samples]


def _sample(cells: pd.Series) -> tuple[int, int, list[str]]:
    """Evenly spaced in the order of their hashes, so common values stay common and the rows' order does not matter."""
    filled = np.array([text for cell in cells.tolist() if (text := cell.strip())], object)
    hashes = pd.util.hash_array(filled)
    size = min(SAMPLE_SIZE, len(filled))
    chosen = np.argsort(hashes)[(2 * np.arange(size) + 1) * len(filled) // max(1, 2 * size)]
    return len(filled), len(np.unique(hashes)), [value[:LONGEST_VALUE] for value in filled[chosen]]
