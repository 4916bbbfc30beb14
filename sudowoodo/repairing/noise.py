"""The slips that turn a right value into a wrong one: how likely each is, and how to make more (HoloDetect)."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from numpy.random import Generator
from rapidfuzz.distance import OSA, Levenshtein

KINDS = ("replace", "insert", "delete", "transpose", "double")
PRIOR_SLIPS = 8.0  # the slips seen outweigh the assumption that all are alike once there are this many
MOST_SLIPS = 3
MOST_CHARACTERS = 1000
_STYLE = re.compile(r"(?<!\d)[\s.,'_-](?!\d)|\s|(?<=[^\W\d])[.,'_-]")


class Slip(NamedTuple):
    kind: str
    old: str
    new: str


RESTYLING = Slip("restyle", "", "")


def slips(right: str, wrong: str) -> tuple[Slip, ...]:
    """The distinct slips between two values, or none if they are too far apart for a typo.

    A slip made again and again counts once, as when a key is stuck or a scanner misreads one letter.

    >>> slips("banana", "bxnxnx")
    (Slip(kind='replace', old='a', new='x'),)
    """
    if not right or not wrong or len(right) > MOST_CHARACTERS:
        return ()
    if len(right) == len(wrong):
        pairs = {(a, b) for a, b in zip(right, wrong, strict=True) if a != b}
        if len(pairs) == 2 and OSA.distance(right, wrong) == 1:
            return (Slip("transpose", "", ""),)
        if len(pairs) == 1 and len(right) > 1 and (right.replace(*min(pairs)) == wrong or min(pairs)[0].isalpha()):
            return (Slip("replace", *min(pairs)),)
    if len(wrong) == len(right) + 1 and set(wrong) == set(right) and _undoubled(wrong) == _undoubled(right):
        return (Slip("double", "", ""),)
    if Levenshtein.distance(right, wrong, score_cutoff=MOST_SLIPS) > min(MOST_SLIPS, (len(right) + 2) // 4):
        return ()
    return tuple(
        Slip(e.tag, right[e.src_pos] if e.tag != "insert" else "", wrong[e.dest_pos] if e.tag != "delete" else "")
        for e in Levenshtein.editops(right, wrong)
    )


def _undoubled(value: str) -> str:
    return re.sub(r"(.)\1+", r"\1", value)


def is_restyled(right: str, wrong: str) -> bool:
    """Whether two values differ only in case, spacing or punctuation that is no part of a number."""
    return _bare(right) == _bare(wrong) != ""


def typo(right: str, wrong: str) -> tuple[Slip, ...]:
    """The slips of a typo in the wider sense, which takes in restyling. Empty if it is none."""
    if right == wrong:
        return ()
    return (RESTYLING,) if is_restyled(right, wrong) else slips(right, wrong)


@lru_cache(maxsize=1 << 16)
def _bare(value: str) -> str:
    return _STYLE.sub("", value.casefold())


class Noise:
    """The slips seen in (right, wrong) pairs, on top of a belief that any slip can happen."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._seen = [slip for pair in pairs for slip in typo(*pair) if slip != RESTYLING]
        self._slips = Counter(self._seen)
        self._kinds = Counter(slip.kind for slip in self._seen)
        self._typed = Counter((slip.kind, slip.new) for slip in self._seen)
        self._hit = Counter((slip.kind, slip.old) for slip in self._seen)

    def probability(self, slip: Slip) -> float:
        """Of this slip among all that could be made at one place."""
        kind = _smoothed(self._kinds[slip.kind], len(self._seen), 1 / len(KINDS))
        if not slip.new:
            return kind
        any_key = 0.07 if slip.new.isdecimal() and slip.old.isdecimal() else 0.025 if slip.new.isalpha() else 0.005
        typed = _smoothed(self._typed[slip.kind, slip.new], self._kinds[slip.kind], any_key)
        return kind * _smoothed(self._slips[slip], self._hit[slip.kind, slip.old], typed)

    def corrupt(self, value: str, rng: Generator) -> str:
        """The value with one slip of a kind that was seen, or now and then of any kind."""
        place = int(rng.integers(len(value)))
        if rng.random() < len(self._seen) / (len(self._seen) + PRIOR_SLIPS):
            kind, old, new = self._seen[rng.integers(len(self._seen))]
            place = value.index(old) if old and old in value else place
        else:
            keys = string.digits if value[place].isdecimal() else string.ascii_lowercase
            kind, new = KINDS[rng.integers(len(KINDS))], keys[rng.integers(len(keys))]
        if kind == "double":
            return value[: place + 1] + value[place:]
        if kind == "transpose":
            return value[:place] + value[place : place + 2][::-1] + value[place + 2 :]
        return value[:place] + ("" if kind == "delete" else new) + value[place + (kind != "insert") :]


ANY_NOISE = Noise()


def _smoothed(count: int, total: int, prior: float) -> float:
    return (count + PRIOR_SLIPS * prior) / (total + PRIOR_SLIPS)
