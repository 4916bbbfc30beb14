"""Words that stand for one another: numerals in any notation, and given names with their nicknames."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy import nicknames

# Larger Roman numerals need the letters L, C, D and M, which collide with words and initials.
MAX_NUMERAL = 39
CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def format_roman_numeral(number: int) -> str:
    """For a `number` from 1 to `MAX_NUMERAL`.

    >>> format_roman_numeral(29)
    'xxix'
    """
    return "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]


def parse_numerals(words: pa.Array) -> np.ndarray:
    """The integer that each folded word denotes, or NaN.

    >>> parse_numerals(pa.array(["07", "vii", "seventh", "seven", "severn"])).tolist()
    [7.0, 7.0, 7.0, 7.0, nan]
    """
    digits = pc.if_else(pc.ascii_is_decimal(words), pc.utf8_slice_codeunits(words, -15), None)
    names, values = _build_numeral_table()
    named = values.take(pc.index_in(words, names.cast(words.type)))
    return pc.coalesce(digits.cast(pa.float64()), named).to_numpy(zero_copy_only=False)


def index_given_names(words: pa.Array) -> np.ndarray:
    """Each folded word's index among the known given names and nicknames, or -1."""
    names, _ = _build_nickname_table()
    return pc.index_in(words, names.cast(words.type)).fill_null(-1).to_numpy()


def are_nicknames(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether either name is a nickname of the other. The arguments come from `index_given_names`.

    >>> bob, robert, ann = index_given_names(pa.array(["bob", "robert", "ann"]))
    >>> are_nicknames(np.array([bob, bob, -1]), np.array([robert, ann, -1])).tolist()
    [True, False, False]
    """
    return _build_nickname_table()[1][first, second]


@cache
def _build_numeral_table() -> tuple[pa.Array, pa.Array]:
    numerals = [format_roman_numeral(number) for number in range(1, MAX_NUMERAL + 1)]
    table = {name: float(number) for names in (numerals, CARDINALS, ORDINALS) for number, name in enumerate(names, 1)}
    return pa.array(list(table)), pa.array(list(table.values()))


@cache
def _build_nickname_table() -> tuple[pa.Array, np.ndarray]:
    """The names, and their symmetric relation. Its last row and column, for the index -1, are false."""
    lookup = nicknames.NickNamer().nickname_lookup
    codes, names = pd.factorize(np.array([[name, one] for name in lookup for one in lookup[name]]).ravel(), sort=True)
    related = np.zeros((len(names) + 1,) * 2, bool)
    related[codes[::2], codes[1::2]] = related[codes[1::2], codes[::2]] = True
    return pa.array(names.tolist()), related
