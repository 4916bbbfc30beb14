"""Two items side by side, with the text marked that one has and the other lacks."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import pandas as pd
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from sudowoodo.values.dates import DateStyle
from sudowoodo.values.numbers import NumberStyle
from sudowoodo.values.spelling import LONGEST_VALUE

LONGEST_SHOWN = 2_000
# A word this much like one on the other side (of 100) is a misspelling of it, and only its odd letters are marked.
MISSPELLING = 70
# A word of this length is also looked for with the other side's spaces and punctuation removed.
SHORTEST_CODE = 4
_WORD = re.compile(r"([^\W_]+)")

Columns = Sequence[str]


class Span(NamedTuple):
    text: str
    differs: bool


class Row(NamedTuple):
    """A side is None if its table has no such column."""

    name: str
    left: list[Span] | None
    right: list[Span] | None

    @property
    def agrees(self) -> bool:
        """Both items have a value, and nothing in them differs."""
        return bool(self.left and self.right and not any(span.differs for span in (*self.left, *self.right)))


def side_by_side(left: pd.Series, right: pd.Series, fields: Sequence[tuple[Columns, Columns]] = ()) -> list[Row]:
    """A row per field, then per other column, leaving out those that are blank in both items."""
    left_over, right_over = _unpaired(left, fields, 0), _unpaired(right, fields, 1)
    rest = [
        ([name] if name in left_over else [], [name] if name in right_over else [])
        for name in dict.fromkeys([*left_over, *right_over])
    ]
    whole_left, whole_right = _text(left, left.index), _text(right, right.index)
    rows = []
    for left_columns, right_columns in [*fields, *rest]:
        one, other = _text(left, left_columns), _text(right, right_columns)
        names = dict.fromkeys(" + ".join(columns) for columns in (left_columns, right_columns) if columns)
        if one or other:
            same = _same_value(one, other)
            on_left = marked(one, one if same else other, whole_right) if left_columns else None
            on_right = marked(other, other if same else one, whole_left) if right_columns else None
            rows.append(Row(" / ".join(names), on_left, on_right))
    return rows


def marked(text: str, other: str, elsewhere: str = "") -> list[Span]:
    """Cut `text` into spans, marking what `other` lacks. Case, punctuation, word order and a blank do not differ.

    Nor does a longer word that is `elsewhere` in the other item, as a model number may be in its title.

    >>> [span.text for span in marked("Jon SMITH, KX-TS108 red", "smith john kxts108 blue") if span.differs]
    ['red']
    >>> [span.text for span in marked("john", "Jon") if span.differs]
    ['h']
    """
    words = _WORD.findall(other.lower())
    if not words:
        return [Span(text, False)] if text else []
    known = {*words, *(word for word in _WORD.findall(elsewhere.lower()) if len(word) >= SHORTEST_CODE)}
    running = " ".join(_WORD.findall(f"{other} {elsewhere}".lower()))
    spans = []
    for chunk in re.split(r"(\s+)", text):
        if _found("".join(_WORD.findall(chunk.lower())), known, running):
            spans.append(Span(chunk, False))
            continue
        for piece in _WORD.split(chunk):
            plain = not _WORD.match(piece) or _found(piece.lower(), known, running)
            spans += [Span(piece, False)] if plain else _odd_letters(piece, words)
    return _joined([span for span in spans if span.text])


def _joined(spans: list[Span]) -> list[Span]:
    """Neighbours of one kind as one span. Spaces and punctuation between two differences are part of them."""
    runs = [
        Span("".join(span.text for span in run), differs) for differs, run in groupby(spans, lambda span: span.differs)
    ]
    inner = range(1, len(runs) - 1)
    bridged = [
        Span(run.text, run.differs or (place in inner and not _WORD.search(run.text))) for place, run in enumerate(runs)
    ]
    return runs if bridged == runs else _joined(bridged)


def _found(word: str, known: set[str], running: str) -> bool:
    """Whether it is a known word or, as a code may be, several neighbours in the `running` text put together."""
    if word in known or not word:
        return True
    joined = len(word) >= SHORTEST_CODE and word in running.replace(" ", "")
    return joined and bool(re.search(rf"\b{' ?'.join(word)}\b", running))


def _same_value(one: str, other: str) -> bool:
    """Whether these are one number or date in two spellings."""
    if one == other or not all(any(map(str.isdigit, text)) and len(text) <= LONGEST_VALUE for text in (one, other)):
        return False
    styles: list[DateStyle | NumberStyle] = [DateStyle.of([one, other], ""), NumberStyle.of([one, other])]
    return any(style.respell(one) and style.respell(one) == style.respell(other) for style in styles)


def _odd_letters(word: str, words: list[str]) -> list[Span]:
    nearest = process.extractOne(word.lower(), words, scorer=fuzz.ratio, score_cutoff=MISSPELLING)
    # A number or a code that is nearly the same is still another one.
    if not nearest or not word.isalpha() or len(word) != len(word.lower()):
        return [Span(word, True)]
    steps = Indel.opcodes(word.lower(), nearest[0])
    return [Span(word[step.src_start : step.src_end], step.tag != "equal") for step in steps]


def _unpaired(item: pd.Series, fields: Sequence[tuple[Columns, Columns]], side: int) -> list[str]:
    return [name for name in item.index if not any(name in field[side] for field in fields)]


def _text(item: pd.Series, columns: Iterable[str]) -> str:
    text = " ".join(str(item[name]) for name in columns).strip()
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
