"""How good is the result? A short stratified random sample, answered by a person, gives precision and recall.

The matches and the rejected candidates are each cut into strata, small where the model is in doubt and large where
it is sure. A stratum's rate of mistakes is estimated from its own answers and from the trend across its neighbours:

    logit(rate) = shift + slope * logit(the rate that the model expects) + the stratum's own noise

Without the trend, five clean answers from 100,000 rejected pairs would leave room for thousands of missed matches.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sudowoodo.pairing.clusters import components
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.pairs import locate
from sudowoodo.pairing.task import PairTask

# The intervals promise 90%. The prior suits some tables worse than others, so they span this much of the posterior.
CREDIBILITY = 0.95
DEFAULT_SIZE = 80
LARGEST_EXPANDED = 300
# Where strata end, counted from the most doubtful pair, as multiples of the number of matches.
MATCH_CUTS = (0.04, 0.15, 0.45)
REJECTED_CUTS = (0.04, 0.15, 0.45, 1.5, 5)
# The model may be surer than it should be. No stratum is expected to hold fewer mistakes than this per match.
LEAST_EXPECTED_MISTAKES = 0.003
SHIFT_SPREAD, SLOPE_SPREAD, NOISE_SPREAD = 1.5, 0.3, 0.9
TAIL_DEGREES = 3
DRAWS = 20_000


class Stratum(NamedTuple):
    match: bool
    size: int
    expected_rate: float


class Interval(NamedTuple):
    low: float
    best: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """`missed` and `recall` know nothing of matches outside the audited pairs."""

    matches: int
    wrong: Interval
    missed: Interval
    precision: Interval
    recall: Interval


@dataclass(frozen=True)
class Audit:
    """`sample` has left_id, right_id and stratum, in an order that does not give away what the model thinks."""

    matches: int
    strata: list[Stratum]
    sample: pd.DataFrame

    @classmethod
    def draw(cls, pairs: pd.DataFrame, size: int = DEFAULT_SIZE, seed: int = 0) -> Audit:
        """Sample from pairs with `probability`, `match` and `labelled`. Labelled pairs are taken to be right."""
        rng = np.random.default_rng(seed)
        matches = int(pairs.match.sum())
        unknown = pairs[~pairs.labelled]
        doubt = np.where(unknown.match, 1 - unknown.probability, unknown.probability)
        order = np.lexsort((rng.random(len(unknown)), -doubt))
        strata: list[Stratum] = []
        places = [np.empty(0, int)]
        for match, cuts in ((True, MATCH_CUTS), (False, REJECTED_CUTS)):
            side = order[unknown.match.to_numpy()[order] == match]
            ends = np.ceil(np.multiply(cuts, max(matches, size))).astype(int)
            parts = [part for part in np.split(side, ends) if len(part)]
            floor = LEAST_EXPECTED_MISTAKES * max(matches, 1)
            found = [
                Stratum(match, len(part), min(0.5, float(doubt[part].mean()) + floor / len(part))) for part in parts
            ]
            quotas = _allocate(found, max(size // 2, size - (len(unknown) - len(side))))
            places += [rng.choice(part, quota, replace=False) for part, quota in zip(parts, quotas, strict=True)]
            strata += found
        numbers = np.repeat(np.arange(len(strata)), [len(chosen) for chosen in places[1:]])
        sample = unknown.iloc[np.concatenate(places)][["left_id", "right_id"]].assign(stratum=numbers)
        return cls(matches, strata, sample.sample(frac=1, random_state=rng).reset_index(drop=True))

    def estimate(self, answers: pd.DataFrame) -> Estimate:
        """From left_id, right_id and label (1 or 0). Pairs of the sample that have no answer are left out."""
        rng = np.random.default_rng(0)
        answered = self.sample.merge(answers[answers.label.isin([0, 1])], on=["left_id", "right_id"])
        asked = np.bincount(answered.stratum, minlength=len(self.strata))
        said_match = np.bincount(answered.stratum, answered.label, minlength=len(self.strata)).astype(int)
        match, size, expected = (np.array([stratum[part] for stratum in self.strata]) for part in range(3))
        mistakes = np.where(match, asked - said_match, said_match)
        wrong, missed = (
            _total_mistakes(size[side].astype(int), expected[side], asked[side], mistakes[side], rng)
            for side in (match == 1, match == 0)
        )
        right = self.matches - wrong
        shares = _share(right, np.full(DRAWS, self.matches)), _share(right, right + missed)
        return Estimate(self.matches, *map(_interval, (wrong, missed, *shares)))


def _allocate(strata: list[Stratum], count: int) -> list[int]:
    """Give each question in turn to the stratum whose variance it lowers most (Neyman allocation)."""
    if not strata:
        return []
    sizes = np.array([stratum.size for stratum in strata])
    spreads = sizes * np.sqrt([stratum.expected_rate * (1 - stratum.expected_rate) for stratum in strata])
    # Questions are wasted on a vast stratum of near-certain pairs, where they will all come out as expected.
    spreads = np.minimum(spreads, np.median(spreads))
    quotas = np.minimum(sizes, 1)
    for _ in range(min(count, sizes.sum()) - quotas.sum()):
        quotas[np.argmax((quotas < sizes) * spreads**2 / (quotas * (quotas + 1)))] += 1
    return quotas.tolist()


def _total_mistakes(
    size: np.ndarray, expected: np.ndarray, asked: np.ndarray, mistakes: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draws from the posterior, by weighing draws from the prior with their likelihood."""
    if not len(size):
        return np.zeros(DRAWS, int)
    shift = SHIFT_SPREAD * rng.standard_t(TAIL_DEGREES, (DRAWS, 1))
    slope = rng.normal(1, SLOPE_SPREAD, (DRAWS, 1))
    logits = shift + slope * np.log(expected / (1 - expected)) + rng.normal(0, NOISE_SPREAD, (DRAWS, len(size)))
    log_rate, log_rest = -np.logaddexp(0, -logits), -np.logaddexp(0, logits)
    likelihood = log_rate @ mistakes + log_rest @ (asked - mistakes)
    weights = np.exp(likelihood - likelihood.max())
    rates = np.exp(log_rate[rng.choice(DRAWS, DRAWS, p=weights / weights.sum())])
    unseen = rng.binomial(size - asked, rates).sum(axis=1)
    # As in the modified Jeffreys interval, one mistake seen, or none, is no ground to be sure that there are more.
    if mistakes.sum() <= 1:
        unseen[np.argsort(unseen)[: round((1 - CREDIBILITY) * DRAWS)]] = 0
    return mistakes.sum() + unseen


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.where(whole > 0, part / np.maximum(whole, 1), 1)


def _interval(draws: np.ndarray) -> Interval:
    tail = (1 - CREDIBILITY) / 2
    return Interval(*np.quantile(draws, [tail, 0.5, 1 - tail], method="inverted_cdf").tolist())


def audited_pairs(task: PairTask) -> pd.DataFrame:
    """What `Audit.draw` takes: the task's candidates and, in one table, the other pairs that share a cluster.

    Clusters of more than `LARGEST_EXPANDED` members count by their candidates alone, or they would be all there is.
    """
    scores = task.scores
    candidates = task.candidates().assign(labelled=scores.verdicts != UNKNOWN).drop(columns="similarity")
    if task.linking:
        return candidates
    inside = candidates.match.to_numpy()
    clusters = components(len(task.ids), scores.pairs[inside])
    members = pd.DataFrame({"item": np.arange(len(clusters)), "cluster": clusters})
    members = members[np.bincount(clusters)[clusters] <= LARGEST_EXPANDED]
    pairs = members.merge(members, on="cluster")[["item_x", "item_y"]].to_numpy()
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    pairs = pairs[locate(pairs, scores.pairs) < 0]
    typical = pd.Series(scores.probability[inside]).groupby(clusters[scores.pairs[inside, 0]]).mean()
    implied = task.ids.name(pairs).assign(
        probability=typical[clusters[pairs[:, 0]]].to_numpy(),
        match=True,
        labelled=scores.labels.verdicts(pairs) != UNKNOWN,
    )
    return pd.concat([candidates, implied], ignore_index=True)
