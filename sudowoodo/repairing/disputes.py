"""Columns that the examples show to be wrong too often for a vote of equals. Their cells go to `consensus`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from sudowoodo.repairing.cells import CELL
from sudowoodo.repairing.codes import NO_GROUP, UNKNOWN, sizes
from sudowoodo.repairing.consensus import consensus
from sudowoodo.repairing.contest import Kind
from sudowoodo.repairing.dependencies import Dependency, Key, as_keys, find_dependencies
from sudowoodo.repairing.lexicon import Column, Lexicon

LEAST_ERROR_RATE = 0.15
ENOUGH_ROWS = 20  # fewer checked rows cannot show a high error rate by one or two errors
LEAST_DISSENT = 0.1
FEWEST_CLAIMS = 5
LEAST_LIFT = 0.08  # sources may agree on very little
LEAST_LEAD = 0.6
PRIOR_TRUST = 0.7
QUESTION = ["column", "group"]


def find_disputes(columns: Mapping[str, Column], whole_rows: np.ndarray, eras: np.ndarray) -> dict[str, Dependency]:
    """The disputed columns, each with the key of the things described. `whole_rows` are the checked ones."""
    codes, corrections, unreliable = {}, {}, []
    for name, column in columns.items():
        lexicon = column.lexicon
        wrong = whole_rows[(lexicon.codes != column.truth)[whole_rows]]
        codes[name], corrections[name] = lexicon.groups(lexicon.codes), pd.Series(column.truth[wrong], index=wrong)
        # Only ordinary values count as false claims: blanks and typos need no consensus.
        if lexicon.ordinary[lexicon.codes[wrong]].sum() / max(len(whole_rows), ENOUGH_ROWS) >= LEAST_ERROR_RATE:
            unreliable.append(name)
    if not unreliable:
        return {}
    keys = as_keys(codes, eras)
    reliable = {key: code for key, code in keys.items() if key[0] not in unreliable}
    # The key is what leads to the right value. A column of copied claims predicts the mistakes as well.
    leads: defaultdict[Key, float] = defaultdict(float)
    groups: dict[Key, np.ndarray] = {}
    for name in unreliable:
        others = {key: code for key, code in keys.items() if key != (name,)}
        found = {
            d.key: d.groups for among in (others, reliable) for d in find_dependencies(codes[name], among, LEAST_LIFT)
        }
        groups |= found
        for key in found:
            leads[key] += _lead(codes[name], groups[key], corrections[name])
    sound = [key for key in leads if sum(len(corrections[name]) for name in key) <= 1]
    key = max(sound, key=lambda key: leads[key] / len(key), default=())
    if not key or leads[key] < LEAST_LEAD * max(leads.values()) or np.median(sizes(groups[key] + 1)) < FEWEST_CLAIMS:
        return {}
    # Sources that get one column wrong get others wrong, even where the few checked rows show little of it.
    suspects = [name for name, right in corrections.items() if len(right)]
    disputes = {name: d for name in suspects for d in find_dependencies(codes[name], {key: groups[key]}, LEAST_LIFT)}
    return disputes if any(disputes[n].dissent >= LEAST_DISSENT for n in unreliable if n in disputes) else {}


def _lead(claims: np.ndarray, groups: np.ndarray, corrections: pd.Series) -> float:
    """Over the corrected cells, the shares of their groups that hold the right value."""
    peers = [claims[(groups == groups[row]) & (np.minimum(groups, claims) != NO_GROUP)] for row in corrections.index]
    return sum((values == right).sum() / (len(values) + 1) for values, right in zip(peers, corrections, strict=True))


def settle(
    lines: pd.DataFrame,
    disputed: Mapping[int, Dependency],
    lexicons: Sequence[Lexicon],
    truths: Sequence[np.ndarray],
    sources: Mapping[str, np.ndarray],
) -> pd.DataFrame:
    """Replace the candidates of each disputed cell by the values claimed for its group."""
    if not disputed:
        return lines
    cells = pd.concat(_cells(place, lexicons[place], truths[place], disputed[place].groups) for place in disputed)
    answers = cells[cells.answered].groupby(QUESTION).truth.agg(lambda codes: codes.mode()[0])
    claims = cells[cells.filled].rename(columns={"written": "value"})[[*QUESTION, "row", "value"]]
    votes = consensus(claims, answers, sources).rename(columns={"value": "code"})
    found = _with_answers(cells.merge(votes, on=QUESTION), cells, answers)
    # That blanks and typos needed the consensus does not show that it should overrule ordinary values.
    kind = np.where(found.ordinary, Kind.OVERRULED, Kind.SUPPLIED)
    found = found.assign(kind=kind, trust=PRIOR_TRUST, dependency=0)[found.code != found.written]
    covered = pd.MultiIndex.from_frame(lines[CELL]).isin(pd.MultiIndex.from_frame(cells[CELL]))
    rivals = found[lines.columns.intersection(found.columns)]
    return pd.concat([lines[~covered], rivals], ignore_index=True)


def _cells(place: int, lexicon: Lexicon, truth: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    cells = pd.DataFrame({"column": place, "group": groups, "written": lexicon.codes, "truth": truth})
    # A blank left in a checked row says that the user did not know, and is no answer for its group.
    cells = cells.assign(filled=~lexicon.missing[lexicon.codes], answered=(truth != UNKNOWN) & ~lexicon.missing[truth])
    cells["ordinary"] = lexicon.ordinary[lexicon.codes]
    return cells.reset_index(names="row")[groups != NO_GROUP]


def _with_answers(voted: pd.DataFrame, cells: pd.DataFrame, answers: pd.Series) -> pd.DataFrame:
    """A checked row speaks for its whole group. It keeps the vote's candidates itself, to put the vote to the test."""
    told = cells[cells.truth == UNKNOWN].merge(answers.rename("code").reset_index(), on=QUESTION)
    told = told.assign(posterior=1.0, agreeing=0, others=0, source="", witness=0)
    answered = pd.MultiIndex.from_frame(voted[QUESTION]).isin(answers.index)
    return pd.concat([voted[~answered | (voted.truth != UNKNOWN)], told])
