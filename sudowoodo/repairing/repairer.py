"""Repair a table step by step: teach it, read its proposals, teach it again, and go on to the next table."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from sudowoodo.errors import InputError, some_of
from sudowoodo.progress import Progress, silent
from sudowoodo.repairing import attention
from sudowoodo.repairing.cells import CELL, CHANGE, in_order, in_whole_rows, values_at, with_changes, without
from sudowoodo.repairing.earlier import Earlier
from sudowoodo.repairing.inputs import ROW, change_labels, checked_labels, checked_table, example_labels, no_labels
from sudowoodo.repairing.rules.moves import MOVE
from sudowoodo.repairing.study import WORTH_A_LOOK, Study

LIKELY = 0.5
CANDIDATE = [*CHANGE, "pattern"]


class Repairer:
    """Rows count from 1. A label is the right value of one cell, and an example is a row of labels.

    The results depend on the table, the labels and the seed, and not on the order in which labels came.
    """

    def __init__(self, table: pd.DataFrame, *, seed: int = 0, earlier: Earlier | None = None) -> None:
        self.table = checked_table(table)
        self.study = Study(self.table, earlier, seed)
        self._labels = no_labels()
        self._advice: pd.DataFrame | None = None
        self._found: pd.DataFrame | None = None  # the study's candidates
        self._open: pd.DataFrame | None = None  # those of them whose cells have no label

    def save(self, folder: Path, progress: Progress = silent) -> None:
        """Keep what the encoder found, which does not depend on labels, in a folder that exists."""
        self.study.save(folder, progress)

    def load(self, folder: Path) -> Self:
        """Take up what `save` kept for the same table. It needs no torch."""
        self.study.load(folder)
        return self

    def apply(self, table: pd.DataFrame) -> Repairer:
        """A repairer for the next table of this kind, which knows all that this one was taught.

        Rows that come again keep their labels. Approved patterns go to its `repeats`, and the rest to `proposals`.
        """
        earlier = Earlier.of(self.table, self.study.keys, self._labels, self.study.earlier)
        following = Repairer(table, seed=self.study.seed, earlier=earlier)
        if not earlier.suits(following.table):
            raise InputError(f"the next table must have mostly the same columns: {some_of(self.table.columns)}")
        found = []
        for keys, labels in ((earlier.rows.index, earlier.labels), (self.study.keys, self._labels)):
            rows = following.study.keys.get_indexer(keys[labels.row - 1]) + 1
            found.append(labels.assign(row=rows)[(rows > 0) & labels.column.isin(following.table.columns)])
        following.labels = pd.concat(found)
        return following

    @property
    def labels(self) -> pd.DataFrame:
        """`row`, `column` and `value`. Set it to take labels back, or to take up those of another day."""
        return self._labels

    @labels.setter
    def labels(self, labels: pd.DataFrame) -> None:
        labels = checked_labels(self.table, labels)
        if not labels.equals(self._labels):
            self._labels, self._found, self._open = labels, None, None

    def meanwhile(self, labels: pd.DataFrame) -> Self:
        """A copy that obeys other labels at once but has not learned from them, for while learning takes long."""
        hasty = copy.copy(self)
        hasty.labels = labels
        hasty._found = self._found
        return hasty

    @property
    def checked_rows(self) -> np.ndarray:
        """The rows of which every cell has a label."""
        return self._labels.row[in_whole_rows(self.table, self._labels)].unique()

    def teach(self, examples: pd.DataFrame) -> Self:
        """Add rows as they should be: the table's columns and `_row`. A row with nothing wrong teaches too."""
        self.labels = pd.concat([self._labels, example_labels(self.table, examples)])
        return self

    def approve(self, changes: pd.DataFrame) -> Self:
        """Take `new` for the right value at each `row` and `column`, where the table must hold `old`."""
        self.labels = pd.concat([self._labels, change_labels(self.table, changes)])
        return self

    def reject(self, changes: pd.DataFrame) -> Self:
        """Take these cells to be right as they stand."""
        return self.approve(changes.assign(new=changes.get("old")))

    def advise(self, advice: pd.DataFrame | None) -> None:
        """Give another model's `log_odds` for some candidates (`row`, `column`, `new`) this much `say`, or no more."""
        self._advice, self._found, self._open = advice, None, None

    def candidates(self, progress: Progress = silent) -> pd.DataFrame:
        """Each other value in the running for an unlabelled cell, the likeliest of a cell first.

        The columns are `row`, `column`, `old`, `new`, `probability`, `reason` and `pattern`.
        """
        return self._undecided(progress)[CANDIDATE]

    def proposals(self, least: float = WORTH_A_LOOK) -> pd.DataFrame:
        """The best candidate of each cell, where its probability is above `least` and it is none of the `repeats`."""
        found = self._undecided()
        return found.loc[found.best & ~found.repeat & (found.probability > least), CANDIDATE]

    def repeats(self) -> pd.DataFrame:
        """The repairs that need no review, because their like was approved in an earlier table."""
        found = self._undecided()
        return found.loc[found.repeat, CANDIDATE]

    def patterns(self, repeats: bool = False) -> pd.DataFrame:
        """One line for each kind of proposal, or of repeat, with the number of its `cells` and their `probability`.

        A kind is a `column`, a `pattern` and whether it is `likely`, so that approving one takes no long shots.
        """
        kinds = self._by_kind(repeats).agg(cells=("row", "size"), probability=("probability", "mean"))
        return kinds.reset_index().sort_values(["likely", "cells"], ascending=False, kind="stable", ignore_index=True)

    def of_pattern(self, column: str, pattern: str, likely: bool = True, repeats: bool = False) -> pd.DataFrame:
        """The cells behind a line of `patterns`, the least sure first."""
        return self._by_kind(repeats).get_group((column, pattern, likely)).sort_values("probability", kind="stable")

    def with_other_halves(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Some proposals, and the rest of each move among them. Half a move would lose or double a value."""
        moves, found = cells.loc[cells.pattern.str.startswith(MOVE), ["row", "pattern"]], self._undecided()
        halves = found.loc[found.best & found.row.isin(moves.row), CANDIDATE].merge(moves.drop_duplicates())
        return pd.concat([cells, without(self.table, halves, cells)])

    def changes(self, least: float = LIKELY) -> pd.DataFrame:
        """The labels that differ from the table, the repeats, and the proposals above `least`."""
        told = self._labels.rename(columns={"value": "new"})
        told = told.assign(old=values_at(self.table, told), probability=1.0, reason="corrected by you")
        return in_order(self.table, pd.concat([told[told.new != told.old], self.repeats(), self.proposals(least)]))[
            CHANGE
        ]

    def repaired(self, changes: pd.DataFrame | None = None) -> pd.DataFrame:
        """A copy of the table with the given changes made, or else with `changes()`."""
        return with_changes(self.table, self.changes() if changes is None else changes)

    def flags(self) -> pd.DataFrame:
        """`row`, `column`, `value` and `reason` for the cells that look wrong and have no proposal."""
        covered = pd.concat([cells[CELL] for cells in (self.proposals(), self.repeats(), self._labels)])
        return without(self.table, self.study.odd_cells, covered)

    def questions(self, count: int, exclude: Sequence[int] = ()) -> pd.DataFrame:
        """The rows most worth checking, with what is settled in them, ready to be corrected and given to `teach`."""
        passed = np.union1d(np.array([*self.checked_rows, *exclude], dtype=int) - 1, self.study.non_records)
        rows = attention.informative_rows(self.study.outlines, self.proposals(), passed, count)
        settled = pd.concat([self.repeats(), self._labels.rename(columns={"value": "new"})])
        sheet = self.repaired(settled[settled.row.isin(rows + 1)]).iloc[rows].reset_index(drop=True)
        return pd.concat([pd.Series(rows + 1, name=ROW), sheet], axis=1)

    def _undecided(self, progress: Progress = silent) -> pd.DataFrame:
        if self._found is None:
            self._found = self.study.candidates(self._labels, progress, self._advice)
        if self._open is None:
            self._open = without(self.table, self._found, self._labels)
        return self._open

    def _by_kind(self, repeats: bool) -> DataFrameGroupBy:
        cells = self.repeats() if repeats else self.proposals()
        return cells.assign(likely=cells.probability > LIKELY).groupby(["column", "pattern", "likely"])
