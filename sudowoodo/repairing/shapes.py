"""What a value looks like, apart from what it says."""

import re
from collections.abc import Iterable

import numpy as np

TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(
    r"[\s?._*-]*|\W*(n/?a|n\.a|nan|nil|null|none|empty|blank|missing|unknown|tbd|not (available|known))\W*", re.I
)


def tokens(value: str) -> list[str]:
    """Runs of letters, runs of digits and single other characters.

    >>> tokens("12.0 oz")
    ['12', '.', '0', ' ', 'oz']
    """
    return TOKEN.findall(value)


def shape(value: str) -> str:
    """The value with each number as 9 and each word as A, a or Aa, after its case.

    >>> shape("Flat 12b, NY")
    'Aa 9a, A'
    """
    return "".join(map(_token_shape, tokens(value)))


def _token_shape(token: str) -> str:
    if token.isdecimal():
        return "9"
    if token.isalpha():
        return "A" if token.isupper() else "a" if token.islower() else "Aa"
    return token


def outline(value: str) -> str:
    """The kinds of token in a value, in no order: coarse enough to compare free text.

    >>> outline("Rose Hill") == outline("Stow on Wold".title())
    True
    """
    return "".join(sorted({_token_shape(token) for token in tokens(value.strip())} - {" "}))


def is_placeholder(value: str) -> bool:
    """Whether the value is blank, or one of the usual ways to write that there is no value."""
    return _PLACEHOLDER.fullmatch(value) is not None


def placeholders(values: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(is_placeholder, values), dtype=bool)


def quoted(value: str, most: int = 40) -> str:
    """A value as it stands in a sentence."""
    if not value:
        return "a blank"
    return f"'{value}'" if len(value) <= most else f"'{value[: most - 1]}…'"
