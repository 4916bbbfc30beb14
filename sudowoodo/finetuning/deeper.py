"""Train deeper: fine-tune a Transformer for a task on pairs, and let it advise the instant model if that helps."""

import copy
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.pieces import MOST_ROWS_STUDIED
from sudowoodo.errors import InputError
from sudowoodo.finetuning import cost
from sudowoodo.finetuning.advice import ADVISER, Advice, Adviser, Check, Errors, adviser_of, blended, content_keys
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.guesses import Guesses
from sudowoodo.finetuning.presets import DEEP, Tuning
from sudowoodo.pairing.questions import select_least_certain
from sudowoodo.pairing.task import PairTask
from sudowoodo.progress import Progress, silent
lazy from sudowoodo.finetuning import judging

FEWEST_LABELS, FEWEST_OF_EITHER = 20, 3
# A pair is in doubt if its probability is at least this far from 0 and from 1.
DOUBT = 0.02
MOST_IN_DOUBT = 6_000
MOST_GUESSES = 50_000
_ROWS_MEASURED = 200


def train_deeper(
    task: PairTask, tuning: Tuning = DEEP, *, checkpoints: Path | None = None, progress: Progress = silent
) -> Advice:
    """Fine-tune on the task's labels so far. The task follows the advice from now on, if `advice.helps`."""
    advice = Syllabus(task.prepare(progress), tuning).advice(checkpoints, progress)
    task.advise(ADVISER, Adviser(task, advice) if advice.helps else None)
    return advice


def changed_decisions(task: PairTask) -> pd.DataFrame:
    """The `candidates` that would be decided otherwise without the advice, and their probability `before` it."""
    before, after = copy.copy(task).advise(ADVISER, None).candidates(), task.candidates()
    changed = after.assign(before=before.probability)[before.match != after.match]
    return changed.iloc[np.argsort(-(changed.probability - changed.before).abs().to_numpy(), kind="stable")]


def disputed_questions(task: PairTask, count: int) -> pd.DataFrame:
    """As `task.questions`, but the pairs whose augmented views were judged most differently, if any were."""
    adviser, scores = adviser_of(task), task.scores
    if adviser is None or not adviser.advice.scores.disagreement.any():
        return task.questions(count)
    dispute = np.nan_to_num(adviser.scores.disagreement.to_numpy())[scores.places[scores.askable]]
    # A variance of probabilities is at most a quarter, so the most disputed pair comes nearest to even odds.
    chosen = scores.askable[select_least_certain(scores.pairs[scores.askable], 2 * dispute, count)]
    return task.ids.name(scores.pairs[chosen]).assign(probability=scores.probability[chosen])


class Syllabus:
    """What a task has for the fine-tuned model to learn from, and what it wants judged."""

    def __init__(self, task: PairTask, tuning: Tuning) -> None:
        self.tuning, self._task = tuning, task
        self._lesson = copy.copy(task).advise(ADVISER, None).scores.lesson

    @property
    def shortfall(self) -> str:
        """Why no gain could be shown yet, or nothing."""
        no, yes = np.bincount(self._lesson.answers, minlength=2)
        if not self.tuning.stacked or (yes + no >= FEWEST_LABELS and min(yes, no) >= FEWEST_OF_EITHER):
            return ""
        return (
            f"training deeper needs {FEWEST_LABELS} labels on candidate pairs, with {FEWEST_OF_EITHER} each of yes "
            f"and no, to tell whether it helps; there are {yes} yes and {no} no"
        )

    @cached_property
    def rough_seconds(self) -> float:
        """From a few rows and the scores at hand, so that it is quick for tables of any size."""
        words = sum(Corpus.from_cells(rows).lengths.mean() for rows in self._first_rows(_ROWS_MEASURED))
        asked = min(MOST_IN_DOUBT, _in_doubt(self._task.scores.probability).sum())
        return cost.rough_seconds(self.tuning, len(self._lesson.answers), asked, words)

    @cached_property
    def labels(self) -> Examples:
        return self._examples(self._lesson.labelled, self._lesson.answers)

    @cached_property
    def asked(self) -> np.ndarray:
        """Rows of the prepared pairs: the candidates in doubt, or all of them if the instant model is to go."""
        rows = np.setdiff1d(self._lesson.candidates, self._lesson.labelled)
        if not self.tuning.stacked:
            return rows
        rows = rows[_in_doubt(self._probability[rows])]
        return np.sort(rows[np.argsort(np.abs(self._probability[rows] - 0.5), kind="stable")[:MOST_IN_DOUBT]])

    @cached_property
    def guesses(self) -> Guesses:
        lesson, rows, task = self._lesson, self._guessed, self._task
        return Guesses(
            self._examples(rows, self._probability[rows]),
            task.prepared.features.similarity.to_numpy()[rows],
            np.isin(rows, lesson.candidates),
            lesson.estimated_rho if task.rho is None else task.rho,
        )

    def advice(self, checkpoints: Path | None = None, progress: Progress = silent) -> Advice:
        if self.shortfall:
            raise InputError(self.shortfall)
        lesson, task, labels, check = self._lesson, self._task, self.labels, None
        asked, held_out, disagreement = judging.judge(
            labels,
            self._examples(self.asked, self._probability[self.asked]).pairs,
            self.tuning,
            guesses=self.guesses,
            tables=self._first_rows(MOST_ROWS_STUDIED),
            seed=task.seed,
            checkpoints=checkpoints,
            progress=progress,
        )
        if self.tuning.stacked:
            before = lesson.held_out_probability(task.rho)
            held_out = np.where(_in_doubt(before), held_out, np.nan)
            errors = (Errors.of(probability, lesson.answers) for probability in (before, blended(before, held_out)))
            check = Check(len(labels), *errors)
        scores = pd.DataFrame(
            {"log_odds": np.append(asked, held_out), "disagreement": np.pad(disagreement, (0, len(labels)))},
            content_keys(task.corpus, task.prepared.pairs[np.append(self.asked, lesson.labelled)]),
        )
        return Advice(scores.dropna().groupby(level=0).mean(), check)

    @cached_property
    def _probability(self) -> np.ndarray:
        return self._lesson.fit(self._task.rho)

    @cached_property
    def _guessed(self) -> np.ndarray:
        rows = np.setdiff1d(np.arange(len(self._probability)), self._lesson.labelled)
        return np.sort(np.random.default_rng(self._task.seed).permutation(rows)[:MOST_GUESSES])

    @cached_property
    def _items(self) -> np.ndarray:
        """Only these are tokenised, so that large tables cost no more than small ones."""
        rows = np.concatenate([self._lesson.labelled, self.asked, self._guessed])
        return np.unique(self._task.prepared.pairs[rows])

    @cached_property
    def _corpus(self) -> Corpus:
        return self._task.corpus.take(self._items)

    def _first_rows(self, count: int) -> list[pd.DataFrame]:
        return [self._task.describe(self._task.ids.of_side(side)[:count], side) for side in ("left", "right")]

    def _examples(self, rows: np.ndarray, targets: np.ndarray) -> Examples:
        pairs = np.searchsorted(self._items, self._task.prepared.pairs[rows])
        return Examples(self._corpus, pairs, targets.astype(float))


def _in_doubt(probability: np.ndarray) -> np.ndarray:
    return (probability >= DOUBT) & (probability <= 1 - DOUBT)
