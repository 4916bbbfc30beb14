"""Rules applied to pairs of rows. Values compare by what they mean, and a blank makes a rule abstain."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy import sparse

from sudowoodo.matching.rules.rule import Condition, Rule
from sudowoodo.values.dates import ISO
from sudowoodo.values.missing import NO_VALUE
from sudowoodo.values.numbers import PLAIN
from sudowoodo.values.spelling import canonical
from sudowoodo.values.text import fold

# What a rule makes of a pair. The least of its conditions' outcomes is the rule's.
BLANK, UNMET, MET = range(3)

SIMILAR_TEXT, SIMILAR_NUMBERS, UNLIKE = 0.85, 0.95, 0.5
LONGEST_TEXT = 200
PAIRS_AT_ONCE = 200_000
_NO_WORD = r"[^\pL\pN\pM]+"


def outcomes(rule: Rule, left: pd.DataFrame, right: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """`BLANK`, `UNMET` or `MET` for each of `rows`, which is [pairs, 2]: a row of `left` and a row of `right`."""
    return np.minimum.reduce([_outcomes(condition, left, right, rows) for condition in rule.conditions])


def _outcomes(condition: Condition, left: pd.DataFrame, right: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    if left is right and condition.left == condition.right:
        values = _Values([left[condition.left]])
    else:
        values, rows = _Values([left[condition.left], right[condition.right]]), rows + np.array([0, len(left)])
    first, second = values.codes[rows].T
    known = values.known_to(condition.test)
    asked, found = np.flatnonzero(known[first] & known[second]), np.full(len(rows), BLANK, np.int8)
    for start in range(0, len(asked), PAIRS_AT_ONCE):
        block = asked[start : start + PAIRS_AT_ONCE]
        found[block] = np.where(values.meet(condition.test, first[block], second[block]), MET, UNMET)
    return found


class _Values:
    """The distinct values of some columns. `codes` has each cell's place among them, column after column."""

    def __init__(self, columns: Sequence[pd.Series]) -> None:
        kinds, cells = zip(*map(canonical, columns), strict=True)
        self.codes, distinct = pd.factorize(pd.concat(cells))
        self._kinds, self._text = set(kinds), fold(pd.Series(distinct))

    def known_to(self, test: str) -> np.ndarray:
        """Which values give the test something to go on."""
        if test == "other year":
            return self._years.sum(axis=1) > 0
        if test == "other numbers":
            return self._digit_runs.sum(axis=1) > 0
        if test in ("similar", "unlike") and self._kinds == {"number"}:
            return ~np.isnan(self._numbers)
        if "date" in self._kinds:  # A date that could be read in two ways differs from none.
            return self._text.str.match(ISO).to_numpy()
        return ((self._words != "") & ~self._text.str.fullmatch(f"(?:{NO_VALUE.pattern})")).to_numpy()

    def meet(self, test: str, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if test in ("other numbers", "other year"):
            held = self._years if test == "other year" else self._digit_runs
            one, other = held[first], held[second]
            return (one * other).sum(axis=1) < np.minimum(one.sum(axis=1), other.sum(axis=1))
        same = self._keys[first] == self._keys[second]
        if test == "similar":
            least = SIMILAR_NUMBERS if self._kinds == {"number"} else SIMILAR_TEXT
            return same | (self._likeness(fuzz.token_sort_ratio, first, second) >= least)
        if test == "unlike":  # By this scorer, a value is like any that holds all its words.
            return ~same & (self._likeness(fuzz.token_set_ratio, first, second) < UNLIKE)
        return same == (test == "same")

    def _likeness(self, scorer: Callable[..., float], first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if self._kinds == {"number"}:
            one, other = self._numbers[first], self._numbers[second]
            return 1 - np.abs(one - other) / np.maximum(np.abs(one), np.abs(other)).clip(1e-12)
        return process.cpdist(self._phrases[first], self._phrases[second], scorer=scorer, workers=-1) / 100

    @cached_property
    def _words(self) -> pd.Series:
        return self._text.str.replace(_NO_WORD, " ", regex=True).str.strip()

    @cached_property
    def _keys(self) -> np.ndarray:
        """Equal for values that are the same. Punctuation counts only in a number."""
        return pd.factorize(self._text.where(self._text.str.fullmatch(PLAIN), self._words.str.replace(" ", "")))[0]

    @cached_property
    def _phrases(self) -> np.ndarray:
        words = self._words.str.replace(" ", "") if "date" in self._kinds else self._words
        return words.str[:LONGEST_TEXT].to_numpy(object)

    @cached_property
    def _numbers(self) -> np.ndarray:
        return self._text.where(self._text.str.fullmatch(PLAIN)).astype(float).to_numpy()

    @cached_property
    def _digit_runs(self) -> sparse.csr_array:
        return self._holding(r"[1-9][0-9]*")

    @cached_property
    def _years(self) -> sparse.csr_array:
        return self._holding(r"(?:1[5-9]|20)[0-9][0-9]")

    def _holding(self, pattern: str) -> sparse.csr_array:
        """[values, numbers]: which whole numbers of this form each value has in it."""
        runs = self._text.str.replace(r"[^0-9]+0*|^0+", " ", regex=True).str.split().explode().dropna().astype("str")
        runs = runs[runs.str.fullmatch(pattern)]
        numbers, distinct = pd.factorize(runs)
        return sparse.csr_array((np.ones(len(runs), bool), (runs.index, numbers)), (len(self._text), len(distinct)))
