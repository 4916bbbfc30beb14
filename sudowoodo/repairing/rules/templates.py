"""Rules that take a short value apart and put it together again: dates, names, telephone numbers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import islice, product

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.rules.text import token_pattern
from sudowoodo.repairing.shapes import quoted, tokens

MOST_TOKENS = 16
MOST_READINGS = 96
FEWEST_MASK_DIGITS = 6
CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:length].lower(): n for n, name in enumerate(MONTHS, 1) for length in (3, 4, None)}
_MONTH_NUMBERS |= {f"{n:0{width}}": n for n in range(1, 13) for width in (1, 2)}

# How a token may change on its way. One that raises KeyError does not fit the token.
CHANGES: dict[str, Callable[[str], str]] = {
    "same": str,
    "padded": lambda token: token.zfill(2) if token.isdecimal() else token,
    "unpadded": lambda token: token.lstrip("0") or "0",
    "short year": lambda token: token[2:] if re.fullmatch(r"(19|20)\d\d", token) else token,
    "long year": lambda token: ("20" if token < str(CENTURY_PIVOT) else "19") + token if len(token) == 2 else token,
    "month number": lambda token: str(_MONTH_NUMBERS[token.lower()]),
    "padded month number": lambda token: f"{_MONTH_NUMBERS[token.lower()]:02}",
    "month name": lambda token: MONTHS[_MONTH_NUMBERS[token.lower()] - 1],
    "short month name": lambda token: MONTHS[_MONTH_NUMBERS[token.lower()] - 1][:3],
    "upper": str.upper,
    "lower": str.lower,
    "capitalised": str.capitalize,
}
_DATE_ORDERS = ("%m %d %y", "%d %m %y", "%m %d %Y", "%d %m %Y", "%Y %m %d")


@dataclass(frozen=True)
class Template(Rule):
    """For values that match `pattern`, join `parts`: constant text, or a token's position and its change."""

    pattern: str
    parts: tuple[str | tuple[int, str], ...]
    date_order: str  # if the example became a date, so must every value
    example: tuple[str, str] = field(compare=False)

    def apply(self, value: str, beside: str) -> str:
        if not re.fullmatch(self.pattern, value):
            return value
        found = tokens(value)
        try:
            new = "".join(part if isinstance(part, str) else CHANGES[part[1]](found[part[0]]) for part in self.parts)
        except KeyError:
            return value
        return new if not self.date_order or _is_date(new, self.date_order) else value

    def title(self, value: str) -> str:
        return f"like {quoted(self.example[0])} → {quoted(self.example[1])}"


@dataclass(frozen=True)
class Mask(Rule):
    """Pour a value's digits into the places of `mask`, which are written 9."""

    mask: str

    def apply(self, value: str, beside: str) -> str:
        digits = re.findall(r"\d", value)
        if len(digits) != self.mask.count("9") or any(map(str.isalpha, value)):
            return value
        return self.mask.replace("{", "{{").replace("}", "}}").replace("9", "{}").format(*digits)

    def title(self, value: str) -> str:
        return f"punctuate like {quoted(self.mask)}"


@dataclass(frozen=True)
class Pad(Rule):
    width: int

    def apply(self, value: str, beside: str) -> str:
        return value.zfill(self.width) if value.isdecimal() else value

    def title(self, value: str) -> str:
        return f"pad with zeros to {self.width} digits"


@dataclass(frozen=True)
class Clock(Rule):
    """Write a time of day on the 24-hour clock or, given the marks for morning and afternoon, the 12-hour one."""

    marks: tuple[str, str] | None
    width: int

    def apply(self, value: str, beside: str) -> str:
        found = re.fullmatch(r"(\d\d?)(:\d\d(?::\d\d)?) ?(?:([ap])\.?(?:m\.?)?)?", value, re.I)
        if not found:
            return value
        hour, rest, half = int(found.group(1)), found.group(2), found.group(3)
        if half:
            hour = hour % 12 + 12 * (half.lower() == "p")
        if self.marks is None:
            return f"{hour:0{self.width}}{rest}"
        return f"{hour % 12 or 12:0{self.width}}{rest}{self.marks[hour >= 12]}"

    def title(self, value: str) -> str:
        return f"write times like {quoted(self.apply('21:30', ''))}"


def template_rules(old: str, new: str, sample: list[str]) -> Iterator[Rule]:
    """Each reading of how the tokens of `new` came from those of `old`. Further examples tell them apart.

    Until they do, the first counts: the plainest, and then the one that makes dates of most of the column's `sample`.
    """
    if new.isdecimal() and new.startswith("0"):
        yield Pad(len(new))
    if time := re.fullmatch(r"\d\d?:[\d:]+( ?[ap]\.?m\.?)?", new, re.I):
        mark = time.group(1)
        marks = mark and (mark.translate(str.maketrans("pP", "aA")), mark.translate(str.maketrans("aA", "pP")))
        yield from (Clock(marks or None, width) for width in ((1, 2) if mark else (2, 1)))
    digits = re.findall(r"\d", new)
    orders = [order for order in _DATE_ORDERS if _is_date(new, order)]
    if digits == re.findall(r"\d", old) and len(digits) >= FEWEST_MASK_DIGITS and not (orders and not old.isdecimal()):
        yield Mask(re.sub(r"\d", "9", new))
    source, target = tokens(old), tokens(new)
    if not 1 < len(source) <= MOST_TOKENS or len(target) > MOST_TOKENS:
        return
    readings = (parts for parts in islice(product(*(_origins(token, source) for token in target)), MOST_READINGS**2))
    templates = []
    for parts in islice(filter(_uses_tokens_once, readings), MOST_READINGS):
        used = {part[0] for part in parts if not isinstance(part, str)}
        for sized in (False, True):
            pattern = "".join(_pattern(token, place in used, sized) for place, token in enumerate(source))
            templates += [Template(pattern, parts, order, (old, new)) for order in orders or [""]]

    def rank(template: Template) -> tuple[int, int]:
        years = sum(not isinstance(part, str) and part[1].endswith("year") for part in template.parts)
        return years, sum(template.apply(value, "") == value for value in sample) if orders else 0

    yield from sorted(templates, key=rank)


def _origins(token: str, source: list[str]) -> list[str | tuple[int, str]]:
    if not token.isalnum():
        return [token]
    found: list[str | tuple[int, str]] = []
    for place, other in enumerate(source):
        fitting = [name for name in CHANGES if _changed(other, name) == token]
        # A token that stays as it is may yet be padded or unpadded, where another value needs it.
        if "same" in fitting:
            fitting = ["padded", "unpadded"] if token.isdecimal() and len(token) <= 2 else ["same"]
        found += [(place, name) for name in fitting if _changed(other, name) == token]
    return found or ([token] if token.isalpha() or not token.strip("0") else [])


def _changed(token: str, name: str) -> str | None:
    try:
        return CHANGES[name](token)
    except KeyError:
        return None


def _uses_tokens_once(parts: tuple[str | tuple[int, str], ...]) -> bool:
    places = [part[0] for part in parts if not isinstance(part, str)]
    invents_words = any(isinstance(part, str) and part.isalpha() for part in parts)
    return len(set(places)) == len(places) > invents_words


def _pattern(token: str, used: bool, sized: bool) -> str:
    if token.isdecimal() and sized:
        return r"\d{1,2}" if len(token) <= 2 else rf"\d{{{len(token)}}}"
    # Only this very word is known to be dispensable.
    return token_pattern(token) if used or token.isdecimal() else re.escape(token)


@lru_cache(maxsize=1 << 14)
def _is_date(value: str, order: str) -> bool:
    try:
        datetime.strptime(re.sub(r"[/.-]", " ", value), order)
    except ValueError:
        return False
    return True
