"""One repairer in memory for all who work on a project, which learns from their decisions in the background."""

import copy
import time
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Lock

from sudowoodo.progress import Progress, Step, silent
from sudowoodo.project.repairing import RepairProject
from sudowoodo.repairing.repairer import Repairer

# Up to this size, learning from a decision takes about a second, and is worth waiting for.
QUICK_CELLS = 100_000
# Learning competes for the interpreter with the page that asked for it, which is given this long to be drawn.
HEAD_START_SECONDS = 1.0
SECONDS_BETWEEN_REPORTS = 0.3


class RepairBench:
    """The repairers that it hands out never change, so any thread may read them."""

    def __init__(self, project: RepairProject) -> None:
        self._project, self._asking, self._worker = project, Lock(), ThreadPoolExecutor(1)
        self._learned, self.ledger = project.open()
        self._learned_revision: tuple | None = None
        self._meanwhile: tuple[tuple, Repairer] | None = None
        self._step = Step("Looking for repairs")
        self._learning = self._worker.submit(self._learn, 0)

    @property
    def behind(self) -> bool:
        """Whether it is still learning from some decision."""
        return not self._learning.done()

    def current(self, progress: Progress = silent) -> Repairer:
        """The repairer that has learned from every decision so far."""
        while self._learned_revision != self._project.revision():
            self._start(0)
            while wait([self._learning], SECONDS_BETWEEN_REPORTS).not_done:
                progress(self._step)
            self._learning.result()
        return self._learned

    def latest(self, progress: Progress = silent) -> Repairer:
        """The same, but for a large table one that obeys every decision and may not have learned from the last."""
        failed = self._learning.done() and self._learning.exception()
        if failed or self._learned_revision is None or self.ledger.table.size <= QUICK_CELLS:
            return self.current(progress)
        state = self._learned_revision, self._project.revision()
        if state[0] == state[1]:
            return self._learned
        self._start(HEAD_START_SECONDS)
        if not self._meanwhile or self._meanwhile[0] != state:
            self._meanwhile = state, self._learned.meanwhile(self.ledger.labels())
        return self._meanwhile[1]

    def _start(self, delay: float) -> None:
        with self._asking:
            if self._learning.done():
                self._learning = self._worker.submit(self._learn, delay)

    def _learn(self, delay: float) -> None:
        time.sleep(delay)
        revision, repairer = self._project.revision(), copy.copy(self._learned)
        repairer.labels = self.ledger.labels()
        repairer.candidates(lambda step: setattr(self, "_step", step))
        repairer.flags()  # The first call is slow.
        self._learned, self._learned_revision = repairer, revision
