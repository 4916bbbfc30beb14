"""Keeps the slow work on each column, so that a new label costs only what it touches."""

from collections.abc import Callable, Hashable
from typing import Any


class Memory:
    """Holds one result under each name: the last."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def recall[T](self, name: Hashable, inputs: object, compute: Callable[..., T], *arguments: Any) -> T:
        """`compute(*arguments)`, unless that was last done under this name for equal `inputs`."""
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept[name] = inputs, compute(*arguments)
        return self._kept[name][1]
