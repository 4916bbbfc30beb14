"""How long fine-tuning will take on this machine."""

import time

import numpy as np

from sudowoodo.encoding import cost
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.presets import INVDA, Tuning
lazy from sudowoodo.encoding.devices import report_out_of_memory
lazy from sudowoodo.finetuning.judging import new_encoder
lazy from sudowoodo.finetuning.network import PairNetwork

# In training examples: what it costs to judge a pair, and to pre-train on an item in its two views.
JUDGING, PRETRAINING = 0.2, 1.0
# How many times as long a step takes with these losses.
_PASSES = {"mixda": 2, "rotom": 2.3, "uda": 2.2, "mixmatch": 2}
_WRITER_EXAMPLES = 4_000
_VIEWS_AND_ORIGINAL = 5
# For the model of the preset `deep`, on the reference machine of `encoding.cost`.
SECONDS_PER_WORD, WORDS_OF_OVERHEAD, MOST_WORDS = 7e-4, 6, 70
START_SECONDS = 8


def rough_seconds(tuning: Tuning, labels: int, asked: int, words_per_pair: float) -> float:
    """Without loading torch, and so for a model of the usual size on a processor with bfloat16."""
    words = min(MOST_WORDS, words_per_pair) + WORDS_OF_OVERHEAD
    return START_SECONDS + _work(tuning, labels, asked) * words * SECONDS_PER_WORD * cost.slowness()


def measured_seconds(tuning: Tuning, labels: Examples, asked: int) -> float:
    """By timing the model itself, on its device, on a few pairs of the labels' corpus."""
    with report_out_of_memory():
        seconds_per_example = _time_example(tuning, labels)
    return START_SECONDS + _work(tuning, len(labels), asked) * seconds_per_example


def _time_example(tuning: Tuning, labels: Examples) -> float:
    encoder, rng = new_encoder(tuning), np.random.default_rng(0)
    count = tuning.batch_size // (4 if tuning.batch_size > 16 and encoder.device.type == "cpu" else 1)
    corpus = encoder.readable(labels.corpus.take(rng.integers(len(labels.corpus), size=2 * count)))
    network, probe = PairNetwork(encoder, corpus, tuning).train(), np.arange(2 * count).reshape(-1, 2)
    for _ in ("warming up", "timed"):
        start = time.perf_counter()
        network(Examples.unlabelled(corpus, probe)).sum().backward()
        network.head.weight.sum().item()  # Waits for a GPU.
    return (time.perf_counter() - start) / count


def _work(tuning: Tuning, labels: int, asked: int) -> float:
    """In training examples."""
    trained = tuning.steps(labels) * tuning.batch_size * _PASSES.get(tuning.loss, 1)
    judged: float = asked * (_VIEWS_AND_ORIGINAL if tuning.disagreement else 1)
    if tuning.best_epoch:
        judged += tuning.epochs * labels / (tuning.multiplier if tuning.pseudo_labels else 1)
    # A pair with the difference of its items is twice as long as two views of one item.
    pretrained = PRETRAINING * (tuning.recipe.epochs or 0) * (tuning.recipe.items or 0) / (1 + tuning.difference)
    writers = (INVDA in tuning.operators) + tuning.generated * tuning.folds
    return pretrained + tuning.folds * (trained + JUDGING * judged) + writers * _WRITER_EXAMPLES
