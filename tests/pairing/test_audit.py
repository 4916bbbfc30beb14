import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from sudowoodo.pairing.audit import Audit


def population(bias, count=6000):
    """Pairs whose true odds of matching are the model's, shifted by `bias`."""
    rng = np.random.default_rng(0)
    logits = np.where(np.arange(count) < count // 8, rng.normal(3, 2, count), rng.normal(-6, 2, count))
    return pd.DataFrame(
        {
            "left_id": np.arange(count).astype(str),
            "right_id": "x",
            "probability": expit(logits),
            "match": logits > 0,
            "labelled": np.arange(count) % 100 == 0,
            "label": np.where(np.arange(count) % 100 == 0, logits > 0, rng.random(count) < expit(logits + bias)) * 1,
        }
    )


@pytest.mark.parametrize("bias", [-2, 0, 2])
def test_intervals_hold_the_truth_even_when_the_model_misjudges_itself(bias):
    pairs = population(bias)
    wrong, missed = (pairs.match & (pairs.label == 0)).sum(), (~pairs.match & (pairs.label == 1)).sum()
    estimates = [Audit.draw(pairs, seed=seed).estimate(pairs) for seed in range(25)]
    assert sum(found.wrong.low <= wrong <= found.wrong.high for found in estimates) >= 19
    assert sum(found.missed.low <= missed <= found.missed.high for found in estimates) >= 19
    assert np.median([found.precision.high - found.precision.low for found in estimates]) < 0.3


def test_the_sample_is_unlabelled_distinct_and_of_the_size_asked():
    pairs = population(0)
    sample = Audit.draw(pairs, size=60).sample.merge(pairs)
    assert len(sample) == 60 and sample.left_id.is_unique and not sample.labelled.any()
    assert sample.match.sum() == 30 and not sample.match.is_monotonic_decreasing


def test_asking_about_every_pair_gives_the_exact_counts():
    pairs = population(0)[:8].assign(match=[True] * 4 + [False] * 4, label=[1, 1, 1, 0, 1, 1, 0, 0], labelled=False)
    estimate = Audit.draw(pairs).estimate(pairs)
    assert (estimate.wrong, estimate.missed) == ((1, 1, 1), (2, 2, 2))
    assert (estimate.precision.best, estimate.recall.best) == (0.75, 0.6)


def test_unsure_answers_count_as_none():
    pairs = population(0)
    audit = Audit.draw(pairs)
    assert audit.estimate(pairs.assign(label=-1)) == audit.estimate(pairs[:0])


def test_a_result_with_nothing_left_to_ask():
    pairs = population(0).assign(labelled=True)
    audit = Audit.draw(pairs)
    assert audit.sample.empty and audit.estimate(pairs).wrong == (0, 0, 0)
