"""How long pre-training will take here, roughly, told without loading torch."""

import time
from functools import cache

import numpy as np

from sudowoodo.encoding.recipe import MULTILINGUAL, NGRAM, Recipe

# The constants below were measured on a machine that multiplies matrices this fast.
REFERENCE_FLOPS = 1e11
PROBE_SIZE = 768
START_SECONDS = 3
SECONDS_PER_ITEM = 2e-4
# For a model the size of MiniLM, per record of a product catalogue.
TRAINING_SECONDS, EMBEDDING_SECONDS = 1e-2, 8e-3
MODEL_START_SECONDS = 5
MULTILINGUAL_DEPTH = 2  # times the default's
TRAINED_ITEMS, TRAINED_EPOCHS = 2_000, 2


def pretraining_seconds(recipe: Recipe, items: int) -> float:
    """On this machine's processor. An unknown Transformer is taken to be of the default's size."""
    seconds = START_SECONDS + SECONDS_PER_ITEM * items
    if recipe.encoder == NGRAM:
        return seconds
    trained = min(items, recipe.items or TRAINED_ITEMS) * (TRAINED_EPOCHS if recipe.epochs is None else recipe.epochs)
    model_seconds = TRAINING_SECONDS * trained + EMBEDDING_SECONDS * (items + trained)
    model_seconds *= MULTILINGUAL_DEPTH if recipe.encoder == MULTILINGUAL else 1
    return seconds + MODEL_START_SECONDS + model_seconds * slowness()


@cache
def slowness() -> float:
    """How many times as long as the reference machine this one takes."""
    matrix, timings = np.ones((PROBE_SIZE, PROBE_SIZE), np.float32), []
    for _ in range(3):
        start = time.perf_counter()
        matrix @ matrix
        timings.append(time.perf_counter() - start)
    return REFERENCE_FLOPS * min(timings) / (2 * PROBE_SIZE**3)
