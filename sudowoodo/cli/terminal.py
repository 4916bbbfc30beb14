"""Progress bars, drawn only when a person is watching."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

from sudowoodo.progress import Progress, Step


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar on standard error that starts again with each stage."""
    # The default lock is a semaphore between processes, which is reported as leaked after `os._exit`.
    tqdm.set_lock(threading.RLock())
    with tqdm(disable=None, leave=False, bar_format="{desc:<24}{percentage:3.0f}% |{bar:30}| {remaining}") as bar:

        def show(step: Step) -> None:
            if bar.disable:
                return
            if step.stage != bar.desc:
                bar.set_description_str(step.stage, refresh=False)
                bar.reset(step.total)
            bar.update(step.done - bar.n)

        yield show
