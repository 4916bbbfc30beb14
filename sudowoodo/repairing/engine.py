"""From a table and its labelled cells to every cell's candidates, each with a probability: the stages in order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sudowoodo.progress import Progress, Step
from sudowoodo.repairing.cells import in_whole_rows
from sudowoodo.repairing.codes import UNKNOWN
from sudowoodo.repairing.lexicon import Column, Lexicon
from sudowoodo.repairing.memory import Memory
from sudowoodo.repairing.neighbours import Neighbours
from sudowoodo.repairing.reasons import candidates_of
from sudowoodo.repairing.rehearsal import Rehearsal, rehearse, second_opinion
from sudowoodo.repairing.rewriting import Rewriter, Rewritten
from sudowoodo.repairing.rounds import Outcome, hold_contests

Held = tuple[dict[str, Rewritten], dict[str, Column], Outcome]


class Engine:
    """Rows count from 0 here. `eras` tell the table's own rows from those of each earlier one."""

    def __init__(self, table: pd.DataFrame, eras: np.ndarray, neighbours: Neighbours, seed: int) -> None:
        self._table, self._eras, self.neighbours, self._seed = table, eras, neighbours, seed
        self._rewriter, self._memory = Rewriter(table), Memory()

    def candidates(self, labels: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        """`row`, `column`, `new`, `probability`, `pattern` and `reason`, for each value but the current."""
        examples = labels[in_whole_rows(self._table, labels)]
        held = self._contests(labels, examples, progress) if len(examples) == len(labels) else None
        # Errors are made up from the checked rows alone, so that deciding on a repair does not make them anew.
        taught = tuple(examples.sort_values(["row", "column"]).itertuples(index=False))
        rehearsal = self._memory.recall("rehearsal", taught, self._rehearse, examples, held, progress)
        rewritten, columns, outcome = held or self._contests(labels, examples, progress)
        outcome = replace(outcome, lines=second_opinion(columns, outcome.lines, rehearsal, self.neighbours, self._seed))
        found = (
            candidates_of(self._table, at, rewritten[name], columns[name], outcome) for at, name in enumerate(columns)
        )
        return pd.concat(found, ignore_index=True)

    def _contests(self, labels: pd.DataFrame, examples: pd.DataFrame, progress: Progress) -> Held:
        progress(Step("Applying rules"))
        truths = {name: labels[labels.column == name].set_index("row").value for name in self._table}
        rewritten, columns = self._rewriter.rewrite(truths), {}
        for place, name in enumerate(self._table):
            progress(Step("Finding candidates", place, len(truths)))
            columns[name] = self._column(name, rewritten[name].values, truths[name])
        progress(Step("Weighing candidates"))
        return rewritten, columns, hold_contests(columns, np.unique(examples.row), self._eras, self.neighbours)

    def _rehearse(self, examples: pd.DataFrame, held: Held | None, progress: Progress) -> Rehearsal:
        _, columns, outcome = held or self._contests(examples, examples, progress)
        progress(Step("Making up examples"))
        return rehearse(columns, outcome, self.neighbours, self._seed)

    def _column(self, name: str, values: np.ndarray, truth: pd.Series) -> Column:
        cells = values.tolist()
        known = sorted(set(truth.tolist()) - set(cells))
        alike = self.neighbours.close_values(name)
        lexicon = self._memory.recall(("lexicon", name), (cells, known), Lexicon, cells, known, alike)
        codes = np.full(len(cells), UNKNOWN)
        codes[truth.index] = lexicon.encode(truth.tolist())
        return Column(lexicon, codes)
