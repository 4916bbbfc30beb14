"""What Train deeper left in a project. The scores go by the items' content, so they outlast a change of tables."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sudowoodo.finetuning.presets import Tuning
from sudowoodo.progress import Progress
from sudowoodo.project import files
lazy from sudowoodo.finetuning.advice import ADVISER, Advice, Adviser, Check, Errors, adviser_of
lazy from sudowoodo.finetuning.deeper import Syllabus
lazy from sudowoodo.pairing.task import PairTask
lazy from sudowoodo.project.pair_project import PairProject

JOB = "train_deeper"
SUMMARY, SCORES = "deeper", "deeper_scores"


class Summary(NamedTuple):
    source: str
    """Names the tables, labels and tuning that were trained on."""
    used: bool
    stored_check: Sequence | None

    @property
    def check(self) -> Check | None:
        if self.stored_check is None:
            return None
        labels, before, after = self.stored_check
        return Check(labels, Errors(*before), Errors(*after))


def summary(project: PairProject) -> Summary | None:
    stored = project.get(SUMMARY)
    return stored and Summary(*stored)


def is_current(project: PairProject, tuning: Tuning) -> bool:
    """Whether training would only give the same again."""
    last = summary(project)
    return last is not None and last.source == _source(project, tuning)


def train(project: PairProject, task: PairTask, tuning: Tuning, progress: Progress) -> Check | None:
    """Fine-tune for the task that the project has just loaded, keep the scores, and use them if they help."""
    if not is_current(project, tuning):
        source, checkpoints = _source(project, tuning), project.checkpoints(project.edition)
        advice = Syllabus(task, tuning).advice(checkpoints, progress)
        scores = advice.scores.astype(float).round(4).reset_index(names="key").to_dict("list")
        project.update(**{SUMMARY: Summary(source, advice.helps, advice.check), SCORES: scores})
        shutil.rmtree(checkpoints, ignore_errors=True)
    last = summary(project)
    assert last is not None
    use(project, last.check is None or last.check.gain)
    give(project, task)
    return last.check


def use(project: PairProject, used: bool) -> None:
    with project.transaction():
        if last := summary(project):
            project.update(**{SUMMARY: last._replace(used=used)})


def give(project: PairProject, task: PairTask) -> None:
    """Have the task follow the stored scores, if they are in use."""
    with project.database.transaction(write=False):
        last, known = summary(project), adviser_of(task)
        if not last or not last.used:
            task.advise(ADVISER, None)
        elif not known or known.name != last.source:
            stored = project.get(SCORES)
            keys = np.array(stored.pop("key"), np.uint64)
            task.advise(
                ADVISER, Adviser(task, Advice(pd.DataFrame(stored, keys, dtype=float), last.check), last.source)
            )


def _source(project: PairProject, tuning: Tuning) -> str:
    on_any_device = replace(tuning, recipe=replace(tuning.recipe, device=None))
    with project.database.transaction(write=False):
        labels = project.answers.labels().to_csv()
        return files.digest([project.edition, labels, project.get("rho"), project.get("rules"), repr(on_any_device)])
