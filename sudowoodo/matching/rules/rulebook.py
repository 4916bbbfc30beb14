"""A matcher's rules: their votes on its pairs, and the advice that they give at each refit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError, some_of
from sudowoodo.matching.rules.label_model import LabelModel
from sudowoodo.matching.rules.rule import Rule
from sudowoodo.matching.rules.voting import outcomes
from sudowoodo.pairing.learning import Lesson
lazy from sudowoodo.matching.record_task import RecordTask

ADVISER = "rules"


class Rulebook:
    """An adviser. A rule is applied to the pairs once, when it is first needed; only its weight is fitted again."""

    def __init__(self, matcher: RecordTask, rules: Iterable[Rule]) -> None:
        self.rules = tuple(dict.fromkeys(rules))
        self._matcher, self._tables = matcher, tables_of(matcher)
        for rule in self.rules:
            if missing := rule.missing_from(*self._tables):
                raise InputError(f"the rule '{rule}' needs the column {some_of(missing)}, which is not there")
        before = rulebook_of(matcher)
        self._found: dict[Rule, np.ndarray] = {
            rule: found for rule, found in (before._found.copy() if before else {}).items() if rule in self.rules
        }

    def __call__(self, lesson: Lesson) -> Lesson:
        return replace(lesson, prior=self.label_model(lesson).combine(lesson.prior, self.found))

    def label_model(self, lesson: Lesson) -> LabelModel:
        return LabelModel.fit(self.rules, self.found, lesson)

    @property
    def found(self) -> list[np.ndarray]:
        """Each rule's `outcomes` on the prepared pairs."""
        for rule in self.rules:
            if rule not in self._found:
                rows = self._matcher.prepared.pairs - np.array([0, self._matcher.ids.first_item("right")])
                self._found[rule] = outcomes(rule, *self._tables, rows)
        return [self._found[rule] for rule in self.rules]


def tables_of(matcher: RecordTask) -> tuple[pd.DataFrame, pd.DataFrame]:
    return matcher.left, matcher.left if matcher.right is None else matcher.right


def rulebook_of(matcher: RecordTask) -> Rulebook | None:
    adviser = matcher.advisers.get(ADVISER)
    return adviser if isinstance(adviser, Rulebook) else None
