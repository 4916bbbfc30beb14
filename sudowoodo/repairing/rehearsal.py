"""The third stage: spoil cells that are probably clean, hold their contests, and learn from how they went.

Twenty rows hold few errors. Typos of the kinds seen (HoloDetect) and swaps (TABBIE) give hundreds with known answers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.random import Generator
from rapidfuzz import fuzz, process
from scipy.special import expit, logit

from sudowoodo.pairing import model
from sudowoodo.repairing.codes import UNKNOWN
from sudowoodo.repairing.contest import Kind, contest
from sudowoodo.repairing.lexicon import Column, Lexicon
from sudowoodo.repairing.neighbours import Neighbours
from sudowoodo.repairing.noise import Noise
from sudowoodo.repairing.rounds import Outcome

SPOILED_SHARE = 0.02
MOST_SPOILED = 100
SWAPPED_SHARE = 0.3
PROBABLY_CLEAN = 0.9
CONTESTED = 0.002
FEWEST_EXAMPLES = 10
MOST_EXAMPLES = 2000
LABEL_WEIGHT = 5.0
SAY = 0.5  # the model's share in the final probability


@dataclass(frozen=True)
class Rehearsal:
    """The features of the contested candidates in spoiled cells, and whether each is the value that stood there."""

    features: np.ndarray
    answers: np.ndarray


def rehearse(columns: Mapping[str, Column], outcome: Outcome, neighbours: Neighbours, seed: int) -> Rehearsal:
    rng = np.random.default_rng(seed)
    features, answers = [], []
    for place, (name, column) in enumerate(columns.items()):
        beliefs, lexicon = outcome.beliefs[place], column.lexicon
        clean = np.flatnonzero((outcome.kept(place) > PROBABLY_CLEAN) & ~lexicon.missing[lexicon.codes])
        rows = rng.choice(clean, min(MOST_SPOILED, int(SPOILED_SHARE * len(clean))), replace=False)
        right = lexicon.values[lexicon.codes]
        cells, peers = right.copy(), lexicon.values[beliefs.peers]
        cells[rows] = [_spoil(value, right, beliefs.noise, rng) for value in right[rows]]
        spoiled = Lexicon(cells.tolist(), peers.tolist(), neighbours.close_values(name), only=cells[rows].tolist())
        beliefs = replace(beliefs, peers=spoiled.encode(peers))
        lines = contest(spoiled, outcome.dependencies[place], outcome.implied[place], beliefs)
        lines = lines[_is_contested(lines) & lines.row.isin(rows)]
        features.append(_features(lines, spoiled, neighbours))
        answers.append(spoiled.values[lines.code] == right[lines.row])
    return Rehearsal(np.concatenate(features), np.concatenate(answers))


def second_opinion(
    columns: Mapping[str, Column], lines: pd.DataFrame, rehearsal: Rehearsal, neighbours: Neighbours, seed: int
) -> pd.DataFrame:
    """Let the pair model have its say on each contested typo and swap."""
    contested = lines[_is_contested(lines)].sort_values("column", kind="stable")
    parts = [(contested[contested.column == place], column) for place, column in enumerate(columns.values())]
    features = np.concatenate([_features(part, column.lexicon, neighbours) for part, column in parts])
    truth = np.concatenate([column.truth[part.row] for part, column in parts])
    labelled = truth != UNKNOWN
    # Rivals of a value that is probably clean are the examples of what not to do.
    taught = np.flatnonzero(labelled | (contested.probability.to_numpy() < 1 - PROBABLY_CLEAN))
    taught = np.random.default_rng(seed).permutation(taught)
    taught = taught[np.argsort(~labelled[taught], kind="stable")][:MOST_EXAMPLES]
    answers = np.concatenate([rehearsal.answers, (truth == contested.code.to_numpy())[taught]])
    if min(rehearsal.answers.sum(), (~answers).sum()) < FEWEST_EXAMPLES or contested.empty:
        return lines
    # Made-up errors weigh as much as the real ones are many, so a clean table makes the model no keener.
    made_up = min(1.0, (contested.probability.sum() + 1) / rehearsal.answers.sum())
    weights = np.concatenate([np.full(len(rehearsal.answers), made_up), np.where(labelled[taught], LABEL_WEIGHT, 1)])
    inputs = model.encode(np.concatenate([features, rehearsal.features]).T)
    examples = np.append(np.arange(len(features), len(inputs)), taught)
    regressed = expit(model.regress(inputs, np.zeros(len(inputs)), examples, answers, weights))
    averaged = model.Trees.fit(inputs[examples], answers, weights, seed).averaged(inputs, regressed)
    opinion = pd.Series(averaged[: len(features)], index=contested.index)
    opinion /= opinion.groupby([contested.column, contested.row]).transform("sum").clip(lower=1)
    probability = lines.probability.copy()
    probability[contested.index] = (1 - SAY) * contested.probability + SAY * opinion * contested.trust
    return lines.assign(probability=probability)


def _spoil(value: str, column: np.ndarray, noise: Noise, rng: Generator) -> str:
    return column[rng.integers(len(column))] if rng.random() < SWAPPED_SHARE else noise.corrupt(value, rng)


def _is_contested(lines: pd.DataFrame) -> pd.Series:
    return lines.kind.isin([Kind.TYPO, Kind.SWAP]) & (lines.posterior > CONTESTED)


def _features(lines: pd.DataFrame, lexicon: Lexicon, neighbours: Neighbours) -> np.ndarray:
    row, code = lines.row.to_numpy(), lines.code.to_numpy()
    written = lexicon.codes[row]
    counts = np.bincount(lexicon.codes, minlength=len(lexicon.values))
    lengths = np.array([len(value) + 1 for value in lexicon.values[written]])
    measures = [
        logit(lines.posterior.clip(1e-4, 1 - 1e-4)),
        *(np.log(lines[name] + 1e-9) for name in ("prior", "overall", "typo")),
        *(np.log1p(count) for count in (lines.agreeing, lines.backing, counts[code], counts[written], lengths)),
        lines.agreeing / (lines.others + 1),
        np.log(lexicon.spelling[written]) / lengths,
        process.cpdist(lexicon.values[code], lexicon.values[written], scorer=fuzz.ratio),
        neighbours.vote(row, code, lexicon.codes),
        neighbours.vote(row, written, lexicon.codes),
    ]
    return np.column_stack(measures).astype(np.float32)
