"""The second stage: the contests of all columns, held twice, the second time among the winners of the first."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.repairing.codes import UNKNOWN
from sudowoodo.repairing.contest import Beliefs, Kind, contest
from sudowoodo.repairing.dependencies import NEAR_DUPLICATES, Dependency, as_keys, find_dependencies
from sudowoodo.repairing.disputes import find_disputes, settle
from sudowoodo.repairing.lexicon import Column, Lexicon
from sudowoodo.repairing.neighbours import NearDuplicates, Neighbours
from sudowoodo.repairing.noise import Noise
from sudowoodo.repairing.trust import ECHO, NATURAL_DISSENT, echoes, prior_trust, trusted

ROUNDS = 2
BASE_RATE = 0.001  # of typos, and of swaps, before any is found
MOST_RATE = 0.3
PRIOR_ROWS = 10
SURE = 0.9


@dataclass(frozen=True)
class Outcome:
    """`lines` has every rival of a current value, with its `column` as a place in the table."""

    lines: pd.DataFrame
    dependencies: list[list[Dependency]]
    implied: list[list[np.ndarray]]
    beliefs: list[Beliefs]

    def kept(self, place: int) -> np.ndarray:
        """For each row, the probability that the column's current value is right: what its rivals leave."""
        lines = self.lines[self.lines.column == place]
        return 1 - np.bincount(lines.row, lines.probability, minlength=len(self.beliefs[place].peers))


def hold_contests(
    columns: Mapping[str, Column], whole_rows: np.ndarray, eras: np.ndarray, neighbours: Neighbours
) -> Outcome:
    """`whole_rows` are those that the user checked in every cell, which alone show how dirty a column is."""
    lexicons, truths = [c.lexicon for c in columns.values()], [c.truth for c in columns.values()]
    disputes = find_disputes(columns, whole_rows, eras)
    disputed = {place: disputes[name] for place, name in enumerate(columns) if name in disputes}
    wins = pd.DataFrame({"column": [], "row": [], "code": [], "kind": [], "posterior": []})
    for _ in range(ROUNDS):
        beliefs = _beliefs(lexicons, truths, whole_rows, wins)
        codes = {name: lex.groups(b.peers) for name, lex, b in zip(columns, lexicons, beliefs, strict=True)}
        dependencies = _dependencies(codes, disputes, eras, neighbours)
        implied = [_implied(name, codes, dependencies) for name in columns]
        found = [
            contest(*parts).assign(column=place, source="", witness=0)
            for place, parts in enumerate(zip(lexicons, dependencies, implied, beliefs, strict=True))
        ]
        for lines, lexicon, of_column in zip(found, lexicons, dependencies, strict=True):
            lines.loc[echoes(lines, lexicon, lexicons), "posterior"] *= ECHO
            lines["trust"] = prior_trust(lines, lexicon, of_column)
        sources = {name: code for name, code in codes.items() if name not in disputes}
        lines = settle(pd.concat(found, ignore_index=True), disputed, lexicons, truths, sources)
        lines = trusted(lines, np.stack([lexicon.codes for lexicon in lexicons]), np.stack(truths))
        wins = _wins(lines[~lines.column.isin(list(disputed))])
    return Outcome(lines, dependencies, implied, beliefs)


def _dependencies(
    codes: Mapping[str, np.ndarray], disputes: Mapping[str, Dependency], eras: np.ndarray, neighbours: Neighbours
) -> list[list[Dependency]]:
    """A disputed column is no key: rows that copied one mistake would vouch for each other's."""
    reliable = {name: code for name, code in codes.items() if name not in disputes}
    keys = as_keys(reliable, eras)
    duplicates = NearDuplicates(neighbours, reliable, eras)
    found = []
    for name, target in codes.items():
        others = {key: code for key, code in keys.items() if key != (name,)}
        others[NEAR_DUPLICATES] = duplicates.groups(name)
        found.append([disputes[name]] if name in disputes else find_dependencies(target, others))
    return found


def _implied(name: str, codes: Mapping[str, np.ndarray], dependencies: list[list[Dependency]]) -> list[np.ndarray]:
    """The columns that this one determines. Any column determines one that is nearly constant."""
    return [
        code
        for (other, code), found in zip(codes.items(), dependencies, strict=True)
        if any(dependency.key == (name,) and dependency.dissent < NATURAL_DISSENT for dependency in found)
        or (other != name and 1 - NATURAL_DISSENT < np.bincount(code + 1).max() / len(code) < 1)
    ]


def _wins(lines: pd.DataFrame) -> pd.DataFrame:
    """The likely repairs. One wrong value makes the rest of its row look wrong, so a row gets one swap a round."""
    likely = lines[lines.probability > 0.5].sort_values("odds", ascending=False)
    swaps = likely.kind == Kind.SWAP
    return pd.concat([likely[~swaps], likely[swaps].drop_duplicates("row")])


def _beliefs(
    lexicons: list[Lexicon], truths: list[np.ndarray], whole_rows: np.ndarray, wins: pd.DataFrame
) -> list[Beliefs]:
    peers, rates = [], []
    typos: list[tuple[str, str]] = []
    for place, (lexicon, truth) in enumerate(zip(lexicons, truths, strict=True)):
        own = wins[wins.column == place]
        rows, guess = own.row.to_numpy(dtype=np.int64), lexicon.codes.copy()
        guess[rows] = own.code
        peers.append(np.where(truth == UNKNOWN, guess, truth))
        sure = truth != UNKNOWN
        sure[rows[(own.kind == Kind.TYPO) & (own.posterior > SURE)]] = True
        mended = sure & (peers[-1] != lexicon.codes)
        typos += zip(lexicon.values[peers[-1][mended]], lexicon.values[lexicon.codes[mended]], strict=True)
        rates.append(_own_typo_rate(lexicon, peers[-1], whole_rows))
    noise, cells = Noise(dict.fromkeys(typos)), len(lexicons) * len(truths[0])
    typo_rate, swap_rate = (BASE_RATE + (wins.kind == kind).sum() / cells / 2 for kind in (Kind.TYPO, Kind.SWAP))
    return [
        Beliefs(guess, noise, min(typo_rate + rate, MOST_RATE), min(swap_rate, MOST_RATE))
        for guess, rate in zip(peers, rates, strict=True)
    ]


def _own_typo_rate(lexicon: Lexicon, truth: np.ndarray, whole_rows: np.ndarray) -> float:
    return lexicon.typos.possible(truth[whole_rows], lexicon.codes[whole_rows]).sum() / (len(whole_rows) + PRIOR_ROWS)
