"""Thread settings for native code: torch, faiss, scikit-learn and sparse-dot-topn each load their own OpenMP."""

import operator
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor


def set_passive_wait_policy() -> None:
    """Make idle OpenMP threads sleep, since spinning ones slow down every other runtime and process.

    Each runtime reads the variable once, when it is loaded.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def get_thread_count() -> int:
    """`OMP_NUM_THREADS`, which torch and scikit-learn read themselves, or else the CPUs that this process may use."""
    requested = os.environ.get("OMP_NUM_THREADS", "")
    return (int(requested) if requested.isdecimal() else 0) or os.process_cpu_count() or 1


def get_faiss_thread_count() -> int:
    """One on macOS, where multithreaded faiss crashes beside torch's OpenMP (pytorch#149201, faiss-wheels#73)."""
    return 1 if sys.platform == "darwin" else get_thread_count()


def map_concurrently[Argument, Result](
    function: Callable[[Argument], Result], arguments: Sequence[Argument]
) -> list[Result]:
    """As `run_concurrently`, for one function. A single argument needs no thread."""
    return run_concurrently([partial(function, argument) for argument in arguments])


def run_concurrently(calls: Sequence[Callable[[], Any]], is_worthwhile: bool = True) -> list[Any]:
    """The results of independent `calls`, in order. NumPy, SciPy and Arrow release the GIL, so threads suffice."""
    if not is_worthwhile or len(calls) < 2 or get_thread_count() == 1:
        return [call() for call in calls]
    with ThreadPoolExecutor(get_thread_count()) as pool:
        return list(pool.map(operator.call, calls))
