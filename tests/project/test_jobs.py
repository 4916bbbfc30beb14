import os
import time
from importlib import import_module

import psutil
import pytest

from sudowoodo.project import jobs

CHORES = """
import time
from sudowoodo import InputError
from sudowoodo.progress import Step
from sudowoodo.project.store import Project

class Chores(Project):
    TASK = "chores"

    def count(self, progress, to):
        for done in range(to):
            progress(Step("Counting", done, to, loss=1 / (done + 1)))
        self.update(counted=self.get("counted", 0) + to)

    def wait(self, progress):
        time.sleep(60)

    def refuse(self, progress):
        raise InputError("the table has no rows")
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "chores.py").write_text(CHORES)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    project = import_module("chores").Chores.at(tmp_path / "project")
    yield project
    jobs.cancel(project)


def ended(project, name):
    while (job := jobs.status(project, name)).state == jobs.RUNNING:
        time.sleep(0.05)
    return job


def process(project):
    return psutil.Process(project.database.rows("SELECT pid FROM jobs")[0][0])


def test_a_double_click_runs_one_job(project):
    assert jobs.status(project, "count") is None
    jobs.start(project, "count", to=4)
    jobs.start(project, "count", to=4)
    job = ended(project, "count")
    assert (job.state, job.stage, job.losses) == (jobs.DONE, "Counting", [1, 0.5, 0.3333, 0.25])
    assert project.get("counted") == 4


def test_a_failure_keeps_its_message(project):
    jobs.start(project, "refuse")
    job = ended(project, "refuse")
    assert (job.state, job.error) == (jobs.FAILED, "the table has no rows")


def test_a_killed_job_says_so_and_starts_again_and_can_be_cancelled(project):
    jobs.start(project, "wait")
    process(project).kill()
    assert ended(project, "wait").state == jobs.KILLED
    jobs.start(project, "wait")
    assert jobs.status(project, "wait").state == jobs.RUNNING
    running = process(project)
    jobs.cancel(project, "wait")
    assert jobs.status(project, "wait").state == jobs.CANCELLED
    assert psutil.wait_procs([running], timeout=10)[0] == [running]
