"""The contest in each cell of a column, by Bayes' rule: P(right value | row) x P(what was written | right value).

Every count leaves the cell's own row out, so a value is never its own witness.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from sudowoodo.repairing.codes import NO_GROUP, join, sizes
from sudowoodo.repairing.context import consistency, in_context
from sudowoodo.repairing.dependencies import Dependency
from sudowoodo.repairing.lexicon import Lexicon
from sudowoodo.repairing.noise import ANY_NOISE, Noise
from sudowoodo.repairing.plausibility import column_probability, reality, tie_break

VALUES_PER_GROUP = 3
PRIOR_CELLS = 100  # the weight of the table's error rates against a column's own
EM_ROUNDS = 12
FIRST_GUESS = 0.01
PRIOR_SWAPS = 20
HOPELESS = 1e-4
NEARLY_CONSTANT = 0.95


class Kind(IntEnum):
    """What a repair takes to have gone wrong. Each kind earns its own trust."""

    TYPO = 0
    SWAP = 1
    GAP = 2
    OVERRULED = 3  # an ordinary value, by better sources
    SUPPLIED = 4  # a blank or a typo, by other sources


@dataclass(frozen=True)
class Beliefs:
    """What an earlier round, or the user, found out."""

    peers: np.ndarray  # the best guess at each row's value, as the other rows see it
    noise: Noise
    typo_rate: float
    swap_rate: float


def contest(
    lexicon: Lexicon, dependencies: Sequence[Dependency], implied: Sequence[np.ndarray], beliefs: Beliefs
) -> pd.DataFrame:
    """One line for each rival of a current value, by row, with its `posterior` and the evidence behind it.

    `implied` are the codes of the columns that this one determines.
    """
    lines = _candidates(lexicon, dependencies, beliefs.peers)
    row, cell, code = (lines[name].to_numpy() for name in ("row", "cell", "code"))
    written = lexicon.codes[row]
    current = code == written
    typo, sibling = (lexicon.typos.likelihood(noise, code, written) for noise in (beliefs.noise, ANY_NOISE))

    real = reality(lexicon, beliefs.peers, beliefs.noise, beliefs.typo_rate)
    overall = column_probability(lexicon, lines, beliefs.peers, real)
    context = in_context(lines.assign(sibling=sibling, real=real[code]), overall, dependencies, beliefs.peers, lexicon)
    fit = consistency(lines, beliefs.peers, implied)
    prior = context.pop("prior").to_numpy() * np.minimum(1, fit / fit[current][cell])
    agreeing, is_gap = context.agreeing.to_numpy(), lexicon.missing[written]

    accounts = prior * np.stack([typo, ~current & (agreeing > 0), current])
    as_typo, as_swap, as_is = _posteriors(cell, accounts, written[current], overall[current], beliefs)
    posterior = as_typo + as_swap + as_is
    tied = np.flatnonzero((agreeing > 0) & (agreeing <= context.backing + 1) & ~current & (posterior > 0.5))
    posterior[tied] = np.minimum(posterior[tied], tie_break(lexicon, code[tied], written[tied], beliefs.noise))
    lines = pd.concat([lines[["row", "code"]], context], axis=1).assign(
        kind=np.select([is_gap, as_typo >= as_swap], [Kind.GAP, Kind.TYPO], Kind.SWAP),
        posterior=np.where(is_gap, prior, posterior),
        odds=np.log(as_typo + as_swap + 1e-300) - np.log(as_is[current][cell] + 1e-300),
        prior=prior,
        overall=overall,
        typo=typo,
    )
    return lines[~current & (lines.posterior > HOPELESS)]


def _candidates(lexicon: Lexicon, dependencies: Sequence[Dependency], peers: np.ndarray) -> pd.DataFrame:
    """Close values, the current value, the leaders of each of the row's groups and, for a gap, a near-constant.

    A row with no rival for its value is left out, and `cell` numbers the rest.
    """
    gaps, filled, width = lexicon.missing[lexicon.codes], ~lexicon.missing[peers], len(lexicon.values)
    rows, close = join(lexicon.groups(lexicon.codes), lexicon.close.wrong.to_numpy())
    found = [(rows, lexicon.close.right.to_numpy()[close]), (np.arange(len(peers)), lexicon.codes)]
    for dependency in dependencies:
        ballots = (dependency.groups.astype(np.int64) * width + peers)[filled & (dependency.groups != NO_GROUP)]
        ballots, votes = np.unique(ballots, return_counts=True)
        group, code = np.divmod(ballots[np.lexsort((-votes, ballots // width))], width)
        leading = np.arange(len(group)) - np.searchsorted(group, group) < VALUES_PER_GROUP
        rows, leaders = join(dependency.groups, group[leading])
        found.append((rows, code[leading][leaders]))
    counts = np.bincount(peers[filled], minlength=1)
    if counts.max() > NEARLY_CONSTANT * len(peers):
        found.append((np.flatnonzero(gaps), np.full(gaps.sum(), counts.argmax())))
    row, code = map(np.concatenate, zip(*found, strict=True))
    first = np.unique(row * width + code, return_index=True)[1]
    first = first[sizes(row[first]) > 1]
    source = np.append(close, -1)[np.minimum(first, len(close))]
    evidence = {name: np.append(lexicon.close[name], 0.0)[source] for name in ("ratio", "variant")}
    return pd.DataFrame({"row": row[first], "cell": pd.factorize(row[first])[0], "code": code[first], **evidence})


def _posteriors(
    cell: np.ndarray, accounts: np.ndarray, written: np.ndarray, chance: np.ndarray, beliefs: Beliefs
) -> np.ndarray:
    """Each candidate's share under the three `accounts` of its cell: a typo, a swap and no error.

    EM finds how often the column has each, and which values get swapped in. At first that goes by `chance`.
    """
    by_cell = np.stack([np.bincount(cell, weights) for weights in accounts])
    expected = np.array([[beliefs.typo_rate], [beliefs.swap_rate], [1 - beliefs.typo_rate - beliefs.swap_rate]])
    rates, channel = expected + FIRST_GUESS, np.stack([np.ones(len(chance)), chance, np.ones(len(chance))])
    uncontested = np.array([[0], [0], [len(beliefs.peers) - len(chance)]])
    for _ in range(EM_ROUNDS):
        shares = rates * channel * by_cell
        shares /= shares.sum(axis=0)
        totals = shares.sum(axis=1, keepdims=True) + uncontested
        rates = (totals + PRIOR_CELLS * expected) / (totals.sum() + PRIOR_CELLS)
        alike = np.maximum(np.bincount(written, shares[1])[written] - shares[1] - 1, 0)
        channel[1] = (alike + PRIOR_SWAPS * chance) / (shares[1].sum() + PRIOR_SWAPS)
    return (rates * channel / (rates * channel * by_cell).sum(axis=0))[:, cell] * accounts
