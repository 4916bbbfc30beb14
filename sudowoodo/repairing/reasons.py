"""The last stage: join what the rules and the contest propose, and put the evidence into words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sudowoodo.repairing.contest import Kind
from sudowoodo.repairing.dependencies import NEAR_DUPLICATES, Dependency
from sudowoodo.repairing.lexicon import Column
from sudowoodo.repairing.noise import is_restyled
from sudowoodo.repairing.rewriting import Rewritten
from sudowoodo.repairing.rounds import Outcome
from sudowoodo.repairing.shapes import WORD, quoted

LEAST_EXPLAINED = 0.02


def candidates_of(
    table: pd.DataFrame, place: int, rewritten: Rewritten, column: Column, outcome: Outcome
) -> pd.DataFrame:
    """A column's candidates, by rule and by contest.

    The contest began from what the rules wrote, so their repairs stand as far as that value won.
    """
    name, lexicon = table.columns[place], column.lexicon
    offers = rewritten.offers
    offers = offers.assign(probability=offers.probability * outcome.kept(place)[offers.row])

    rivals = outcome.lines[outcome.lines.column == place]
    if rivals.empty and offers.empty:
        return offers.assign(column=name)
    rivals = rivals.assign(
        new=lexicon.values[rivals.code],
        written=rewritten.values[rivals.row],
        count=np.bincount(lexicon.codes, minlength=len(lexicon.values))[rivals.code],
    )
    words = np.full((len(rivals), 2), "", dtype=object)
    worded = np.flatnonzero(rivals.probability >= LEAST_EXPLAINED)
    for spot, line in zip(worded, rivals.iloc[worded].itertuples(), strict=True):
        words[spot] = _explain(line, table, outcome.dependencies[place])
    rivals = rivals[["row", "new", "probability"]].assign(pattern=words[:, 0], reason=words[:, 1])

    both = pd.concat([offers, rivals]).sort_values("probability", ascending=False, kind="stable")
    both["probability"] = both.groupby(["row", "new"]).probability.transform("sum").clip(0, 1)
    both = both.drop_duplicates(["row", "new"]).assign(column=name)
    return both[both.new != table[name].to_numpy(dtype=object)[both.row]]


def _explain(line: Any, table: pd.DataFrame, dependencies: Sequence[Dependency]) -> tuple[str, str]:
    """The pattern and the reason of a candidate, given as a line of the contest with `written`, `new` and `count`."""
    new = quoted(line.new)
    disputed = line.kind in (Kind.OVERRULED, Kind.SUPPLIED)
    if disputed or line.agreeing:
        key = dependencies[line.dependency].key
        names = " and ".join(key)
        rows = "near-duplicates of this row" if key == NEAR_DUPLICATES else f"rows with this {names}"
        like = "near-duplicate rows" if key == NEAR_DUPLICATES else f"rows with the same {names}"
        if not line.agreeing:
            return f"follow the checked {like}", f"a checked row, one of the {rows}, says {new}"
        reason = f"{line.agreeing:,} of {line.others + (line.kind in (Kind.TYPO, Kind.SWAP)):,} {rows} say {new}"
        if disputed and line.source:
            source = quoted(table[line.source].iloc[line.witness])
            return f"follow the reliable {line.source}", f"{reason}, of which {source} has the best record"
        if line.kind != Kind.TYPO:
            return f"{'fill in from' if line.kind == Kind.GAP else 'agree with'} {like}", reason
    elif line.count:
        reason = f"{line.count:,} cells of this column say {new}"
    else:
        right, wrong = (set(WORD.findall(value)) for value in (line.new, line.written))
        words = (quoted(" ".join(sorted(words))) for words in (right - wrong, wrong - right))
        return "respell a word", "{} is common in this column and {} is not".format(*words)
    if line.kind == Kind.GAP:
        return "fill in the usual value", reason
    return "match the usual case and punctuation" if is_restyled(line.new, line.written) else "mend a typo", reason
