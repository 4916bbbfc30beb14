"""The process of a job: calls one method of a project and writes down how it is going."""

import json
import sys
import time
import traceback
from dataclasses import replace
from importlib import import_module

from sudowoodo.errors import InputError
from sudowoodo.progress import Step
from sudowoodo.project import jobs
from sudowoodo.project.store import Project

SECONDS_BETWEEN_REPORTS = 0.3
MOST_LOSSES = 400


class Reporter:
    """A `Progress` that keeps the job's row in the project up to date."""

    def __init__(self, project: Project, name: str) -> None:
        self._project, self._name = project, name
        self._job = jobs.Job(jobs.RUNNING)
        self._losses: list[float] = []
        self._started = self._stage_started = self._reported = time.monotonic()

    def __call__(self, step: Step) -> None:
        now = time.monotonic()
        new_stage = step.stage != self._job.stage
        if new_stage:
            self._stage_started = now
        if step.loss is not None:
            self._losses.append(round(float(step.loss), 4))
        timed = step.done and not new_stage
        left = (now - self._stage_started) * (step.total - step.done) / step.done if timed else None
        self._job = jobs.Job(jobs.RUNNING, step.stage, int(step.done), int(step.total), seconds_left=left)
        if new_stage or now - self._reported > SECONDS_BETWEEN_REPORTS:
            self.report(jobs.RUNNING)

    def report(self, state: str, error: str = "") -> None:
        self._reported = time.monotonic()
        losses = self._losses[:: len(self._losses) // MOST_LOSSES + 1]
        job = replace(self._job, state=state, seconds=self._reported - self._started, losses=losses, error=error)
        jobs.report(self._project, self._name, job)


def work(module: str, kind: str, folder: str, name: str, arguments: str) -> None:
    project = getattr(import_module(module), kind)(folder)
    reporter = Reporter(project, name)
    try:
        getattr(project, name)(reporter, **json.loads(arguments))
    except (InputError, OSError) as error:
        reporter.report(jobs.FAILED, str(error))
    except MemoryError:
        reporter.report(jobs.FAILED, "this computer ran out of memory")
    except Exception as error:
        traceback.print_exc()
        log = project.folder / jobs.LOGS / f"{name}.log"
        reporter.report(jobs.FAILED, f"a fault in Sudowoodo ({type(error).__name__}); the details are in {log}")
    else:
        reporter.report(jobs.DONE)


if __name__ == "__main__":
    work(*sys.argv[1:])
