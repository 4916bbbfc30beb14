"""Slow answers about a task, each worked out once however many threads ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Any


class Kept:
    def __init__(self, task: Callable[[], object]) -> None:
        self._task = task
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def __call__[Value](self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(task, *arguments)`."""
        key = (compute, arguments)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                self._values[key] = compute(self._task(), *arguments)
        return self._values[key]
