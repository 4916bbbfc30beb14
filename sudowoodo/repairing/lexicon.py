"""The values of a column, how plausible each is as a new value, and the values that each may be a typo of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.repairing.codes import NO_GROUP
from sudowoodo.repairing.language import log_likelihoods
from sudowoodo.repairing.noise import ANY_NOISE
from sudowoodo.repairing.shapes import placeholders
from sudowoodo.repairing.typos import Typos
from sudowoodo.repairing.words import TINY, Words, closest, suspects_among

MOST_VALUES = 1000  # a rarer value is reached through its words, its group or the encoder


class Lexicon:
    """`values[codes]` is the column. Beyond its own, `values` holds those in `known` and respellings of its own.

    `close` pairs a value (`wrong`) with one that it may stand for (`right`). `ratio` is how much more plausible
    the words of `right` are, for a respelling. `variant` is the chance that a new value made from `right` is `wrong`.
    With `only`, no other value is searched for.
    """

    def __init__(
        self,
        column: Sequence[str],
        known: Iterable[str],
        alike: Iterable[tuple[str, str]],
        only: Iterable[str] | None = None,
    ) -> None:
        counts = Counter(column)
        own = list(dict.fromkeys([*counts, *known]))
        doubted = list(counts if only is None else dict.fromkeys(only))
        words = Words(own, doubted)
        respelt = {(value, right): ratio for value in doubted for right, ratio in words.respellings(value)}
        likely = [
            (a, b)
            for a, b in [*closest(doubted, counts, least_count=2, most=MOST_VALUES), *alike]
            if counts[b] > counts[a] > 0
        ]
        ratios = dict.fromkeys(likely, 0.0) | respelt

        self.values = np.array(list(dict.fromkeys([*own, *(right for _, right in respelt)])), dtype=object)
        self._index = pd.Index(self.values, dtype=object)
        self.codes = self.encode(column)
        self.missing = placeholders(self.values)
        self.typos = Typos(self.values)

        wrong, right = (self.encode([pair[side] for pair in ratios]) for side in (0, 1))
        ratio = np.array(list(ratios.values()), dtype=float)
        kept = (ratio > 0) | self.typos.possible(right, wrong)
        wrong, right, ratio = wrong[kept], right[kept], ratio[kept]
        as_typo, restyled = self.typos.likelihood(ANY_NOISE, right, wrong), self.typos.restyled(right, wrong)
        variant = map(words.variant, self.values[right], self.values[wrong], as_typo.tolist(), restyled, strict=False)
        self.close = pd.DataFrame(
            {"wrong": wrong, "right": right, "ratio": ratio, "variant": np.fromiter(variant, float)}
        )

        suspects = suspects_among(zip(self.values[wrong], self.values[right], strict=True), counts)
        self.spelling = np.full(len(self.values), TINY)
        self.spelling[: len(own)] += np.exp(log_likelihoods(own, suspects))
        self.suspect = self._index.isin(suspects)
        self.ordinary = ~self.missing & ~self.suspect

    def encode(self, values: Sequence[str] | np.ndarray) -> np.ndarray:
        return self._index.get_indexer(pd.Index(values, dtype=object))

    def groups(self, codes: np.ndarray) -> np.ndarray:
        """The codes, with `NO_GROUP` for each gap."""
        return np.where(self.missing[codes], NO_GROUP, codes)


@dataclass(frozen=True)
class Column:
    """A column as the rules left it. `truth` is each row's right code, or `UNKNOWN`."""

    lexicon: Lexicon
    truth: np.ndarray
