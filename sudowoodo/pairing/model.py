"""The instant pair model: the prior as the labels correct it, averaged with extra trees."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
lazy from sklearn.ensemble import ExtraTreesClassifier

from sudowoodo.pairing.correction import Correction, fit_logistic_regression
from sudowoodo.pairing.scale import STEPS, Scale, blocks

TREES = 50
# The trees' share in the log-odds.
TREES_SAY = 0.3
# Where the regression is surer of a "no" than this, or ten times as sure of a "yes", the slow trees are not asked.
SURE = 0.01
# The inverse of the variance expected of a weight, per deviation of its feature.
REGULARISATION = 10.0
# In deviations. So large an input lets the intercept move more freely than any other weight.
_INTERCEPT = 5
# The prior is not calibrated beyond this, and a label must be able to overrule it.
_MIN_PROBABILITY = 1e-4


class Trees:
    # Not a dataclass, which would resolve the annotation and so import scikit-learn for every job.
    def __init__(self, forest: ExtraTreesClassifier) -> None:
        self.forest = forest

    @classmethod
    def fit(cls, inputs: np.ndarray, answers: np.ndarray, weights: np.ndarray, seed: int) -> Trees:
        """Needs examples of both classes."""
        forest = ExtraTreesClassifier(TREES, min_samples_leaf=2, max_features=0.25, random_state=seed)
        return cls(forest.fit(inputs, answers, weights))

    def averaged(self, inputs: np.ndarray, probability: np.ndarray) -> np.ndarray:
        """The regression's `probability`, with the trees' say in it."""
        asked, averaged = (probability > SURE) & (probability < 1 - SURE / 10), probability.copy()
        rows = inputs[asked].astype(np.float32)
        # Tree by tree, as the forest's own checks and dispatch take longer than a lookup may.
        votes = sum(tree.predict_proba(rows, check_input=False)[:, 1] for tree in self.forest.estimators_)
        log_odds = logit([probability[asked], (votes + 0.5) / (TREES + 1)])
        averaged[asked] = expit(np.array([1 - TREES_SAY, TREES_SAY]) @ log_odds)
        return averaged


@dataclass(frozen=True)
class PairModel:
    """What the labels have taught, in a form that judges any pairs whose inputs are on the same scale."""

    correction: Correction
    shift: float = 0
    trees: Trees | None = None

    def probability(self, inputs: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return self.convert_log_odds(inputs, self.correction.compute_log_odds(inputs, offsets_of(prior)))

    def convert_log_odds(self, inputs: np.ndarray, corrected: np.ndarray) -> np.ndarray:
        """The probability, from log-odds to which `correction` has been applied."""
        probability = expit(corrected + self.shift)
        return self.trees.averaged(inputs, probability) if self.trees else probability


def offsets_of(prior: np.ndarray) -> np.ndarray:
    return logit(prior.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY))


def encode(features: Iterable[np.ndarray], reference: np.ndarray | slice = slice(None)) -> np.ndarray:
    """[pairs, inputs], on the scale of the `reference` pairs."""
    features = list(features)
    return Scale.of(features, reference).encode(features)


def regress(
    inputs: np.ndarray, offsets: np.ndarray, examples: np.ndarray, answers: np.ndarray, weights: np.ndarray | float = 1
) -> np.ndarray:
    """Every row's log-odds: the `offsets`, corrected by a regularised logistic regression on the rows `examples`."""
    if not len(answers):
        return offsets.copy()
    design = np.column_stack([inputs[examples] / STEPS, offsets[examples], np.full(len(answers), _INTERCEPT)])
    scale = REGULARISATION**-0.5
    fitted = (
        scale
        * fit_logistic_regression(scale * design, offsets[examples], answers, np.broadcast_to(weights, len(answers)))[0]
    )
    log_odds, linear = (
        offsets * float(1 + fitted[-2]) + float(_INTERCEPT * fitted[-1]),
        (fitted[:-2] / STEPS).astype(np.float32),
    )
    for rows in blocks(len(inputs)):
        log_odds[rows] += inputs[rows].astype(np.float32) @ linear
    return log_odds
