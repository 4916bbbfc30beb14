"""A table as the engine sees it: its own rows, followed by those handed on from earlier tables."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from sudowoodo.finetuning.advice import blended
from sudowoodo.progress import Progress
from sudowoodo.repairing import attention, precedents
from sudowoodo.repairing.cells import CELL, CHANGE, in_order, in_whole_rows, places, row_keys, values_at
from sudowoodo.repairing.earlier import DRAWN, FILE, Earlier
from sudowoodo.repairing.engine import Engine
from sudowoodo.repairing.inputs import no_labels, non_records
from sudowoodo.repairing.neighbours import Neighbours

WORTH_A_LOOK = 0.2
ADVISED = [*CELL, "new"]


class Study:
    """All that is known of a table before its labels, and shared by every copy of its repairer."""

    def __init__(self, table: pd.DataFrame, earlier: Earlier | None, seed: int) -> None:
        self.table, self.seed = table, seed
        self.earlier = earlier if earlier and earlier.suits(table) else None
        self.non_records = non_records(table)
        self._rows, self._eras, self._earlier_labels = table, np.zeros(len(table), dtype=np.int64), no_labels()
        if self.earlier:
            gone = self.earlier.beside(table, self.keys)
            self._rows = pd.concat([table, gone.table], ignore_index=True)
            self._eras = np.append(self._eras, gone.rows[FILE])
            self._earlier_labels = gone.labels.assign(row=gone.labels.row + len(table))
            self._origins = self.earlier.rows[[FILE, DRAWN]].reindex(self.keys.append(gone.rows.index))
        self._engine: Engine | None = None

    def save(self, folder: Path, progress: Progress) -> None:
        self._prepared(progress).neighbours.save(folder)

    def load(self, folder: Path) -> None:
        self._engine = Engine(self._rows, self._eras, Neighbours.load(folder), self.seed)

    def candidates(self, labels: pd.DataFrame, progress: Progress, advice: pd.DataFrame | None = None) -> pd.DataFrame:
        """In order, for labelled cells too. `best` marks the first of a cell, and `repeat` those approved before."""
        labels = pd.concat([labels, self._earlier_labels], ignore_index=True)
        found = self._prepared(progress).candidates(labels.assign(row=labels.row - 1), progress)
        found = found.assign(row=found.row + 1)
        found = in_order(self._rows, found if advice is None else _advised(found, advice))
        found = found.assign(old=values_at(self._rows, found))[[*CHANGE, "pattern"]]
        found = found.assign(best=~found.duplicated(CELL), repeat=False)
        if self.earlier:
            found = self._with_precedents(found, labels)
        return found[(found.row <= len(self.table)) & ~found.row.isin(self.non_records + 1)]

    @cached_property
    def keys(self) -> pd.Index:
        return row_keys(self.table)

    @cached_property
    def outlines(self) -> pd.DataFrame:
        return attention.outlines(self.table)

    @cached_property
    def odd_cells(self) -> pd.DataFrame:
        """Less the values that were called right in an earlier table."""
        odd, labels = attention.odd_cells(self.table, self.outlines), self._earlier_labels
        right = labels[labels.value == values_at(self._rows, labels)]
        known = pd.MultiIndex.from_frame(odd[["column", "value"]]).isin(
            list(zip(right.column, right.value, strict=True))
        )
        return odd[~known & ~odd.row.isin(self.non_records + 1)]

    def _prepared(self, progress: Progress) -> Engine:
        if self._engine is None:
            self._engine = Engine(self._rows, self._eras, Neighbours.find(self._rows, self.seed, progress), self.seed)
        return self._engine

    def _with_precedents(self, found: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
        # To correct a row is not to approve a pattern, and to leave a cell of it is not to reject a repair.
        checked = labels.row[in_whole_rows(self._rows, labels) & (self._rows.shape[1] > 1)]
        best = found[found.best & ~found.row.isin(checked)]
        origins = self._origins.iloc[best.row - 1]
        best = best.assign(
            label=labels.value.set_axis(places(self._rows, labels)).reindex(places(self._rows, best)).to_numpy(),
            file=origins[FILE].fillna(np.inf).to_numpy(),
            drawn=origins[DRAWN].ne(False).to_numpy(),
        )
        best = best[(best.probability > WORTH_A_LOOK) | best.label.notna()]
        verdict = precedents.verdicts(best)
        repeat = found.index.isin(best.index[verdict == precedents.REPEAT])
        return found.assign(repeat=repeat).drop(best.index[verdict == precedents.DROP])


def _advised(found: pd.DataFrame, advice: pd.DataFrame) -> pd.DataFrame:
    opinion = found[ADVISED].merge(advice, how="left").log_odds.to_numpy()
    found = found.assign(probability=blended(found.probability.to_numpy(), opinion, advice.say.max()))
    unexplained = (found.reason == "") & ~np.isnan(opinion)
    found.loc[unexplained, ["pattern", "reason"]] = "follow the fine-tuned model", "the fine-tuned model says so"
    return found.assign(probability=found.probability / found.groupby(CELL).probability.transform("sum").clip(lower=1))
