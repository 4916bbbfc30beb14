"""How likely each candidate is, given the rest of its row. Every count leaves that row out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from sudowoodo.repairing.codes import NO_GROUP
from sudowoodo.repairing.dependencies import Dependency
from sudowoodo.repairing.lexicon import Lexicon

CONTRADICTION = 0.02


def consistency(lines: pd.DataFrame, peers: np.ndarray, implied: Sequence[np.ndarray]) -> np.ndarray:
    """A candidate pays for each column that it determines and in which none of its rows agrees with this one."""
    row, code = lines.row.to_numpy(), lines.code.to_numpy()
    factor, width = np.ones(len(row)), max(peers.max(), code.max(initial=0)) + 1
    for other in implied:
        filled = other != NO_GROUP
        own = filled[row] & (peers[row] == code)
        agreeing = _tally(peers, other, filled, (width, other.max() + 2))[code, other[row]] - own
        rows = np.bincount(peers, filled, minlength=width)[code] - own
        factor *= np.where(filled[row] & (rows > 0) & (agreeing == 0), CONTRADICTION, 1)
    return factor


def in_context(
    lines: pd.DataFrame, overall: np.ndarray, dependencies: Sequence[Dependency], peers: np.ndarray, lexicon: Lexicon
) -> pd.DataFrame:
    """A mixture of what each dependency expects, in which the surer count for more, and the best witness."""
    row, cell, code = (lines[name].to_numpy() for name in ("row", "cell", "code"))
    current = code == lexicon.codes[row]
    mixed, total_weight = 1e-3 * overall, np.full(len(row), 1e-3)
    best = np.zeros(len(row))
    witness = {name: np.zeros(len(row), dtype=np.int32) for name in ("dependency", "agreeing", "others", "backing")}
    for number, dependency in enumerate(dependencies):
        group = dependency.groups + 1
        votes = ~lexicon.missing[peers] & (group > 0)
        tally = _tally(group, peers, votes, (group.max() + 1, len(lexicon.values)))
        agreeing = tally[group[row], code] - (votes[row] & (peers[row] == code))
        others = (tally.sum(axis=1)[group] - votes)[row]
        # Votes are squared: one more row with the same odd value is more likely the same mistake than a second truth.
        squares = (tally.power(2).sum(axis=1)[group] - votes * (2 * tally[group, peers] - 1))[row]
        trust = others / (others + dependency.looseness)
        share = lines.real.to_numpy() * agreeing**2 / np.maximum(squares, 1)
        # Where groups hold several values, these resemble each other, as the postcodes of a town do.
        siblings = dependency.dissent**2 * np.bincount(cell, share * lines.sibling.to_numpy())[cell] * current
        expected = trust * share + (1 - trust) * (overall + siblings)
        sureness = trust * squares / np.maximum(others, 1) ** 2
        weight = (others > 0) / ((1.1 - sureness) * (dependency.dissent + 0.1)) ** 2
        mixed, total_weight = mixed + weight * expected, total_weight + weight
        claim = weight * expected * (agreeing > 0) / (1 + number)
        better = np.flatnonzero(claim > best)
        best[better] = claim[better]
        for name, counts in (("agreeing", agreeing), ("others", others), ("backing", agreeing[current][cell])):
            witness[name][better] = counts[better]
        witness["dependency"][better] = number
    return pd.DataFrame({"prior": mixed / total_weight, **witness})


def _tally(first: np.ndarray, second: np.ndarray, counted: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How many of the `counted` rows have each pair of codes."""
    return sparse.csr_array((np.ones(counted.sum()), (first[counted], second[counted])), shape)
