"""Rules that need no example: nearly all of a column is written one way, and a few cells say the same otherwise."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.rules.numbers import read_amount
from sudowoodo.repairing.rules.templates import FEWEST_MASK_DIGITS, Mask
from sudowoodo.repairing.rules.text import TIDYINGS
from sudowoodo.repairing.shapes import is_placeholder, quoted, shape

FEWEST_CELLS = 20
MOST = 0.75
NEARLY_ALL = 0.9
LONGEST_ACRONYM = 4
SAMPLE = 200
POLLED_CELLS = 5000
_UNIT = re.compile(r"[$€£¥%]|usd|eur|gbp|[kmc]?[gml]|lbs?|oz|ft|in|mi|mins?|hrs?|yrs?|years?|days?|°[cf]?")
_DAY_FORMATS = [
    *(gap.join(parts) for gap in "-/." for parts in (("%Y", "%m", "%d"), ("%m", "%d", "%Y"), ("%d", "%m", "%Y"))),
    *(
        form.replace("%b", month)
        for form in ("%d %b %Y", "%b %d, %Y", "%b %d %Y", "%d-%b-%Y")
        for month in ("%b", "%B")
    ),
]

Convention = tuple[Rule, int]  # and the number of cells that keep to it


@dataclass(frozen=True)
class Conform(Rule):
    name: str
    changes: dict[str, str] = field(compare=False)

    def apply(self, value: str, beside: str) -> str:
        return self.changes.get(value, value)

    def title(self, value: str) -> str:
        return self.name


def conventions(cells: list[str]) -> Iterator[Convention]:
    counts = Counter({value: count for value, count in Counter(cells).items() if not is_placeholder(value)})
    if counts.total() >= FEWEST_CELLS:
        for find in (_tidiness, _dates, _punctuation, _units):
            yield from find(counts)


def layout(cells: list[str]) -> str | None:
    """The commonest shape in a column of values made of several numbers, such as dates or times."""
    shapes = Counter(shape(value) for value in cells[: 5 * SAMPLE] if not is_placeholder(value)).most_common(1)
    return shapes[0][0] if shapes and shapes[0][0].count("9") > 1 and shapes[0][0] != "9.9" else None


def _conform(name: str, counts: Counter[str], edit: Callable[[str], str], share: float) -> Iterator[Convention]:
    changes = {value: new for value in counts if (new := edit(value)) != value}
    kept = counts.total() - sum(counts[value] for value in changes)
    if changes and kept >= share * counts.total():
        yield Conform(name, changes), kept


def _commonest(counts: Counter[str], trait: Callable[[str], str | None]) -> str | None:
    """The trait of most cells, if most have the same."""
    traits: Counter[str | None] = Counter()
    for value, count in Counter(islice(counts.elements(), 0, None, counts.total() // POLLED_CELLS + 1)).items():
        traits[trait(value)] += count
    found, count = traits.most_common(1)[0]
    return found if count >= MOST * traits.total() else None


def _tidiness(counts: Counter[str]) -> Iterator[Convention]:
    # Spaces around a value do harm where they part it from the same value without them, or make a number text.
    yield from _conform("trim spaces", counts, lambda v: v.strip() if _is_known(v.strip(), counts) else v, MOST)
    yield from _conform("mend the encoding", counts, TIDYINGS["mend the encoding"], 0)
    common = [value for value, _ in counts.most_common(SAMPLE)]
    for name, test in (
        ("write in capitals", str.isupper),
        ("write in lower case", str.islower),
        ("capitalise each word", str.istitle),
    ):
        if sum(count for value, count in counts.items() if test(value)) >= NEARLY_ALL * counts.total():
            recase = TIDYINGS[name]
            # A short or mixed spelling may be meant: IPA, McAdam, pH.
            plain = {v for v in counts if (v.isupper() or v.islower()) and sum(map(str.isalpha, v)) > LONGEST_ACRONYM}
            plain = {value for value in plain if recase(value) != value and not _is_mistyped(value, counts, common)}
            yield from _conform(name, counts, lambda v: recase(v) if v in plain else v, NEARLY_ALL)  # noqa: B023


def _is_mistyped(value: str, counts: Counter[str], common: list[str]) -> bool:
    """Whether it is "arried" for "Married", which "Arried" would only hide."""
    near = process.extract(value, common, scorer=OSA.distance, score_cutoff=1)
    return any(counts[other] > counts[value] and other.lower() != value.lower() for other, _, _ in near)


def _is_known(value: str, counts: Counter[str]) -> bool:
    return value in counts or not any(map(str.isalpha, value))


def _dates(counts: Counter[str]) -> Iterator[Convention]:
    built = _commonest(counts, lambda value: shape(value) if re.search(r"\d{4}", value) else None)
    if built is None or not re.fullmatch(r"(9|Aa)\W+(9|Aa)\W+9", built):
        return
    families: dict[str, list[str]] = {}
    for value in counts:
        families.setdefault(re.sub(r"\d{4}", "Y", value).startswith("Y") * "Y" + shape(value), []).append(value)
    usual = max(families.values(), key=lambda values: sum(map(counts.__getitem__, values)))
    form = _only_format(usual[:SAMPLE])
    if form is None or not all(day.strftime(form) == v for v in usual[:SAMPLE] if (day := _day(v, form))):
        return
    changes: dict[str, str] = {}
    for values in families.values():
        if values is not usual and (other := _only_format(values[:SAMPLE])):
            changes |= {value: day.strftime(form) for value in values if (day := _day(value, other))}
    yield from _conform(f"write dates like {quoted(usual[0])}", counts, lambda v: changes.get(v, v), MOST)


def _only_format(values: list[str]) -> str | None:
    """The format that reads nearly all the values, unless another reads as many of them as other days."""
    read = {form: [_day(value, form) for value in values] for form in _DAY_FORMATS if _day(values[0], form)}
    fits = {form: sum(map(bool, days)) for form, days in read.items()}
    best = [form for form, count in fits.items() if count == max(fits.values()) >= MOST * len(values)]
    return best[0] if best and all(read[form] == read[best[0]] for form in best) else None


def _day(value: str, form: str) -> datetime | None:
    try:
        return datetime.strptime(value, form)
    except ValueError:
        return None


def _punctuation(counts: Counter[str]) -> Iterator[Convention]:
    mask = _commonest(counts, lambda value: None if read_amount(value) else re.sub(r"\d", "9", value))
    # Telephone and account numbers. The parts of a date or a time may be in another order.
    if (
        mask
        and mask.count("9") > FEWEST_MASK_DIGITS
        and re.search(r"(?<!9)999(?!9)", mask)
        and mask.lower() == mask.upper()
    ):
        rule = Mask(mask)
        yield from _conform(rule.title(""), counts, lambda value: rule.apply(value, ""), MOST)


def _units(counts: Counter[str]) -> Iterator[Convention]:
    frame = _commonest(counts, lambda value: f"{a.prefix}\0{a.suffix}" if (a := read_amount(value)) else None)
    if frame is None:
        return
    amounts = {value: amount for value in counts if (amount := read_amount(value))}
    prefix, suffix = frame.split("\0")
    usual = {value: amount for value, amount in amounts.items() if (amount.prefix, amount.suffix) == (prefix, suffix)}
    unit = next(iter(usual.values())).unit
    low, high = np.percentile([float(amount.number) for amount in usual.values()], [0, 100])
    large = [value for value, amount in usual.items() if amount.number >= 1000]
    ungrouped = sum("," not in value for value in large) >= MOST * len(large) > 0
    others = {amount.unit for amount in amounts.values() if _UNIT.fullmatch(amount.unit)} - {unit}

    def conform(value: str) -> str:
        amount = amounts.get(value)
        if amount is None or not low <= amount.number <= high:
            return value
        # Two different units may well be meant. One unit that only some cells spell out is the column's.
        if not (amount.unit == unit or (not unit and others == {amount.unit})):
            return value
        if amount.unit == "" and (amount.prefix + amount.suffix).strip():
            return value
        return prefix + (amount.digits.replace(",", "") if ungrouped else amount.digits) + suffix

    yield from _conform(f"write numbers like {quoted(next(iter(usual)))}", counts, conform, MOST)
