"""The wall time and peak memory of a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

SUDOWOODO = (sys.executable, "-m", "sudowoodo")


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    failure: str


def timed(words: Sequence[object], **options: Any) -> Run:
    """The `options` are those of `subprocess.Popen`."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, words)), stdout=log, stderr=log, **options)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, code = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        log.seek(0)
        failure = f"failed ({code}): {log.read().strip().rpartition(os.linesep)[2]}" if code else ""
    return Run(seconds, usage.ru_maxrss / 1024, failure)


def sudowoodo(*words: object, **options: Any) -> Run:
    """The command, which must succeed."""
    run = timed([*SUDOWOODO, *words], **options)
    if run.failure:
        sys.exit(f"sudowoodo {words[0]} {run.failure}")
    return run
