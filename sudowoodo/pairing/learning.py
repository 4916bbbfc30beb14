"""From a prior, labels and pseudo-labels to a probability for every pair."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from sudowoodo.pairing.correction import Correction
from sudowoodo.pairing.model import PairModel, Trees, offsets_of
from sudowoodo.pairing.pseudo_labels import PseudoLabels, pseudo_labels

# Of either class. With fewer, the trees would only repeat the pseudo-labels.
FEWEST_LABELS_FOR_TREES = 8
PSEUDO_LABELS_PER_CLASS = 300
# All the pseudo-labels of one class weigh as much as this many labels.
PSEUDO_LABEL_WEIGHT = 10
# Matches with no non-match beside them say little about where the border lies, however many they are.
MAX_YES_PER_NO, MIN_LISTED_BELIEF = 10, 0.75
FOLDS = 4
RHO_STEP, RHO_TRIALS = 1.1, 6
# A step that lowers the held-out error by a smaller share follows the noise in the labels.
MIN_RHO_GAIN = 0.02


@dataclass(frozen=True)
class Lesson:
    """All that a model is fitted to. `candidates` and `labelled` are rows of `inputs` and `prior`."""

    inputs: np.ndarray
    prior: np.ndarray
    candidates: np.ndarray
    labelled: np.ndarray
    answers: np.ndarray
    seed: int = 0
    pseudo_labelling: bool = True

    @cached_property
    def log_odds(self) -> np.ndarray:
        """The prior as the labels correct it."""
        return self._corrected[1]

    @cached_property
    def _corrected(self) -> tuple[PairModel, np.ndarray]:
        offsets, rows = offsets_of(self.prior), self.labelled
        correction = Correction.fit(self.inputs[rows], offsets[rows], self.answers, self._weights)
        return PairModel(correction), correction.compute_log_odds(self.inputs, offsets)

    @cached_property
    def _weights(self) -> np.ndarray:
        """A list of known matches would teach that nearly everything matches, so it weighs as one label.

        Such a list is nearly all "yes", and the prior believes in it about as much as in its own matches. A run of
        "yes" answers to questions is on pairs that the prior doubts, and keeps its weight. The same holds for "no",
        but only without any "yes", since random pairs are nearly all "no" too.
        """
        weights, yes_count = np.ones(len(self.answers)), self.answers.sum()
        no_count = len(self.answers) - yes_count
        if yes_count > MAX_YES_PER_NO * no_count or (no_count and not yes_count):
            belief, is_listed = (self.prior, self.answers) if yes_count else (1 - self.prior, ~self.answers)
            typical_belief = self._mean(belief**2) / max(1e-9, self._mean(belief))
            if belief[self.labelled[is_listed]].mean() > MIN_LISTED_BELIEF * typical_belief:
                weights[is_listed] = (1 + (~is_listed).sum()) / is_listed.sum()
        return weights

    @cached_property
    def strength(self) -> np.ndarray:
        """The log-odds spread over 0 to 1, on which pseudo-labels are cut. One half is even odds."""
        return expit(self.log_odds / 4)

    @cached_property
    def estimated_rho(self) -> float:
        """The candidates' mean probability.

        The share of "yes" among the labels would not do, since they are asked where the odds are even.
        A regression is not misled by that: it learns the chance of a match given the features.
        """
        return self._mean(expit(self.log_odds))

    def pseudo_labels(self, rho: float) -> PseudoLabels:
        """With masks over `candidates`."""
        return pseudo_labels(self.strength[self.candidates], rho)

    def model(self, rho: float | None = None) -> PairModel:
        """A given `rho` moves all the odds until the candidates bear it out."""
        model = replace(self._corrected[0], shift=0 if rho is None else self._find_shift(rho))
        if np.bincount(self.answers, minlength=2).min() < FEWEST_LABELS_FOR_TREES:
            return model
        rho = self.estimated_rho if rho is None else rho
        examples = [(self.labelled, self.answers, self._weights)]
        if self.pseudo_labelling:
            pseudo, rng = self.pseudo_labels(rho), np.random.default_rng(self.seed)
            examples += [self._draw(pseudo.positive, True, rng), self._draw(pseudo.negative, False, rng)]
        rows, answers, weights = map(np.concatenate, zip(*examples, strict=True))
        return replace(model, trees=Trees.fit(self.inputs[rows], answers, weights, self.seed))

    def fit(self, rho: float | None = None, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The probability of every pair, or of those at `rows`."""
        return self.model(rho).convert_log_odds(self.inputs[rows], self.log_odds[rows])

    def held_out_probability(self, rho: float | None = None) -> np.ndarray:
        """For each label, the probability of a match by a model that has not seen it."""
        probability = np.empty(len(self.labelled))
        for held_out, rest in self._folds:
            probability[held_out] = rest.fit(rho, self.labelled[held_out])
        return probability

    def best_rho(self) -> float:
        """Section III-C's hill climb, from the estimate, on the squared error of held-out labels."""

        def error(rho: float) -> float:
            return float(np.square(self.held_out_probability(rho) - self.answers).sum())

        best = self.estimated_rho
        least, step = error(best), RHO_STEP
        for trial in range(RHO_TRIALS):
            rho = min(1.0, best * step)
            if (tried := error(rho)) < (1 - MIN_RHO_GAIN) * least:
                best, least = rho, tried
            elif trial == 0:
                step = 1 / step
            else:
                break
        return best

    @cached_property
    def _folds(self) -> list[tuple[np.ndarray, Lesson]]:
        folds = np.random.default_rng(self.seed).permutation(len(self.labelled)) % FOLDS
        masks = [folds == fold for fold in np.unique(folds)]
        return [(mask, replace(self, labelled=self.labelled[~mask], answers=self.answers[~mask])) for mask in masks]

    def _draw(
        self, mask: np.ndarray, answer: bool, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows, answers and weights of some pseudo-labels, mostly near the border, as the rest teach little."""
        rows = self.candidates[mask & ~np.isin(self.candidates, self.labelled)]
        merit = rng.gumbel(size=len(rows)) - np.abs(self.log_odds[rows]) / 2
        rows = rows[np.argsort(-merit)[:PSEUDO_LABELS_PER_CLASS]]
        return rows, np.full(len(rows), answer), np.full(len(rows), PSEUDO_LABEL_WEIGHT / max(1, len(rows)))

    def _mean(self, probability: np.ndarray) -> float:
        return float(probability[self.candidates].sum() / max(1, len(self.candidates)))

    def _find_shift(self, rho: float) -> float:
        """What to add to the log-odds for the candidates' mean probability to be `rho`. By bisection."""
        of_candidates, shift, step = self.log_odds[self.candidates], 0.0, 16.0
        while step > 1e-3:
            shift += step if expit(of_candidates + shift).sum() < rho * len(of_candidates) else -step
            step /= 2
        return shift


Adviser = Callable[[Lesson], Lesson]
"""Brings further evidence, such as the user's rules, into a lesson. It keeps the rows as they are."""
