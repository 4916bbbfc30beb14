"""Which columns of one table are compared with which of the other."""

from typing import NamedTuple


class Field(NamedTuple):
    """Columns whose text, joined by spaces, says the same thing: `Field(("first", "last"), ("name",))`."""

    left: tuple[str, ...]
    right: tuple[str, ...]

    @property
    def title(self) -> str:
        return " / ".join(dict.fromkeys(" + ".join(names) for names in self))
