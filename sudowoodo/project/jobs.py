"""Slow work in a process of its own, which outlives the browser tab and the server and reports through the project."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import psutil

from sudowoodo.project.store import Project

RUNNING, DONE, FAILED, CANCELLED, KILLED = "running", "done", "failed", "cancelled", "killed"
LOGS = "logs"
# A process's start time is derived from the clock, which gets adjusted.
CLOCK_TOLERANCE_SECONDS = 2


@dataclass(frozen=True)
class Job:
    """The last that a job said of itself. `seconds_left` is for the current stage."""

    state: str
    stage: str = "Starting"
    done: int = 0
    total: int = 1
    seconds: float = 0
    seconds_left: float | None = None
    losses: list[float] = field(default_factory=list)
    error: str = ""


def start(project: Project, name: str, **arguments: Any) -> None:
    """Run the project's method `name(progress, **arguments)` as a job, unless that job is running already."""
    kind = type(project)
    words = [kind.__module__, kind.__qualname__, str(project.folder), name, json.dumps(arguments)]
    (project.folder / LOGS).mkdir(exist_ok=True)
    with project.transaction():
        if (job := status(project, name)) and job.state == RUNNING:
            return
        with (project.folder / LOGS / f"{name}.log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "sudowoodo.project.worker", *words],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Keep the server's Ctrl+C from reaching the job. Each system ignores the other's way.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        started = psutil.Process(process.pid).create_time()
        threading.Thread(target=process.wait, daemon=True).start()
        project.database.change("REPLACE INTO jobs VALUES (?, ?, ?, ?, '{}')", name, RUNNING, process.pid, started)


def status(project: Project, name: str) -> Job | None:
    """None if the job was never started. One whose process is gone without a last word was killed."""
    with project.database.transaction(write=False):  # The job cannot finish between the two looks.
        rows = project.database.rows("SELECT state, pid, started, report FROM jobs WHERE name = ?", name)
        if not rows:
            return None
        state, pid, started, report = rows[0]
        job = Job(state, **json.loads(report))
        if state != RUNNING:
            return job
        return replace(job, seconds=time.time() - started) if _process(pid, started) else replace(job, state=KILLED)


def cancel(project: Project, name: str | None = None) -> None:
    """Stop one job, or all of them. The project stays as it was before they started."""
    query = "SELECT name, pid, started FROM jobs WHERE state = ? AND name = coalesce(?, name)"
    with project.transaction():
        for found, pid, started in project.database.rows(query, RUNNING, name):
            if process := _process(pid, started):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            project.database.change("UPDATE jobs SET state = ? WHERE name = ?", CANCELLED, found)


def report(project: Project, name: str, job: Job) -> None:
    """For the job's own process. Says nothing if the job has been cancelled or started again."""
    details = {key: value for key, value in vars(job).items() if key != "state"}
    project.database.change(
        # On Windows the process that was started is a launcher, and this one is its child.
        "UPDATE jobs SET state = ?, report = ? WHERE name = ? AND state = ? AND pid IN (?, ?)",
        *(job.state, json.dumps(details), name, RUNNING, os.getpid(), os.getppid()),
    )


def _process(pid: int, started: float) -> psutil.Process | None:
    """The job's process if it is alive, and not a stranger that was given its number later."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < CLOCK_TOLERANCE_SECONDS and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
