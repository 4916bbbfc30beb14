"""Choose the rules that a column's corrections bear out, one after another (Brill's transformation-based learning)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.rules.moves import move_rules
from sudowoodo.repairing.rules.numbers import Units, number_rules
from sudowoodo.repairing.rules.templates import template_rules
from sudowoodo.repairing.rules.text import Replace, text_rules
from sudowoodo.repairing.shapes import WORD, is_placeholder, outline

SAMPLE_VALUES = 30
MOST_RULES = 12
MOST_SEEDS = 24  # corrections that suggest rules in one round
MOST_JUDGES = 120  # wrong cells, and as many right ones, on which each rule is tried
MOST_REPEATS = 20
LEAST_PROBABILITY = 0.25
PART_WAY = 0.6  # credit for bringing a value closer to the right one
MISS = 0.3  # blame for changing a wrong value into another wrong one
MIX_UP_DOUBT = 1.8


@dataclass(frozen=True)
class Learned:
    """A rule, the probability that a cell is better for it, and the evidence in words."""

    rule: Rule
    probability: float
    evidence: str


@dataclass(frozen=True)
class Record:
    """What a rule did to the labelled cells."""

    mended: float = 0
    helped: float = 0
    missed: float = 0
    broke: float = 0

    @property
    def credit(self) -> float:
        return self.mended + PART_WAY * self.helped

    @property
    def blame(self) -> float:
        return self.broke + MISS * self.missed


def telling(cells: pd.Series, truth: pd.Series) -> pd.Series:
    """A few of a column's labels, by row from 0. Of thousands of approved repairs, some of each kind say as much."""
    if len(truth) <= MOST_REPEATS:
        return truth
    lessons = pd.DataFrame({"value": cells.array[truth.index], "right": truth})
    lessons = lessons[lessons.groupby(["value", "right"]).cumcount() < MOST_REPEATS]
    kept = lessons.value == lessons.right
    turn = lessons.groupby([kept, lessons.value.map(outline), lessons.right.map(outline)]).cumcount()
    turn = turn[turn < MOST_JUDGES // 3].sort_values(kind="stable")
    return truth[turn.groupby(kept).head(MOST_JUDGES).index]


class Lessons:
    """The labelled cells of one column, as the rules chosen so far leave them."""

    def __init__(self, table: pd.DataFrame, column: str, values: np.ndarray, truth: pd.Series) -> None:
        self._table, self._column = table, column
        self._rows, self._values, self._truths = truth.index.tolist(), values[truth.index].tolist(), truth.tolist()
        self._explained: set[tuple[str, str]] = set()

    def learn(self) -> list[Learned]:
        """The rules in the order in which they apply."""
        chosen: list[Learned] = []
        while len(chosen) < MOST_RULES and (best := self._best({known.rule for known in chosen})):
            chosen.append(best)
            edited = self._edited(best.rule)
            if best.probability > 0.5:
                self._values = edited
            else:
                self._explained |= set(zip(self._values, edited, strict=True))
        return chosen

    def record(self, rule: Rule) -> Record:
        tally: Counter[str] = Counter()
        for value, new, truth in zip(self._values, self._edited(rule), self._truths, strict=True):
            if new != value:
                tally[_outcome(value, new, truth)] += 1
        return Record(**tally)

    def _edited(self, rule: Rule) -> list[str]:
        besides = self._table[rule.partner].array[self._rows] if rule.partner else [""] * len(self._rows)
        return list(map(rule.apply, self._values, besides, strict=False))

    def _best(self, taken: set[Rule]) -> Learned | None:
        best, best_gain = None, 0.0
        for rule, doubt in self._suggestions().items():
            record = self.record(rule)
            probability = record.credit / (record.credit + record.blame + doubt)
            gain = probability * record.credit
            if gain > best_gain and probability >= LEAST_PROBABILITY and rule not in taken:
                fits = record.mended + record.helped
                evidence = f"fits {fits:.0f} of the {fits + record.missed + record.broke:.0f} checked cells like it"
                best, best_gain = Learned(rule, probability, evidence), gain
        return best

    def _suggestions(self) -> dict[Rule, float]:
        """Rules that some correction suggests, each with its doubt."""
        wrong = {(v, t): row for row, v, t in zip(self._rows, self._values, self._truths, strict=True) if v != t}
        doubts: dict[Rule, float] = {}
        for (value, truth), row in [seed for seed in wrong.items() if seed[0] not in self._explained][:MOST_SEEDS]:
            extra = MIX_UP_DOUBT if self._is_mix_up(value, truth) else 0
            for rule in self._rules_for(row, value, truth):
                doubts[rule] = min(rule.doubt + extra, doubts.get(rule, np.inf))
        return doubts

    def _rules_for(self, row: int, value: str, truth: str) -> Iterator[Rule]:
        yield from move_rules(self._table, row, self._column, truth)
        yield from number_rules(value, truth, self._units)
        yield from text_rules(value, truth)
        yield from template_rules(value, truth, list(islice(self._counts, SAMPLE_VALUES)))
        # A rule for a value that occurs nowhere else would teach nothing, and hide that the column has errors.
        if self._counts[value] > self._values.count(value):
            yield Replace(value, truth)

    def _is_mix_up(self, value: str, truth: str) -> bool:
        """Whether one ordinary value stood for another. That is a fault of the row, not of the value."""
        if is_placeholder(value) or sorted(WORD.findall(value.lower())) == sorted(WORD.findall(truth.lower())):
            return False
        lengths = [len(right) for right in self._truths if outline(right) == outline(value)]
        fits_in = bool(lengths) and 0.7 * min(lengths) <= len(value) <= 1.3 * max(lengths)
        return fits_in and self._counts[value] > 1 and (self._counts[truth] > 0 or outline(value) == outline(truth))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self._table[self._column].tolist())

    @cached_property
    def _units(self) -> Units:
        return Units(list(self._counts))


def _outcome(value: str, new: str, truth: str) -> str:
    if truth in (new, value):
        return "mended" if new == truth else "broke"
    detour = Levenshtein.distance(value, new) + Levenshtein.distance(new, truth) - Levenshtein.distance(value, truth)
    return "missed" if detour or not new or not value else "helped"
