"""The label model: how far to believe each rule, and what the rules and the prior then say together.

As in Snorkel, the rules are noisy voters whose accuracies are estimated without the truth. A handful of rules
overlap too little to judge one another, so each is judged against the prior, which speaks on every pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from sudowoodo.matching.rules.rule import Rule
from sudowoodo.matching.rules.voting import BLANK, MET, outcomes
from sudowoodo.pairing.learning import Lesson
from sudowoodo.pairing.model import offsets_of

# Weights are in log-odds. Even the best rule leaves alone what the prior is very sure of.
MOST_WEIGHT = 5.0
# How far labels are expected to move a weight: a standard deviation.
WEIGHT_DOUBT = 1.5
# The user's word for a rule counts as so many pairs of each class.
USERS_WORD = 2
SUREST_SHARE = 0.25
MOST_PAIRS_JUDGED = 200_000
_WEIGHTS = np.linspace(0, MOST_WEIGHT, 51)


@dataclass(frozen=True)
class LabelModel:
    rules: tuple[Rule, ...]
    weights: tuple[float, ...]

    @classmethod
    def fit(cls, rules: Sequence[Rule], found: Sequence[np.ndarray], lesson: Lesson) -> Self:
        """`found` has each rule's `outcomes` on the lesson's pairs."""
        judged = lesson.candidates[:: 1 + len(lesson.candidates) // MOST_PAIRS_JUDGED]
        classes, offsets = _classes(lesson.prior[judged]), offsets_of(lesson.prior[lesson.labelled])
        weights = []
        for rule, outcome in zip(rules, found, strict=True):
            voted = outcome[lesson.labelled] == MET
            guess = _weight_without_labels(rule, outcome[judged], *classes)
            weights.append(_weight_with_labels(rule, guess, offsets[voted], lesson.answers[voted]))
        return cls(tuple(rules), tuple(weights))

    def combine(self, prior: np.ndarray, found: Sequence[np.ndarray]) -> np.ndarray:
        """The prior with the votes in it. Rules often repeat each other, so only each side's strongest counts."""
        against, in_favour = sides = np.zeros((2, len(prior)), np.float32)
        for rule, weight, outcome in zip(self.rules, self.weights, found, strict=True):
            side = sides[int(rule.match)]
            np.maximum(side, weight, out=side, where=outcome == MET)
        moved, combined = np.flatnonzero(against != in_favour), prior.copy()
        shift = in_favour[moved] - against[moved]
        combined[moved] = expit(offsets_of(prior[moved]) + shift)
        return combined

    def judge(self, prior: np.ndarray, left: pd.DataFrame, right: pd.DataFrame) -> np.ndarray:
        """`combine` for any pairs: the first row of `left` with the first of `right`, and so on."""
        rows = np.arange(len(prior)).repeat(2).reshape(-1, 2)
        return self.combine(prior, [outcomes(rule, left, right, rows) for rule in self.rules])


def _classes(prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the pairs that stand in for matches, and for non-matches.

    The mistakes that a rule is there to mend may be many of the prior's matches, so only the surest serve.
    Among the far more numerous non-matches they are few.
    """
    likely = prior >= 0.5
    return prior >= (np.quantile(prior[likely], 1 - SUREST_SHARE) if likely.any() else np.inf), ~likely


def _weight_without_labels(rule: Rule, outcome: np.ndarray, matches: np.ndarray, others: np.ndarray) -> float:
    """The log of how much more often the rule votes on the class that it names than on the other."""

    def rate(among: np.ndarray, claimed: float) -> float:
        return ((outcome[among] == MET).sum() + USERS_WORD * claimed) / ((outcome[among] != BLANK).sum() + USERS_WORD)

    named, opposite = (matches, others) if rule.match else (others, matches)
    return float(np.log(rate(named, 1) / rate(opposite, np.exp(-MOST_WEIGHT))).clip(0, MOST_WEIGHT))


def _weight_with_labels(rule: Rule, guess: float, offsets: np.ndarray, answers: np.ndarray) -> float:
    """The likeliest weight near the guess, given the prior's log-odds and the answers where the rule voted.

    Counting how often it was right would not do, since labels are asked for on the hardest pairs.
    """
    log_odds = offsets + (1 if rule.match else -1) * _WEIGHTS[:, None]
    fit = log_expit(np.where(answers, log_odds, -log_odds)).sum(axis=1)
    return float(_WEIGHTS[np.argmax(fit - ((_WEIGHTS - guess) / WEIGHT_DOUBT) ** 2 / 2)])
