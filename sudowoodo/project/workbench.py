"""A prepared project held in memory for everyone who has it open, with its model refitted in the background."""

import copy
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError
from sudowoodo.pairing.exploring import searchable
from sudowoodo.pairing.ids import PAIR
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.maps import pca_layout
from sudowoodo.pairing.task import PairTask
from sudowoodo.project.answers import Pair
from sudowoodo.project.dealing import Dealer
from sudowoodo.project.kept import Kept
from sudowoodo.project.pair_project import PairProject, within

QUESTIONS_IN_HAND = 30
# A refit competes for the interpreter with the page that asked for it, which is given this long to be drawn.
HEAD_START_SECONDS, HEAD_START_WHEN_LARGE = 0.15, 0.5
MOST_CANDIDATES_TO_WAIT_FOR = 200_000
TREND_LABELS = 10
# The result has settled when those labels changed no more than this share of the matches.
SETTLED_SHARE = 0.005


class Trend(NamedTuple):
    """The last so many `labels` changed the decision on this many other pairs."""

    labels: int
    changed: int
    settled: bool


@dataclass(frozen=True)
class Result[Task: PairTask]:
    """The task as fitted to one revision of the project. It never changes, so any thread may read it.

    `match` is the task's `decisions()`, and `keep` remembers whatever else is worked out from it.
    """

    task: Task
    revision: tuple
    match: np.ndarray
    questions: list[Pair]
    trend: Trend | None
    keep: Kept


class Workbench[Task: PairTask]:
    """Serves one edition of a project. Loading starts at once and in the background."""

    def __init__(self, project: PairProject[Task]) -> None:
        self.project, self.edition, self.answers = project, project.edition, project.answers
        self._worker = ThreadPoolExecutor(1)
        self._result: Result[Task] | None = None
        self._past: deque[tuple[int, np.ndarray]] = deque(maxlen=2 * TREND_LABELS)
        self._encoder_round = project.find_encoder_round(self.edition)
        self.dealer = Dealer(self.answers)
        self._loading = self._worker.submit(project.load)
        self._refitting = self._worker.submit(self._refit)
        self.keep = Kept(self._loading.result)
        """Remembers what does not depend on the labels."""
        threading.Thread(target=self._warm_up, daemon=True).start()

    @property
    def failed_to_load(self) -> bool:
        return self._loading.done() and self._loading.exception() is not None

    def current(self) -> Result[Task]:
        """The result with every stored answer and setting in it, which may take a refit."""
        if self._result and not self.is_behind(self._result):
            return self._result
        return self._worker.submit(self._refit).result()

    def latest(self) -> Result[Task]:
        """The last result, at once. If it is behind the project, the next is on its way."""
        if not self._result or (self._refitting.done() and self._refitting.exception()):
            self._refitting = self._worker.submit(self._refit)
            return self._refitting.result()
        if self._refitting.done() and self.is_behind(self._result):
            self._refitting = self._worker.submit(
                self._refit, HEAD_START_WHEN_LARGE if self._large else HEAD_START_SECONDS
            )
        return self._result

    def recent(self) -> Result[Task]:
        """`current` where a refit takes a moment, and `latest` where it would keep someone waiting."""
        return self.latest() if self._large else self.current()

    @property
    def _large(self) -> bool:
        return len(self._loading.result().prepared.candidates) > MOST_CANDIDATES_TO_WAIT_FOR

    def is_behind(self, result: Result[Task]) -> bool:
        return result.revision != self.project.revision()

    def pending(self, result: Result[Task]) -> pd.DataFrame:
        """The answers given since a result was fitted."""
        latest = self.answers.latest()
        return latest[latest.index > (result.revision[1] or 0)]

    def question(self, person: str) -> Pair | None:
        """The most useful pair that is on nobody else's screen, unless those are all that is left."""
        result = self.latest()
        if pair := self.dealer.deal(person, result.questions):
            return pair
        more = self._ask(result.task, QUESTIONS_IN_HAND)
        return self.dealer.deal(person, more) or next(iter(more), None)

    def answer(self, pairs: list[Pair], label: int, author: str, origin: str) -> list[int]:
        """Put answers on disk and return their numbers."""
        with self.unchanged():
            return self.answers.add(pd.DataFrame(pairs, columns=PAIR).assign(label=label), author, origin)

    def add_labels(self, labels: pd.DataFrame, author: str) -> int:
        """As the project's `add_labels`."""
        task = copy.copy(self.latest().task)
        with self.unchanged():
            self.project.update_task(task)
            return self.project.add_labels(task, labels, author)

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """A transaction, refused if the ids may no longer mean the same items."""
        with self.project.transaction():
            if self.project.edition != self.edition:
                raise InputError("the tables or their settings were changed meanwhile, so this was not kept")
            yield

    def _refit(self, delay: float = 0) -> Result[Task]:
        """Runs until it has caught up, so that the last of a burst of answers is not left waiting."""
        time.sleep(delay)
        while (revision := self.project.revision()) != (self._result and self._result.revision):
            task = self._copy_latest_task()
            self.project.update_task(task)
            self._result = self._fitted(task, revision)
        assert self._result
        return self._result

    def _copy_latest_task(self) -> Task:
        """A new round of the encoder has other candidates, so the task is loaded again."""
        encoder_round = self.project.find_encoder_round(self.edition)
        if encoder_round == self._encoder_round or self.project.edition != self.edition:
            return copy.copy(self._result.task if self._result else self._loading.result())
        task, self._encoder_round = self.project.load(), encoder_round
        self._past.clear()
        return task

    def _fitted(self, task: Task, revision: tuple) -> Result[Task]:
        match, questions = task.decisions(), self._ask(task, QUESTIONS_IN_HAND)
        return Result(task, revision, match, questions, self._trend(task, match), Kept(lambda: task))

    def _warm_up(self) -> None:
        """What the first search, the first map and the first explanation would otherwise wait for."""
        if self._refitting.exception():
            return
        for side in ("left", "right") if self.project.linking else ("left",):
            self.keep(searchable, side)
        self.keep(pca_layout)
        self._loading.result().warm_up()

    def _ask(self, task: Task, count: int) -> list[Pair]:
        passed = within(task, self.answers.history())
        return list(task.questions(count, exclude=passed)[PAIR].itertuples(index=False, name=None))

    def _trend(self, task: Task, match: np.ndarray) -> Trend | None:
        shared, count = len(task.prepared.candidates), len(task.labels)
        matches, unlabelled = match[:shared], task.scores.verdicts[:shared] == UNKNOWN
        earlier = [(then, before) for then, before in self._past if then < count]
        self._past = deque([*earlier, (count, matches)], self._past.maxlen)
        if not earlier:
            return None
        then, before = next((past for past in reversed(earlier) if count - past[0] >= TREND_LABELS), earlier[0])
        changed = int(((before != matches) & unlabelled).sum())
        return Trend(count - then, changed, count - then >= TREND_LABELS and changed <= SETTLED_SHARE * matches.sum())
