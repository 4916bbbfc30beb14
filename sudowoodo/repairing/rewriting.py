"""The first stage: apply the rules, so that the contest counts values in one spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.repairing.memory import Memory
from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.rules.conventions import conventions, layout
from sudowoodo.repairing.rules.learn import Learned, Lessons, telling
from sudowoodo.repairing.rules.moves import Move, swallowed
from sudowoodo.repairing.rules.text import Replace

CONVENTION = 0.8
TRAVELLED = 0.9  # the share of its probability that a rule keeps in another column
COUNTER_EXAMPLE = 2.0
PRIOR_CELLS = 3.0


@dataclass(frozen=True)
class Rewritten:
    """A column after the likely rules. `offers` has a line for each cell that a rule, likely or not, would change."""

    values: np.ndarray
    offers: pd.DataFrame  # row, new, probability, pattern, reason


class Rewriter:
    def __init__(self, table: pd.DataFrame) -> None:
        self._table, self._memory = table, Memory()
        self._moves = list(swallowed(table))
        self._layouts = {name: layout(table[name].tolist()) for name in table}

    def rewrite(self, truths: Mapping[str, pd.Series]) -> dict[str, Rewritten]:
        """`truths` are each column's labels, by row from 0."""
        truths = {name: telling(self._table[name], truth) for name, truth in truths.items()}
        taught = {name: tuple(truth.items()) for name, truth in truths.items()}
        rules = {
            name: self._memory.recall(("rules", name), taught[name], self._learn, name, truth)
            for name, truth in truths.items()
        }
        likely = [(name, learned) for name, own in rules.items() for learned in own if learned.probability > 0.5]
        rewritten = {}
        for name, truth in truths.items():
            moves = [move for move in self._moves if name == (move.giver if move.edits_giver else move.taker)]
            travelling = [learned for home, learned in likely if self._travels(learned.rule, home, name)]
            arguments = self._table, name, truth, rules[name], travelling, moves
            rewritten[name] = self._memory.recall(("values", name), (taught[name], travelling), _rewrite, *arguments)
        return rewritten

    def _learn(self, name: str, truth: pd.Series) -> list[Learned]:
        return Lessons(self._table, name, self._table[name].to_numpy(dtype=object), truth).learn()

    def _travels(self, rule: Rule, home: str, name: str) -> bool:
        """A format learned for one column of dates or times is worth trying on another."""
        alike = self._layouts[home] is not None and self._layouts[home] == self._layouts[name]
        return rule.travels or (alike and not isinstance(rule, Replace | Move))


def _rewrite(
    table: pd.DataFrame,
    column: str,
    truth: pd.Series,
    own: Sequence[Learned],
    elsewhere: Iterable[Learned],
    moves: Iterable[Rule],
) -> Rewritten:
    """Apply the column's own rules, then those from `elsewhere` that travel, then the table's conventions."""
    state = _State(table, column, truth)
    for learned in own:
        state.apply(learned)
    for learned in elsewhere:
        state.try_out(learned.rule, TRAVELLED * learned.probability, "as corrected in another column")
    for rule in moves:
        state.try_out(rule, CONVENTION, "the blank cell's value stands at the end of the other")
    for rule, count in conventions(state.values.tolist()):
        state.try_out(rule, CONVENTION, f"{count:,} cells of this column are written that way")
    return Rewritten(state.values, state.offers())


class _State:
    def __init__(self, table: pd.DataFrame, column: str, truth: pd.Series) -> None:
        self._table, self._column, self._truth = table, column, truth
        self.values = table[column].to_numpy(dtype=object, copy=True)
        self._seen: set[Rule] = set()
        self._probability = np.ones(len(table))
        self._words = np.full((len(table), 2), "", dtype=object)
        self._unlikely: list[pd.DataFrame] = []

    def try_out(self, rule: Rule, prior: float, evidence: str) -> None:
        if rule not in self._seen:
            record = Lessons(self._table, self._column, self.values, self._truth).record(rule)
            weight = record.credit + COUNTER_EXAMPLE * record.blame + PRIOR_CELLS
            self.apply(Learned(rule, (record.credit + PRIOR_CELLS * prior) / weight, evidence))

    def apply(self, learned: Learned) -> None:
        rule = learned.rule
        self._seen.add(rule)
        besides = self._table[rule.partner].tolist() if rule.partner else [""] * len(self.values)
        cells = list(zip(self.values.tolist(), besides, strict=True))
        edits = {cell: (new, rule.title(cell[0])) for cell in set(cells) if (new := rule.apply(*cell)) != cell[0]}
        if not edits:
            return
        rows = np.array([row for row, cell in enumerate(cells) if cell in edits])
        new, titles = np.array([edits[cells[row]] for row in rows], dtype=object).T
        if learned.probability <= 0.5:
            self._unlikely.append(_offers(rows, new, learned.probability, titles, learned.evidence))
            return
        self.values[rows] = new
        self._probability[rows] = np.minimum(self._probability[rows], learned.probability)
        self._words[rows, 0] += np.where(self._words[rows, 0] == "", titles, ", then " + titles)
        self._words[rows, 1] = learned.evidence

    def offers(self) -> pd.DataFrame:
        rows = np.flatnonzero(self.values != self._table[self._column].to_numpy(dtype=object))
        applied = _offers(rows, self.values[rows], self._probability[rows], *self._words[rows].T)
        return pd.concat([applied, *self._unlikely], ignore_index=True)


def _offers(rows: np.ndarray, new: np.ndarray, probability: object, pattern: object, reason: object) -> pd.DataFrame:
    lines = {"row": rows, "new": new, "probability": probability, "pattern": pattern, "reason": reason}
    return pd.DataFrame(lines)
