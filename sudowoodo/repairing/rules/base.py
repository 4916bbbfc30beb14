"""What all rules share."""

from abc import ABC, abstractmethod


class Rule(ABC):
    """An edit of one value. Rules are frozen dataclasses, so one rule suggested by two examples is one rule."""

    @abstractmethod
    def apply(self, value: str, beside: str) -> str:
        """The edited value, or `value` where the rule does not apply. `beside` is the row's value in `partner`."""

    @abstractmethod
    def title(self, value: str) -> str:
        """What the rule does to this value, in words. Repairs with one title are reviewed together."""

    @property
    def partner(self) -> str | None:
        """The other column that the rule reads."""
        return None

    @property
    def doubt(self) -> float:
        """The number of counter-examples that the rule starts with: the bolder, the more."""
        return 0.4

    @property
    def travels(self) -> bool:
        """Whether the fault belongs to the file and not to a column, so that the rule is worth trying on all."""
        return False
