"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """The input cannot be used. The message is one line that names the cause and the way on."""


def some_of(values: Iterable[object], most: int = 5) -> str:
    """List a few values for a message.

    >>> some_of("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    listed = list(values)
    shown = ", ".join(map(repr, listed[:most]))
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"
