from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from sudowoodo.pairing import model
from sudowoodo.pairing.learning import Lesson
from sudowoodo.pairing.pseudo_labels import pseudo_labels
from sudowoodo.pairing.questions import select_least_certain

COUNT = 6000
RNG = np.random.default_rng(0)
SEEN, UNSEEN = RNG.standard_normal((2, COUNT))
CHANCE = expit(4 * SEEN + 2 * UNSEEN - 6)
TRUTH = RNG.random(COUNT) < CHANCE
# The prior knows one of the two features, and is far too keen.
UNTAUGHT = Lesson(model.encode([SEEN, UNSEEN]), expit(4 * SEEN - 3), np.arange(COUNT), np.arange(0), TRUTH[:0])


def taught(rows):
    return replace(UNTAUGHT, labelled=rows, answers=TRUTH[rows])


def taught_where_unsure(rounds):
    lesson, pairs = UNTAUGHT, np.arange(2 * COUNT).reshape(-1, 2)
    for _ in range(rounds):
        rest = np.setdiff1d(np.arange(COUNT), lesson.labelled)
        lesson = taught(np.append(lesson.labelled, rest[select_least_certain(pairs[rest], lesson.fit()[rest], 20)]))
    return lesson


@pytest.mark.parametrize("rho", [0, 0.02, 0.3, 1])
@pytest.mark.parametrize("gap", [0.1, 1])
def test_pseudo_labels_keep_the_positive_share_at_rho(rho, gap):
    found = pseudo_labels(SEEN, rho, gap)
    assert found.positive.sum() / (found.positive | found.negative).sum() == pytest.approx(rho, abs=1e-3)
    assert (found.positive == (found.upper <= SEEN)).all() and (found.negative == (found.lower >= SEEN)).all()


def test_labels_picked_for_their_uncertainty_do_not_bias_rho():
    lesson = taught_where_unsure(rounds=10)
    assert lesson.answers.mean() > 3 * TRUTH.mean() and UNTAUGHT.estimated_rho > 2 * TRUTH.mean()
    assert lesson.estimated_rho == pytest.approx(TRUTH.mean(), rel=0.2)


def test_probabilities_are_calibrated():
    probability = taught(np.arange(600)).fit()
    for low, high in [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)]:
        band = (probability >= low) & (probability <= high)
        assert probability[band].mean() == pytest.approx(TRUTH[band].mean(), abs=0.08)


@pytest.mark.parametrize("answer", [False, True])
def test_labels_of_one_class_leave_a_model_that_still_tells_pairs_apart(answer):
    probability = taught(np.flatnonzero(answer == TRUTH)[:40]).fit()
    assert probability[TRUTH].mean() > 0.5 > probability[~TRUTH].mean()


@pytest.mark.parametrize("rho", [0.01, 0.4])
def test_a_given_rho_is_borne_out(rho):
    assert UNTAUGHT.fit(rho).mean() == pytest.approx(rho, rel=0.01)


def test_the_suggested_rho_is_near_the_truth():
    assert taught(np.arange(300)).best_rho() == pytest.approx(TRUTH.mean(), rel=0.3)


def test_the_regression_reaches_the_penalised_optimum():
    inputs, rows = model.encode([SEEN]), np.arange(500)
    residual = expit(model.regress(inputs, np.zeros(COUNT), rows, TRUTH[rows]))[rows] - TRUTH[rows]
    slope = np.polyfit(inputs[:, 0] / model.STEPS, model.regress(inputs, np.zeros(COUNT), rows, TRUTH[rows]), 1)[0]
    assert residual @ inputs[rows, 0] / model.STEPS == pytest.approx(-model.REGULARISATION * slope, rel=1e-3)


def test_questions_are_the_least_certain_and_about_different_items():
    pairs = np.array([[0, 1], [0, 2], [3, 4], [5, 6]])
    assert select_least_certain(pairs, np.array([0.5, 0.51, 0.7, 0.99]), 2).tolist() == [0, 2]
