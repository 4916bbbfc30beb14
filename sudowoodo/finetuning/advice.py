"""The fine-tuned model's scores, and how they join the instant model's. Needs no torch."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.pairing.learning import Lesson
from sudowoodo.pairing.pairs import keys
lazy from sudowoodo.pairing.task import PairTask

# Advisers go by name, and this one must hear the users' "rules".
ADVISER = "transformer"
# The fine-tuned model's share in the log-odds. A share fitted to 500 labels did worse than this fixed one.
SAY = 0.25
_SUREST = 1e-4


class Errors(NamedTuple):
    """Of the probabilities that held-out labels get."""

    wrong: int
    squared: float

    @classmethod
    def of(cls, probability: np.ndarray, answers: np.ndarray) -> Errors:
        return cls(int(((probability >= 0.5) != answers).sum()), float(np.square(probability - answers).sum()))


class Check(NamedTuple):
    """Cross-validation on so many `labels`, by the instant model alone and with the fine-tuned one."""

    labels: int
    before: Errors
    after: Errors

    @property
    def gain(self) -> bool:
        return self.after.squared < self.before.squared


@dataclass(frozen=True, eq=False)
class Advice:
    scores: pd.DataFrame
    """`log_odds` and `disagreement`, indexed by `content_keys`: a score holds wherever the same two items meet."""
    check: Check | None
    """`None` if the fine-tuned model is to take the instant one's place, unchecked."""

    @property
    def helps(self) -> bool:
        return self.check is None or self.check.gain


class Adviser:
    """Gives a task the advice. A pair that was not scored, or whose items have changed, is left as it is."""

    def __init__(self, task: PairTask, advice: Advice, name: str = "") -> None:
        self._task, self.advice, self.name = task, advice, name
        self.say = SAY if advice.check else 1

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row for each of the task's prepared pairs."""
        return self.advice.scores.reindex(content_keys(self._task.corpus, self._task.prepared.pairs))

    def __call__(self, lesson: Lesson) -> Lesson:
        parts = {part.name: getattr(lesson, part.name) for part in fields(Lesson)}
        return _Advised(**parts, opinion=self.scores.log_odds.to_numpy(), say=self.say)

    def between(self, groups: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """For each pair of groups, the mean log-odds of the scored pairs that have an item in either, or NaN."""
        joining = keys(np.sort(groups[self._task.prepared.pairs], axis=1))
        return self.scores.log_odds.groupby(joining).mean().reindex(keys(pairs)).to_numpy()


def adviser_of(task: PairTask) -> Adviser | None:
    adviser = task.advisers.get(ADVISER)
    return adviser if isinstance(adviser, Adviser) else None


@dataclass(frozen=True)
class _Advised(Lesson):
    opinion: np.ndarray = field(kw_only=True)
    say: float = field(kw_only=True)

    def fit(self, rho: float | None = None, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return blended(super().fit(rho, rows), self.opinion[rows], self.say)


def blended(probability: np.ndarray, opinion: np.ndarray, say: float = SAY) -> np.ndarray:
    """The probabilities, with their log-odds moved towards the `opinion` wherever that is not NaN.

    >>> blended(np.array([0.5, 0.5]), np.array([np.log(81), np.nan]), say=0.25).round(3).tolist()
    [0.75, 0.5]
    """
    moved = expit((1 - say) * logit(probability.clip(_SUREST, 1 - _SUREST)) + say * opinion)
    return np.where(np.isnan(opinion), probability, moved)


def content_keys(corpus: Corpus, pairs: np.ndarray) -> np.ndarray:
    """A number for each pair that depends on the words of its two items, and not on their places in the tables."""
    words = pd.util.hash_array(corpus.vocabulary.texts.to_numpy(zero_copy_only=False), categorize=False)
    items = np.zeros(len(corpus), np.uint64)
    np.add.at(items, corpus.items, pd.util.hash_array(words[corpus.tokens] + corpus.positions.astype(np.uint64)))
    return pd.util.hash_array(items[pairs[:, 0]]) + items[pairs[:, 1]]
