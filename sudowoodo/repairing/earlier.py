"""What one table hands on to the next: a bounded number of its rows, on which the labels can go on teaching."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from sudowoodo.repairing.cells import in_whole_rows, values_at
from sudowoodo.repairing.codes import sizes
from sudowoodo.repairing.rules.learn import telling

MOST_ROWS = 30_000
LARGEST_GROUP = 50  # of rows that describe one thing
# No header of a table begins with a space.
FILE, DRAWN = " file", " drawn"


@dataclass(frozen=True)
class Earlier:
    """Rows of earlier tables, indexed by their keys, and `labels` on them, whose `row` counts them from 1.

    `FILE` numbers the table in which a row first stood. `DRAWN` marks a fair sample of that table, as opposed to
    the rows that are kept for their labels.
    """

    rows: pd.DataFrame
    labels: pd.DataFrame

    @classmethod
    def of(cls, table: pd.DataFrame, keys: pd.Index, labels: pd.DataFrame, before: Self | None = None) -> Self:
        """A labelled table, with what it was handed `before`."""
        rows = table.set_axis(keys).assign(**{FILE: 1, DRAWN: True})
        if before and before.suits(table):
            rows[FILE] = before.rows[FILE].reindex(keys, fill_value=before.rows[FILE].to_numpy().max(initial=0) + 1)
            rows[DRAWN] = before.rows[DRAWN].reindex(keys, fill_value=True)
            gone = before.beside(table, keys)
            labels = pd.concat([labels, gone.labels.assign(row=gone.labels.row + len(rows))], ignore_index=True)
            rows = pd.concat([rows, gone.rows])
        return cls(rows, labels)._reduced()

    @property
    def table(self) -> pd.DataFrame:
        return self.rows.drop(columns=[FILE, DRAWN]).reset_index(drop=True)

    def suits(self, table: pd.DataFrame) -> bool:
        """Whether most of a table's columns were there before."""
        return 2 * table.columns.isin(self.rows.columns).sum() > table.shape[1]

    def beside(self, table: pd.DataFrame, keys: pd.Index) -> Self:
        """The rows that a table lacks, with its columns. A checked row stays one, with a blank in each new column."""
        checked = pd.DataFrame({"row": self.labels.row[in_whole_rows(self.table, self.labels)].unique()})
        blanks = checked.merge(pd.DataFrame({"column": table.columns.difference(self.rows.columns)}), how="cross")
        labels = pd.concat([self.labels[self.labels.column.isin(table.columns)], blanks.assign(value="")])
        rows = self.rows.reindex(columns=[*table, FILE, DRAWN], fill_value="")
        return type(self)(rows, labels)._only(keys.get_indexer(rows.index) < 0)

    def _reduced(self) -> Self:
        """Tables that had no labels teach nothing. Each of the others gets an equal share of the room."""
        files = self.rows[FILE].to_numpy()
        useful = np.isin(files, files[self.labels.row - 1])
        if useful.sum() <= MOST_ROWS:
            return self._only(useful)
        # A key is a hash, so its order is a shuffle, and the same one every month.
        pool = pd.Series(pd.util.hash_array(self.rows.index.to_numpy()))[useful & self.rows[DRAWN].to_numpy()]
        needed = pd.unique(self._needed())[: MOST_ROWS // 3]
        drawn = pool.groupby(files[pool.index]).rank().nsmallest(MOST_ROWS - len(needed)).index
        is_drawn, is_needed = (np.isin(np.arange(len(files)), rows) for rows in (drawn, needed))
        return type(self)(self.rows.assign(**{DRAWN: is_drawn}), self.labels)._only(is_drawn | is_needed)

    def _needed(self) -> np.ndarray:
        """Rows, from 0 and by need: checked ones, a few of each kind of label, rejections, and checked rows' groups."""
        table, labels = self.table, self.labels.assign(row=self.labels.row - 1)
        checked = labels.row[in_whole_rows(table, labels)].unique()
        found = [checked]
        for name, own in labels.groupby("column"):
            found.append(telling(table[name], own.set_index("row").value).index)
        found.append(labels.row[labels.value == values_at(table, self.labels)])
        for _, cells in table.items():
            codes = pd.factorize(cells)[0]
            found.append(np.flatnonzero(np.isin(codes, codes[checked]) & (sizes(codes) <= LARGEST_GROUP)))
        return np.concatenate(found)

    def _only(self, kept: np.ndarray) -> Self:
        labels = self.labels[kept[self.labels.row - 1]]
        return type(self)(self.rows[kept], labels.assign(row=np.cumsum(kept)[labels.row - 1]))
