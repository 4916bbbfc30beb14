"""The model's view of every candidate, for one set of labels and one rho."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from sudowoodo.pairing.clusters import average_linkage
from sudowoodo.pairing.labels import UNKNOWN, Labels
from sudowoodo.pairing.learning import Adviser, Lesson
from sudowoodo.pairing.pairs import among, locate
from sudowoodo.pairing.prepared import Prepared
from sudowoodo.pairing.pseudo_labels import PseudoLabels


class Scores:
    """`pairs` are the candidates and then any other pairs that labels have `settled`.

    `places` gives each one's row of the prepared features, or -1 for twins and for a labelled pair that was
    never compared. Such a label binds the decision, but has nothing to teach about the candidates.
    """

    def __init__(
        self,
        prepared: Prepared,
        labels: Labels,
        settled: np.ndarray,
        rho: float | None,
        seed: int,
        pseudo_labelling: bool,
        advisers: Mapping[str, Adviser],
    ) -> None:
        self.prepared, self.labels, self.rho, self.advisers = prepared, labels, rho, advisers
        outside = settled[locate(settled, prepared.candidates[among(prepared.candidates, settled)]) < 0]
        self.pairs = np.concatenate([prepared.candidates, outside])
        self.places = np.concatenate([prepared.candidate_places, prepared.places_of(outside)])
        self.verdicts = labels.verdicts(self.pairs)
        self._clusters: dict[float, np.ndarray] = {}
        taught = prepared.places_of(labels.pairs)
        # Sorted, so that the order in which labels came has no effect.
        self._taught = np.lexsort((labels.answers, taught))[(taught < 0).sum() :]
        self.unadvised = Lesson(
            prepared.inputs,
            prepared.features.prior.to_numpy(),
            prepared.learned_from,
            taught[self._taught],
            labels.answers[self._taught],
            seed,
            pseudo_labelling,
        )

    @cached_property
    def lesson(self) -> Lesson:
        lesson = self.unadvised
        for name in sorted(self.advisers):
            lesson = self.advisers[name](lesson)
        return lesson

    @cached_property
    def identical(self) -> np.ndarray:
        """True for a pair of twins."""
        return np.equal(*self.prepared.twins[self.pairs.T])

    @cached_property
    def probability(self) -> np.ndarray:
        """1 or 0 wherever labels settle the pair."""
        return np.where(self.verdicts == UNKNOWN, self.per_pair(self.lesson.fit(self.rho)), self.verdicts)

    @cached_property
    def similarity(self) -> np.ndarray:
        return self.per_pair(self.prepared.features.similarity.to_numpy())

    @cached_property
    def strength(self) -> np.ndarray:
        """What the thresholds of pseudo-labels apply to."""
        return self.per_pair(self.lesson.strength)

    @cached_property
    def askable(self) -> np.ndarray:
        """The places in `pairs` of the open questions: one for each compared pair that no label has settled."""
        settled = np.zeros(len(self.prepared.pairs) + 1, bool)
        settled[-1] = settled[self.places[self.verdicts != UNKNOWN]] = True
        first = np.full(len(settled), -1)
        first[self.places[::-1]] = np.arange(len(self.places))[::-1]
        return np.sort(first[~settled & (first >= 0)])

    def clusters(self, threshold: float) -> np.ndarray:
        """Each item's cluster, by average linkage. Twins stay together unless a label parts them."""
        if threshold not in self._clusters:
            labels, distinct = self.labels, ~self.identical
            together = np.concatenate([labels.together, self.pairs[self.identical]])
            self._clusters[threshold] = average_linkage(
                labels.item_count, self.pairs[distinct], self.probability[distinct], threshold, together, labels.apart
            )
        return self._clusters[threshold]

    def per_pair(self, values: np.ndarray) -> np.ndarray:
        """Spread one value per compared pair over `pairs`. Twins get 1, and pairs never compared get 0."""
        return np.where(self.places < 0, self.identical, np.append(values, np.float32(0))[self.places])

    def pseudo_labels(self, rho: float) -> PseudoLabels:
        candidates, found = self.lesson.candidates, self.lesson.pseudo_labels(rho)
        positive, negative = (np.isin(self.places, candidates[mask]) for mask in (found.positive, found.negative))
        return found._replace(positive=positive, negative=negative)

    def held_out_probability(self) -> np.ndarray:
        """For each label, the probability of a match by a model that has not seen it; NaN if the model has no say."""
        probability = np.full(len(self.labels), np.nan)
        probability[self._taught] = self.lesson.held_out_probability(self.rho)
        return probability
