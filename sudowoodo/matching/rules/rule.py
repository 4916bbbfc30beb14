"""What a user states: when these columns agree or differ so, the pair is a match, or is none."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from sudowoodo.errors import InputError, some_of

# Each test, with the words that follow a column's name.
TESTS = {
    "same": "is the same",
    "different": "differs",
    "similar": "is nearly the same",
    "unlike": "is very different",
    "other numbers": "has other numbers",
    "other year": "has another year",
}


class Condition(NamedTuple):
    """A test of a pair's value in the `left` column against its value in the `right` one."""

    left: str
    right: str
    test: str

    def __str__(self) -> str:
        return f"{' / '.join(dict.fromkeys([self.left, self.right]))} {TESTS[self.test]}"


@dataclass(frozen=True)
class Rule:
    """Votes for a match, or against one, on the pairs that meet all its conditions. On the others it abstains."""

    conditions: tuple[Condition, ...]
    match: bool

    def __post_init__(self) -> None:
        if not self.conditions:
            raise InputError("a rule needs at least one condition")
        if unknown := [test for *_, test in self.conditions if test not in TESTS]:
            raise InputError(f"there is no test {some_of(unknown)}; a rule can use {some_of(TESTS, len(TESTS))}")
        # So that two ways to state one rule are equal.
        object.__setattr__(self, "conditions", tuple(sorted({Condition(*given) for given in self.conditions})))

    @classmethod
    def when(cls, tests: Mapping[str | tuple[str, str], str], *, match: bool) -> Self:
        """From a test for each column, or for each left and right column.

        >>> print(Rule.when({("isbn", "code"): "same", "title": "similar"}, match=True))
        isbn / code is the same and title is nearly the same: match
        """
        named = (((name, name) if isinstance(name, str) else name, test) for name, test in tests.items())
        return cls(tuple(Condition(left, right, test) for (left, right), test in named), match)

    def missing_from(self, left: Container[str], right: Container[str]) -> list[str]:
        """The columns that the rule needs and that are not among these."""
        wanted = (side for one in self.conditions for side in ((one.left, left), (one.right, right)))
        return sorted({name for name, columns in wanted if name not in columns})

    def __str__(self) -> str:
        return f"{' and '.join(map(str, self.conditions))}: {'match' if self.match else 'no match'}"
