"""Many sources describe one thing and disagree. Learn from the checked rows whom to believe."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from sudowoodo.repairing.codes import combine, sizes

WRONG_ANSWERS = 10  # how many ways there are to be wrong, which sets what agreement is worth
# Sources copy one another, so each further source of a value counts for this share of the one before.
ECHOES = (1.0, 0.85, 0.7, 0.5, 0.3, 0.0)
SHARPNESS = (0.25, 0.5, 1.0, 2.0, 4.0)
PRIOR_CLAIMS = 3.0
SURPRISE = 0.02  # keeps one inexplicable answer from deciding the fit
SOURCE_GAIN = 2.0  # in nats: what a column must add to be taken for the source
ROWS_PER_SOURCE = 5
LEAST_SHARE = 0.02


def consensus(claims: pd.DataFrame, answers: pd.Series, sources: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """How likely each value is for each thing, from the claims alone.

    `claims` has a line for each filled cell: `column`, `row`, `group` (the thing) and `value`. `answers` holds the
    right value for some (column, group). `sources` are the codes of the columns that might name a row's source.
    The result has `column`, `group`, `value`, `posterior`, `agreeing`, `others`, and the `source` column and
    `witness` row of the most reliable claim. A group's own answer has no part in its result.
    """
    vote = _Vote(claims, answers)
    rows = claims.row.to_numpy()
    fits = {"": vote.fit(np.zeros(len(claims), dtype=np.int64))}
    fits |= {name: vote.fit(codes[rows] + 1) for name, codes in sources.items() if vote.crosses(codes[rows] + 1)}
    source = max(fits, key=lambda name: fits[name][0] - SOURCE_GAIN * bool(name))
    _, posterior, best_claim = fits[source]
    result = claims.iloc[best_claim].rename(columns={"row": "witness"})
    result = result.assign(posterior=posterior, agreeing=np.bincount(vote.option), source=source)
    return result.assign(others=np.bincount(vote.question)[vote.question[best_claim]]).query("posterior > @LEAST_SHARE")


class _Vote:
    """A question is one column of one group, and an option is one value claimed for it."""

    def __init__(self, claims: pd.DataFrame, answers: pd.Series) -> None:
        self.column, self.group = pd.factorize(claims.column)[0], claims.group.to_numpy()
        self.question = combine(self.column, self.group)
        self.option = combine(self.question, pd.factorize(claims.value)[0])
        answer = answers.reindex(pd.MultiIndex.from_frame(claims[["column", "group"]]))
        self.known = answer.notna().to_numpy()
        self.right = self.known & (answer.to_numpy() == claims.value.to_numpy())

    def crosses(self, source: np.ndarray) -> bool:
        """Whether each of these speaks of many things, and of each about once."""
        once = (sizes(combine(self.question, source)) <= 2).mean() > 0.8
        return bool(once and np.median(sizes(combine(self.column, source))) >= ROWS_PER_SOURCE)

    def fit(self, source: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood of the answers, and each option's posterior and most reliable claim."""
        accuracy = self._accuracy(source)
        weight = np.log1p(WRONG_ANSWERS * accuracy / (1 - accuracy))
        order = np.lexsort((-weight, self.option))
        starts = np.flatnonzero(np.diff(self.option[order], prepend=-1))
        rank = np.arange(len(order)) - starts[self.option[order]]
        best_claim = order[starts]
        question, right = self.question[best_claim], self.right[best_claim]

        fits, posteriors = [], []
        for echo, sharpness in product(ECHOES, SHARPNESS):
            score = sharpness * np.add.reduceat(weight[order] * echo**rank, starts)
            top = np.zeros(question.max() + 1)
            np.maximum.at(top, question, score)
            odds = np.exp(score - top[question])
            posteriors.append(odds / np.bincount(question, odds)[question])
            fits.append(np.log(posteriors[-1][right] + SURPRISE).sum())
        belief = np.exp(np.array(fits) - max(fits))
        return max(fits), np.average(posteriors, axis=0, weights=belief), best_claim

    def _accuracy(self, source: np.ndarray) -> np.ndarray:
        """For each claim, how often its source was right about other things: in all columns, then in this one."""
        accuracy = np.full(len(source), (self.right.sum() + 1) / (self.known.sum() + 2))
        for speaker in (source, combine(source, self.column)):
            here = combine(speaker, self.group)
            right, known = (
                np.bincount(speaker, hits)[speaker] - np.bincount(here, hits)[here] for hits in (self.right, self.known)
            )
            accuracy = (right + PRIOR_CLAIMS * accuracy) / (known + PRIOR_CLAIMS)
        return np.minimum(accuracy, 0.999)
