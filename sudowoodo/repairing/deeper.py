"""The shared fine-tuned Transformer, asked whether a candidate is what a cell should say."""

import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.finetuning.advice import SAY, Check, Errors, blended
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.presets import Tuning
from sudowoodo.progress import Progress, Step, silent
from sudowoodo.repairing.cells import with_changes, without
from sudowoodo.repairing.repairer import Repairer
from sudowoodo.repairing.study import ADVISED
lazy from sudowoodo.finetuning import judging

DOUBT = 0.02  # a candidate is in doubt from this probability to its opposite
MOST_ASKED = 5000
MOST_LABELLED = 2000
FEWEST_OF_EACH = 5
FOLDS = 3


class CellSyllabus:
    """The candidates of a repairer's labelled cells, to learn from, and those to be judged."""

    def __init__(self, repairer: Repairer, tuning: Tuning, progress: Progress = silent) -> None:
        self._repairer = repairer
        # The paper's operator for cells, which are too short to lose a token.
        self.tuning = replace(tuning, recipe=replace(tuning.recipe, augmentations=("span_shuffle",)))
        found = repairer.study.candidates(repairer.labels, progress)
        taught = found.merge(repairer.labels)
        self._taught = taught.sample(min(len(taught), MOST_LABELLED), random_state=repairer.study.seed)
        self._answers = (self._taught.new == self._taught.value).to_numpy()
        asked = without(repairer.table, found, repairer.labels)
        asked = asked[_in_doubt(asked.probability)] if tuning.stacked else asked
        self.asked = asked.loc[(asked.probability - 0.5).abs().nsmallest(MOST_ASKED).index]

    @property
    def shortfall(self) -> str:
        """Why there is nothing to train for, if so."""
        right, wrong = self._answers.sum(), (~self._answers).sum()
        if min(right, wrong) < FEWEST_OF_EACH:
            return f"the examples have {right} right and {wrong} wrong candidates; it takes {FEWEST_OF_EACH} of each"
        return "" if len(self.asked) else "no repair is in doubt"

    @property
    def labels(self) -> Examples:
        return self._pairs()[: len(self._taught)]

    def train(self, checkpoints: Path | None = None, progress: Progress = silent) -> Check | None:
        """Fine-tune, and advise the repairer if the model is to judge alone or the check shows a gain."""
        pairs, count, seed = self._pairs(), len(self._taught), self._repairer.study.seed
        found = judging.judge(
            pairs[:count], pairs.pairs[count:], self.tuning, seed=seed, checkpoints=checkpoints, progress=progress
        )
        check = None
        if self.tuning.stacked:
            before = self._held_out(progress)
            after = blended(before, np.where(_in_doubt(before), found.held_out, np.nan))
            check = Check(count, Errors.of(before, self._answers), Errors.of(after, self._answers))
        if check is None or check.gain:
            self._repairer.advise(self.asked[ADVISED].assign(log_odds=found.asked, say=SAY if check else 1))
        return check

    def _pairs(self) -> Examples:
        """Each cell as it is and as it would be, the labelled first.

        A model that judges alone reads the whole row, as in the paper. One that advises reads only the cell, since
        the contest has weighed the row.
        """
        cells, table = pd.concat([self._taught, self.asked]), self._repairer.table
        rows = table.iloc[cells.row - 1].reset_index(drop=True)
        if self.tuning.stacked:
            rows = rows.where(cells.column.to_numpy()[:, None] == table.columns.to_numpy(), "")
        items = pd.concat([rows, with_changes(rows, cells.assign(row=rows.index + 1))], ignore_index=True)
        targets = np.append(self._answers, np.full(len(self.asked), np.nan))
        return Examples(Corpus.from_cells(items), np.arange(len(items)).reshape(2, -1).T, targets)

    def _held_out(self, progress: Progress) -> np.ndarray:
        """The probability of each labelled candidate when the labels of its row are withheld."""
        labels, probability = self._repairer.labels, np.zeros(len(self._taught))
        rows, blind = labels.row.unique(), copy.copy(self._repairer)
        blind.advise(None)
        for fold in range(FOLDS):
            progress(Step("Checking on held-out rows", fold, FOLDS))
            blind.labels = labels[~labels.row.isin(rows[fold::FOLDS])]
            # A cell with a label has no candidates, so each gets its probability from one fold.
            probability += self._taught[ADVISED].merge(blind.candidates(), how="left").probability.fillna(0).to_numpy()
        return probability


def _in_doubt(probability: np.ndarray | pd.Series) -> np.ndarray:
    return np.asarray(np.minimum(probability, 1 - probability) > DOUBT)
