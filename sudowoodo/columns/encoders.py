"""Columns through the shared encoders: n-grams pre-trained on the collection, and a Transformer for meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sudowoodo.columns.samples import distinct_values, halves
from sudowoodo.columns.views import Views
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import NGRAM, Recipe
from sudowoodo.progress import Progress, Step, silent
lazy from sudowoodo.encoding.encoder import Encoder
lazy from sudowoodo.encoding.pretrain import pretrain

# What a Transformer reads of each half of a column.
VALUES_READ = 4
CHARACTERS_READ = 80
# At the rate that suits records, the encoder learns to tell apart columns of one type.
NGRAM_LEARNING_RATE = 0.05


def serialize(samples: Sequence[Sequence[str]]) -> Corpus:
    """One item for each sample, and one cell for each of its values."""
    width = max(1, *map(len, samples))
    return Corpus.from_cells(
        pd.DataFrame([[*sample, *[""] * (width - len(sample))] for sample in samples], columns=[""] * width, dtype=str)
    )


def encode(
    columns: pd.DataFrame, recipe: Recipe, seed: int, values_only: bool, progress: Progress
) -> tuple[Views, Encoder]:
    """The columns' views, and the n-gram encoder. Each learns to put the two halves of a column together.

    The Transformer is pre-trained only if the recipe gives a number of epochs: on a CPU that takes minutes.
    """
    progress(Step("Loading the encoder"))
    split = halves(distinct_values(columns))
    positives = np.random.default_rng(seed).permutation(np.arange(len(split)).reshape(2, -1).T)
    encoded, header_meaning = {}, None
    if recipe.encoder != NGRAM:
        lists = [", ".join(value[:CHARACTERS_READ] for value in half[:VALUES_READ]) for half in split]
        frozen = replace(recipe, epochs=recipe.epochs or 0)
        written = [pd.DataFrame({"": [*lists, *columns.header]})]
        transformer = pretrain(_texts(lists), frozen, tables=written, positives=positives, seed=seed, progress=progress)
        encoded["meaning"] = _embed_once_each(transformer, lists, progress)
        header_meaning = _embed_once_each(transformer, columns.header.tolist(), silent)
    corpus = serialize(split)
    gentle = replace(recipe, encoder=NGRAM, learning_rate=recipe.learning_rate or NGRAM_LEARNING_RATE)
    encoder = pretrain(corpus, gentle, positives=positives, seed=seed, progress=progress)
    encoded["words"] = encoder.embed(corpus)
    progress(Step("Measuring shapes"))
    return Views.of(columns, encoded, header_meaning, values_only), encoder


def _embed_once_each(encoder: Encoder, texts: list[str], progress: Progress) -> np.ndarray:
    places, distinct = pd.factorize(pd.Series(texts, dtype=str))
    return encoder.embed(_texts(distinct), progress)[places]


def _texts(texts: Sequence[str]) -> Corpus:
    return Corpus.from_cells(pd.DataFrame({"": texts}, dtype=str))
