"""Rules for a cell that swallowed its neighbour: "Portland OR" beside a blank state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.shapes import is_placeholder, placeholders, shape

MOVE = "move the"
SAMPLE = 200
FEWEST_MOVES = 4
MOST = 0.75
HARDLY_ANY = 0.1
_GAP = r"[\s,;/-]+"


@dataclass(frozen=True)
class Move(Rule):
    """One half of a move. The part of `giver` after its last `gap`, or before its first, fills an empty `taker`."""

    giver: str
    taker: str
    gap: str
    from_end: bool
    part_shape: str
    edits_giver: bool

    def apply(self, value: str, beside: str) -> str:
        full, empty = (value, beside) if self.edits_giver else (beside, value)
        rest, _, part = full.rpartition(self.gap) if self.from_end else full.partition(self.gap)[::-1]
        if not rest or not is_placeholder(empty) or shape(part) != self.part_shape:
            return value
        return rest if self.edits_giver else part

    def title(self, value: str) -> str:
        return f"{MOVE} {'end' if self.from_end else 'start'} of {self.giver} into {self.taker}"

    @property
    def partner(self) -> str:
        return self.taker if self.edits_giver else self.giver

    @property
    def doubt(self) -> float:
        return 0.15  # two cells rarely fit together like this by chance


def move_rules(table: pd.DataFrame, row: int, column: str, truth: str) -> Iterator[Rule]:
    """The moves into or out of `column` that would give the row's cell its right value."""
    value = table[column].iloc[row]
    if is_placeholder(truth):
        return
    for other, beside in zip(table.columns, table.iloc[row], strict=True):
        if is_placeholder(value) and other != column:
            for from_end, gap, _ in _splits(beside, truth):
                yield Move(other, column, gap, not from_end, shape(truth), edits_giver=False)
        elif is_placeholder(beside) and other != column:
            for from_end, gap, part in _splits(value, truth):
                # Or any remark that was struck out beside a blank would pass for a move.
                if shape(part) in set(map(shape, table[other].unique()[:SAMPLE])):
                    yield Move(column, other, gap, from_end, shape(part), edits_giver=True)


def swallowed(table: pd.DataFrame) -> Iterator[Move]:
    """Moves that need no example: a column's blanks sit beside cells that end in its values, as other cells do not."""
    for taker, cells in table.items():
        codes, values = pd.factorize(cells)
        missing = placeholders(values.tolist())
        gaps, filled = np.flatnonzero(missing[codes]), np.flatnonzero(~missing[codes])
        if not FEWEST_MOVES <= len(gaps) <= (1 - MOST) * len(table):
            continue
        known = set(values[~missing])
        for giver in table.columns.drop(taker):
            beside_gaps, elsewhere = (
                [last if rest and last in known else "" for rest, _, last in (v.rpartition(" ") for v in sample)]
                for sample in (table[giver].array[rows[:SAMPLE]] for rows in (gaps, filled))
            )
            ends = list(filter(None, beside_gaps))
            if len(ends) >= MOST * len(beside_gaps) and sum(map(bool, elsewhere)) <= HARDLY_ANY * len(elsewhere):
                yield from (Move(giver, str(taker), " ", True, shape(ends[0]), half) for half in (True, False))


def _splits(whole: str, piece: str) -> Iterator[tuple[bool, str, str]]:
    """Whether the rest of `whole` comes after `piece`, the gap between them, and that rest."""
    if found := re.fullmatch(rf"{re.escape(piece)}({_GAP})(.+)", whole):
        yield True, found.group(1), found.group(2)
    if found := re.fullmatch(rf"(.+?)({_GAP}){re.escape(piece)}", whole):
        yield False, found.group(2), found.group(1)
