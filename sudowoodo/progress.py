"""How long work reports to whoever is waiting for it: a terminal, a job's status or nobody."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """`done` of the `total` units of a stage are finished. Training also gives its latest `loss`."""

    stage: str
    done: int = 0
    total: int = 1
    loss: float | None = None


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """Report to nobody."""
