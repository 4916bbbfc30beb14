"""From groups of lookalikes to clusters. A label on two typical columns speaks for both of their groups.

That is what makes a few labels go far: one "yes" joins all the dates of one spelling with all those of another.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from sudowoodo.columns.bindings import Bindings
from sudowoodo.columns.odds import log_odds
from sudowoodo.columns.views import Views
from sudowoodo.encoding.search import nearest
from sudowoodo.finetuning.advice import Adviser, blended
from sudowoodo.pairing import model
from sudowoodo.pairing.clusters import bound_groups
from sudowoodo.pairing.pairs import NO_PAIRS, distinct, locate

NEAREST_GROUPS = 15
# How much it counts against two groups that the smaller one has a nearer neighbour.
RIVAL_WEIGHT = 0.5
# Features are scaled by their spread among the pairs that have at least these log-odds.
PLAUSIBLE_LOG_ODDS = -3.5


@dataclass(frozen=True)
class Grouping:
    """`cut` gives each column's branch of the trees at `level`. No branch holds a "no"."""

    views: Views
    cut: np.ndarray
    level: float
    bindings: Bindings
    adviser: Adviser | None = None
    """What a fine-tuned model says of pairs of columns counts for their groups."""

    @cached_property
    def groups(self) -> np.ndarray:
        """Each column's group: its branch or, where that has named columns, its part of it."""
        return self.bindings.divide(self.cut)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups)

    @cached_property
    def representatives(self) -> np.ndarray:
        """The most typical column of each group."""
        return self._rank.groupby(self.groups).idxmax().to_numpy()

    @cached_property
    def pairs(self) -> np.ndarray:
        """The pairs of groups that might be one type: near ones, and those with a label."""
        pooled = self._pooled
        hits = nearest(pooled.vectors * pooled.signs, pooled.vectors, NEAREST_GROUPS + 1)
        near = np.column_stack([hits.queries, hits.items])[hits.queries != hits.items]
        return distinct(np.concatenate([near, self._labelled[0]]))

    @cached_property
    def probability(self) -> np.ndarray:
        """For each of `pairs`, that the two groups are one type."""
        return expit(self._log_odds[1])

    @cached_property
    def _log_odds(self) -> tuple[np.ndarray, np.ndarray]:
        """For each of `pairs`, before any label and as the labels correct them."""
        pairs, compared = self.pairs, self._pooled.compare(self.pairs)
        affinity, sizes = compared.affinity.to_numpy(), self.sizes[pairs]
        best = np.full(len(self.sizes), -np.inf)
        np.maximum.at(best, pairs.ravel(), np.repeat(affinity, 2))
        smaller_first = np.take_along_axis(pairs, np.lexsort((best[pairs], sizes)), axis=1)
        behind = best[smaller_first] - affinity[:, None]
        prior = log_odds(affinity - RIVAL_WEIGHT * behind[:, 0], self.level)
        if self.adviser:
            opinion = self.adviser.between(self.groups, pairs)
            prior = np.where(np.isnan(opinion), prior, logit(blended(expit(prior), opinion, self.adviser.say)))
        labelled, answers = self._labelled
        if not (plausible := prior > PLAUSIBLE_LOG_ODDS).any():
            return prior, prior
        features = np.column_stack([compared, behind, np.log(np.sort(sizes, axis=1))])
        return prior, model.regress(model.encode(features.T, plausible), prior, locate(labelled, pairs), answers)

    @cached_property
    def settled(self) -> np.ndarray:
        """Each group's cluster by names and labels alone."""
        return self._joined(NO_PAIRS)

    @cached_property
    def clusters(self) -> np.ndarray:
        """Each column's cluster, numbered from 0 in order of first appearance."""
        # Unasked joins can chain, so they go by half of the correction: a run of "yes" must not join everything.
        cautious = np.mean(self._log_odds, axis=0)
        likely = np.argsort(-cautious, kind="stable")[: (cautious > 0).sum()]
        clusters = self._joined(np.concatenate([self._halved_branches, self.pairs[likely]]))[self.groups]
        return pd.factorize(self.bindings.reunite(clusters, self._rank.to_numpy()))[0]

    @cached_property
    def _halved_branches(self) -> np.ndarray:
        """The pairs of groups that make up one branch, so that a name spreads to the unnamed rest of it."""
        branches = self.cut[self.representatives]
        halves = np.flatnonzero(np.bincount(branches)[branches] == 2)
        return halves[np.argsort(branches[halves], kind="stable")].reshape(-1, 2)

    @cached_property
    def _pooled(self) -> Views:
        return self.views.pooled(self.groups)

    @cached_property
    def _rank(self) -> pd.Series:
        """The share of its group that each column is at least as typical as."""
        return pd.Series(self.views.typicality(self.groups)).groupby(self.groups).rank(method="max", pct=True)

    @cached_property
    def _labelled(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of groups that labels speak for, newest first, and the answers. An odd column speaks for itself."""
        labels = self.bindings.labels
        between = np.sort(self.groups[labels.pairs], axis=1)
        speaking = (self._rank.to_numpy()[labels.pairs] >= 0.5).all(axis=1) & (between[:, 0] != between[:, 1])
        return between[speaking][::-1], labels.answers[speaking][::-1]

    def _joined(self, likely: np.ndarray) -> np.ndarray:
        labelled, answers = self._labelled
        together = np.concatenate([distinct(self.groups[self.bindings.namesakes]), labelled[answers], likely])
        return bound_groups(len(self.sizes), together, self.groups[self.bindings.apart])
