"""Numbers and dates as values: each gets one spelling, so that equal values are equal text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from sudowoodo.values import numbers
from sudowoodo.values.dates import DateStyle
from sudowoodo.values.missing import NO_VALUE
from sudowoodo.values.numbers import NumberStyle

Kind = Literal["number", "date", "text"]

SAMPLE_SIZE = 400
TYPED_SHARE = 0.7  # Of a column's cells that must be numbers, or dates. The others are taken for typos.
LONGEST_VALUE = 60
CODE_SHARE = 0.02
SAME_LENGTH_SHARE = 0.9
SHORTEST_LONG_CODE = 7

_CODE = re.compile(r"0[0-9][0-9 ]*|\+[0-9 ]{7,}|[0-9]{16,}")
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'"})


@dataclass(frozen=True)
class Spelling:
    """What a column holds, and how it writes it. Long codes are text that has the style of a number."""

    kind: Kind = "text"
    style: DateStyle | NumberStyle | None = None

    @classmethod
    def of(cls, column: pd.Series, earlier: Spelling | None = None) -> Spelling:
        """Further cells of an `earlier` column are of its kind, and in its style unless they show another."""
        if earlier:
            return replace(earlier, style=earlier.style and earlier.style.continued(_sample(column)))
        sample = _sample(column)
        if not sample:
            return cls()
        date_style = DateStyle.of(sample, str(column.name))
        if _mostly([date_style.respell(text) for text in sample]):
            return cls("date", date_style)
        number_style = NumberStyle.of(sample)
        plain = [number_style.respell(text) for text in sample]
        if sum(1 for text in sample if _CODE.fullmatch(text)) >= CODE_SHARE * len(sample) or not _mostly(plain):
            return cls()
        return cls("text" if _are_long_codes(plain) else "number", number_style)

    @classmethod
    def from_dict(cls, stored: dict) -> Spelling:
        """The inverse of `dataclasses.asdict`."""
        return cls(
            stored["kind"],
            stored["style"] and (DateStyle if stored["kind"] == "date" else NumberStyle)(**stored["style"]),
        )

    def respell(self, column: pd.Series) -> pd.Series:
        """Respells each distinct cell that is not in the one spelling already."""
        if not self.style:
            return column
        settled = column.str.fullmatch(f"(?:{self.style.settled})?") & (column.str.len() <= numbers.FLOAT_DIGITS)
        pending = ~settled.to_numpy()
        if not pending.any():
            return column
        codes, distinct = pd.factorize(column[pending])
        spellings = pd.array([self.style.respell(_tidy(text)) or text for text in distinct.tolist()], dtype="str")
        respelled = column.copy()
        respelled[pending] = spellings.take(codes)
        return respelled

    def respell_alone(self, text: str) -> str:
        """One further cell of the column."""
        return (self.style and self.style.continued([_tidy(text)]).respell(_tidy(text))) or text


def canonical(column: pd.Series) -> tuple[Kind, pd.Series]:
    """The kind of a column of text, and its cells with numbers plain and dates in ISO form.

    Cells that do not parse keep their text, as does a date whose day and month the column does not tell apart.
    Codes, such as postcodes with leading zeros or phone numbers, are text. The order of rows has no effect.

    >>> kind, cells = canonical(pd.Series(["1.234,50 €", "1.200", "12,0", "", "n/a"]))
    >>> kind, cells.tolist()
    ('number', ['1234.5', '1200', '12', '', 'n/a'])
    """
    spelling = Spelling.of(column)
    return spelling.kind, spelling.respell(column)


def unsettled_date(column: pd.Series) -> str | None:
    """A cell that `canonical` leaves as text because its day and month could be either way round, if there is one."""
    sample = _sample(column)
    either = [DateStyle(day_first=True).respell(text) for text in sample]
    if not _mostly(either):
        return None
    style = DateStyle.of(sample, str(column.name))
    return next((text for text, date in zip(sample, either, strict=True) if date and not style.respell(text)), None)


def _sample(column: pd.Series) -> list[str]:
    """Filled cells at even steps through the sorted distinct values, each about as often as the column has it."""
    counts = column[column != ""].value_counts(sort=False)
    if counts.empty:
        return []
    short = counts.index.str.slice(0, LONGEST_VALUE)
    order = short.argsort()
    # The root keeps one placeholder on most rows from hiding what the other cells are.
    ends = np.sqrt(counts.to_numpy()[order]).cumsum()
    steps = (np.arange(SAMPLE_SIZE) + 0.5) * ends[-1] / SAMPLE_SIZE
    picks, repeats = np.unique(order[ends.searchsorted(steps)], return_counts=True)
    texts = map(_tidy, short[picks.repeat(np.minimum(repeats, counts.to_numpy()[picks]))].tolist())
    return [text for text in texts if not NO_VALUE.fullmatch(text)]


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return " ".join(text.split())


def _mostly(parsed: Sequence[str | None]) -> bool:
    return sum(value is not None for value in parsed) >= TYPED_SHARE * len(parsed)


def _are_long_codes(plain: Sequence[str | None]) -> bool:
    """Long whole numbers of one length are ids or phone numbers: two that are close in size are not alike."""
    lengths = Counter(len(text) if text.isdecimal() else 0 for text in plain if text)
    length, count = lengths.most_common(1)[0]
    round_figures = sum(1 for text in plain if text and text.endswith("00"))
    return length >= SHORTEST_LONG_CODE and count >= SAME_LENGTH_SHARE * lengths.total() > 2 * round_figures
