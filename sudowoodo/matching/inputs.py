"""A table as the user gave it: text cells, an id for each row, and the columns worth comparing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.encoding.cells import placed
from sudowoodo.errors import InputError, some_of
from sudowoodo.tables.text import as_text, cell_text
from sudowoodo.values.identifiers import find_id_columns, is_shared_key

MOST_ROWS = 2_000_000
# With fewer rows, a column of real values could group the rows as another does by chance.
FEWEST_ROWS_TO_TELL = 20
NEW_ROWS = "the new table"


@dataclass(frozen=True)
class InputTable:
    cells: pd.DataFrame
    ids: pd.Index
    id_column: str | None
    title: str

    @classmethod
    def check(cls, frame: pd.DataFrame, id_column: str | None, title: str) -> InputTable:
        """Without an id column, the ids are row numbers from 1."""
        cells = as_text(frame).reset_index(drop=True)
        if len(cells) > MOST_ROWS:
            raise InputError(f"{title} has {len(cells):,} rows; the limit for matching is {MOST_ROWS:,}")
        if not len(cells):
            raise InputError(f"{title} has no rows")
        if id_column is None:
            return cls(cells, pd.RangeIndex(1, len(cells) + 1).astype(str), None, title)
        id_column = find_column(cells, id_column, title)
        ids = cells[id_column].str.strip()
        if (ids == "").any():
            raise InputError(f"{title} has no {id_column!r} in row {some_of((ids.index[ids == ''] + 1).tolist())}")
        if not ids.is_unique:
            raise InputError(f"{title} repeats the {id_column!r} {some_of(ids[ids.duplicated()].unique())}")
        return cls(cells, pd.Index(ids).rename(None), id_column, title)

    def like(self, frame: pd.DataFrame, needed: Collection[str]) -> InputTable:
        """Another table under these headers. It must have the id and the `needed` columns, in any letter case."""
        cells, names = as_text(frame), [*filter(None, [self.id_column]), *needed]
        cells = cells.rename(columns={find_column(cells, name, NEW_ROWS): name for name in names})
        return InputTable.check(
            cells.assign(**{name: "" for name in self.cells if name not in cells}), self.id_column, NEW_ROWS
        )

    def cells_of(self, record: Mapping[str, object]) -> dict[str, str]:
        """A record as a row of this table. Columns that it lacks are blank."""
        given = {find_column(self.cells, name, self.title): cell_text(value) for name, value in record.items()}
        return dict.fromkeys(self.cells.columns.tolist(), "") | given

    def with_rows(self, frame: pd.DataFrame, needed: Collection[str]) -> tuple[InputTable, pd.DataFrame, np.ndarray]:
        """The table with more rows, those rows under its headers, and their places. A known id replaces its row."""
        new = self.like(frame, needed)
        rows = self.ids.get_indexer(new.ids) if self.id_column else np.full(len(new.ids), -1)
        rows[rows < 0] = len(self.cells) + np.arange((rows < 0).sum())
        cells = pd.concat([self.cells, new.cells], ignore_index=True).fillna("")
        if (rows < len(self.cells)).any():
            cells = cells.take(placed(np.arange(len(self.cells)), len(self.cells) + np.arange(len(rows)), rows))
        return InputTable.check(cells, self.id_column, self.title), new.cells, rows

    def select_columns(self, ignore: Collection[str], required: Collection[str] = ()) -> pd.DataFrame:
        """The `required` columns if there are any, or else all but the id and those to `ignore`."""
        names = [name for name in self.cells if name != self.id_column and name not in ignore]
        if not names:
            raise InputError(f"{self.title} has no column to compare, besides its id and those ignored")
        if missing := [name for name in required if name not in names]:
            raise InputError(f"{self.title} has no column {some_of(missing)} to compare; it has {some_of(names, 12)}")
        return self.cells[sorted(required or names)]


def drop_uninformative_columns(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Without ids, unless both tables have the same ones, and without columns that are constant or redundant."""
    ids, informative = [[table[name] for name in find_id_columns(table)] for table in tables], []
    for table, own, others in zip(tables, ids, ids[::-1] if len(tables) == 2 else [[]], strict=True):
        described = table.drop(columns=[column.name for column in own if not is_shared_key(column, others)])
        described = described.drop(columns=[name for name in described if _is_constant(name, tables)])
        informative.append(table[_select_nonredundant_columns(described) or list(table)])
    return informative


def _is_constant(name: str, tables: Sequence[pd.DataFrame]) -> bool:
    """Whether every row of the tables has the same value under this header. A blank column may be filled later."""
    if sum(map(len, tables)) < FEWEST_ROWS_TO_TELL or not all(name in table for table in tables):
        return False
    value = tables[0][name].iloc[0]
    return value != "" and all((table[name] == value).all() for table in tables)


def find_column(cells: pd.DataFrame, name: str, title: str) -> str:
    """The header that is `name`, in any letter case."""
    found = [name] if name in cells else [header for header in cells if header.casefold() == str(name).casefold()]
    if len(found) != 1:
        raise InputError(f"{title} has no column {name!r}; it has {some_of(cells.columns, most=12)}")
    return found[0]


def _select_nonredundant_columns(cells: pd.DataFrame) -> list[str]:
    """Of columns that sort the rows into the same groups (a town, its code, its latitude), just the first.

    Agreement on all of them is one piece of evidence, not several.
    """
    distinct_rows = len(cells.drop_duplicates())
    groupings: dict[bytes | str, str] = {}
    for name in cells:
        groups, values = pd.factorize(cells[name])
        repeats = distinct_rows >= max(FEWEST_ROWS_TO_TELL, 2 * len(values))
        groupings.setdefault(groups.tobytes() if repeats else name, name)
    return list(groupings.values())
