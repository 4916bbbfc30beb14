"""Sort the rows of a later file: those that a table has already, those that correct it and those that are new."""

from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process, utils

from sudowoodo.errors import InputError, some_of
from sudowoodo.matching.headers import Fitted
from sudowoodo.matching.inputs import InputTable

# What a row is whose id the table has, but whose cells differ.
CORRECTED, NEW = "corrected", "new"
# Of 100. Between these two, a row corrects its namesake if it is more like it than like nearly all of some others.
NEVER_THE_SAME, SURELY_THE_SAME = 40, 90
OTHERS, NEARLY_ALL = 60, 0.95


class ReusedIdsError(InputError):
    """Only the user can tell whether these rows are corrections."""


@dataclass(frozen=True)
class Arrival:
    """The rows that are `new`, and those `corrected` with what they `replace`, all in the table's columns."""

    new: pd.DataFrame
    corrected: pd.DataFrame
    replace: pd.DataFrame
    known: int
    notes: list[str]

    @classmethod
    def of(cls, file: Fitted, new: pd.DataFrame, *notes: str) -> Arrival:
        """With no corrections."""
        return cls(new, new[:0], new[:0], len(file.table.ids) - len(new), [*file.notes, *notes])

    @property
    def rows(self) -> pd.DataFrame:
        return pd.concat([self.corrected, self.new])

    @property
    def summary(self) -> str:
        return f"{len(self.new):,} new, {len(self.corrected):,} corrected and {self.known:,} already in the project"


def sort_rows(file: Fitted, table: InputTable, reused_ids: str | None = None) -> Arrival:
    """Unless `reused_ids` says what they are, rows that have the id of quite another record are refused."""
    rows = file.table.cells
    # An ignored column may be the date of the export, which tells nothing of whether a row was there before.
    telling = [name for name in _shared(file) if name not in file.ignored]
    if table.id_column is None:
        return Arrival.of(file, rows[~_repeated(rows[telling], table.cells[telling])])

    places, same = table.ids.get_indexer(file.table.ids), unchanged(file, table)
    differs = (places >= 0) & ~same
    changed, before = rows[differs], table.cells.iloc[places[differs]]
    if reused_ids == NEW and differs.any():
        return _with_free_ids(file, rows[~same & ~_repeated(rows[telling], table.cells[telling])], table)
    if reused_ids is None and (unlike := _unlike(changed[telling], before[telling], table.cells[telling])).any():
        ids = some_of(changed[table.id_column][unlike], most=3)
        raise ReusedIdsError(f"{file.table.title} has other records than the project under the id {ids}")
    changed = changed.assign(**{name: before[name].array for name in file.missing})
    return Arrival(rows[places < 0], changed, before, int(same.sum()), file.notes)


def unchanged(file: Fitted, table: InputTable) -> np.ndarray:
    """Which of the file's rows the table has, under the same id and with the same cells."""
    places = table.ids.get_indexer(file.table.ids)
    same = places >= 0
    for name in _shared(file):
        same &= np.asarray(file.table.cells[name].array == table.cells[name].array.take(places), bool)
    return same


def _shared(file: Fitted) -> list[str]:
    return [name for name in file.table.cells if name not in file.missing and name != file.table.id_column]


def _repeated(given: pd.DataFrame, held: pd.DataFrame) -> np.ndarray:
    """Which rows are the table's own, given again. Each of the table's rows accounts for one copy.

    Unless they are most of the file or of the table, none is: a file of new rows may hold exact duplicates of old ones.
    """
    coded = _texts(given).dictionary_encode()
    codes = coded.indices.to_numpy()
    found = pc.index_in(_texts(held), coded.dictionary).drop_null()
    copies = np.bincount(found, minlength=len(coded.dictionary))
    repeated = pd.Series(codes).groupby(codes).cumcount().to_numpy() < copies[codes]
    return repeated & (2 * repeated.sum() > min(len(given), len(held)))


def _unlike(changed: pd.DataFrame, before: pd.DataFrame, table: pd.DataFrame) -> np.ndarray:
    """Which rows are no correction of the row `before`. How alike unrelated rows look depends on the table."""
    if changed.empty:
        return np.zeros(0, bool)
    others = table.sample(min(OTHERS, len(table)), random_state=0)
    now, then, unrelated = (
        [utils.default_process(text) for text in _texts(rows).to_pylist()] for rows in (changed, before, others)
    )
    own = process.cpdist(now, then, scorer=fuzz.ratio).ravel()
    usual = np.quantile(process.cdist(now, unrelated, scorer=fuzz.ratio), NEARLY_ALL, axis=1, method="lower")
    return own <= np.clip(usual, NEVER_THE_SAME, SURELY_THE_SAME)


def _with_free_ids(file: Fitted, new: pd.DataFrame, table: InputTable) -> Arrival:
    """Ids that are taken get the first ending, of -2, -3 and so on, that frees them all."""
    ids = pd.Series(file.table.ids[new.index], new.index)
    taken, used = table.ids.get_indexer(ids) >= 0, table.ids.append(file.table.ids).unique()
    if not taken.any():
        return Arrival.of(file, new)
    ending = next(f"-{number}" for number in count(2) if (used.get_indexer(ids[taken] + f"-{number}") < 0).all())
    note = f"The ids of {file.table.title} that were taken end in {ending}, as in {ids[taken].iloc[0] + ending!r}."
    return Arrival.of(file, new.assign(**{str(table.id_column): ids.mask(taken, ids + ending)}), note)


def _texts(rows: pd.DataFrame) -> pa.Array:
    """Each row as one text, which only an identical row shares."""
    columns = pa.Table.from_pandas(rows, preserve_index=False).columns
    texts = [column.cast(pa.large_string()) for column in columns]
    return pc.binary_join_element_wise(*texts, pa.scalar("\x1f", pa.large_string())).combine_chunks()
