"""Contrastive pre-training (Algorithm 1): the one loop for every encoder and every kind of item."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from sudowoodo.encoding.augment import OPERATORS
from sudowoodo.encoding.batches import batches, lexical_clusters
from sudowoodo.encoding.corpus import NO_PAIRS, Corpus
from sudowoodo.encoding.cutoff import KINDS
from sudowoodo.encoding.devices import report_out_of_memory, seed_generators, select_device
from sudowoodo.encoding.encoder import Encoder
from sudowoodo.encoding.mining import DROPPED_SHARE, mine_pairs
from sudowoodo.encoding.ngram import WEIGHTS_FILE, NgramEncoder
from sudowoodo.encoding.pieces import written_forms
from sudowoodo.encoding.recipe import AUTO_DEVICE, NGRAM, Recipe
from sudowoodo.encoding.trainer import Trainer
from sudowoodo.encoding.transformer import TransformerEncoder
from sudowoodo.errors import InputError, some_of
from sudowoodo.progress import Progress, Step, silent

# Mining searches the whole sample, which costs more than an epoch, and its result changes little.
EPOCHS_PER_MINING = 2


def new_encoder(corpus: Corpus, recipe: Recipe, tables: Iterable[pd.DataFrame] = ()) -> Encoder:
    """The recipe's encoder as it is before pre-training. A Transformer reads words as the `tables` write them."""
    if recipe.encoder == NGRAM:
        return NgramEncoder.untrained(corpus).to(
            select_device("cpu" if recipe.device in (None, AUTO_DEVICE) else recipe.device)
        )
    return TransformerEncoder(recipe.encoder, written=written_forms(tables)).to(select_device(recipe.device))


def load_encoder(folder: Path) -> Encoder:
    """The encoder that `Encoder.save` left in a folder."""
    return NgramEncoder.load(folder) if (folder / WEIGHTS_FILE).exists() else TransformerEncoder.load(folder)


@report_out_of_memory()
def pretrain(
    corpus: Corpus,
    recipe: Recipe,
    *,
    encoder: Encoder | None = None,
    tables: Iterable[pd.DataFrame] = (),
    positives: np.ndarray = NO_PAIRS,
    negatives: np.ndarray = NO_PAIRS,
    near: np.ndarray = NO_PAIRS,
    left_count: int | None = None,
    seed: int = 0,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> Encoder:
    """Train `encoder`, or a new one, to put the views of an item together and other items apart.

    An item's second view is an augmented copy of itself or, where it has one, of its partner in
    `positives` or among the mined pairs. Its batch also gets its partner in `negatives`, or else its
    mined runner-up, as a hard negative. Pairs are [pairs, 2] arrays of items. A corpus too large for
    an epoch is sampled by the pairs in `near`, since items drawn singly would seldom meet their
    partners. With `left_count`, only pairs of one of the first so many items and a later one are mined.
    A call that was stopped goes on from its `checkpoint`, a file, when it is made again.
    """
    _check(recipe)
    rng = np.random.default_rng(seed)
    encoder = encoder or new_encoder(corpus, recipe, tables)
    chosen = _sample(corpus, recipe.items or encoder.items, np.concatenate([positives, negatives]), near, rng)
    epochs = encoder.epochs if recipe.epochs is None else recipe.epochs
    if not epochs or len(chosen) < 2:
        return encoder
    sample, on_left = encoder.readable(corpus.take(chosen)), None if left_count is None else chosen < left_count
    positives, negatives = (
        np.searchsorted(chosen, pairs[np.isin(pairs, chosen).all(axis=1)]) for pairs in (positives, negatives)
    )
    mined, (hard_negatives, labelled_negatives) = NO_PAIRS, np.full((2, len(chosen)), -1)
    labelled_negatives[negatives] = negatives[:, ::-1]
    batch_size = recipe.batch_size or encoder.batch_size
    clusters = lexical_clusters(sample, rng) if recipe.clustered_batches else np.zeros(len(sample), int)

    with seed_generators(encoder.device, seed):
        # Adam's steps are as long for a handful of items, where they are mostly noise, as for a full batch.
        trainer = Trainer(encoder, recipe, rng, checkpoint, share_of_rate=min(1, len(sample) / batch_size) ** 0.5)
        for epoch in range(epochs):
            if recipe.mined_positives and epoch % EPOCHS_PER_MINING == 0:
                mined, hard_negatives = mine_pairs(
                    encoder.embed(sample), on_left, DROPPED_SHARE * recipe.hard_negatives
                )
                mined = mined[(labelled_negatives[mined] != mined[:, ::-1]).all(axis=1)]
            least = batch_size if recipe.mined_positives else len(sample)
            views = _views(len(sample), np.concatenate([mined, positives]), least, rng)
            cut = batches(clusters[views[:, 0]], batch_size, rng)
            for step, batch in enumerate(cut, 1):
                pairs, last = views[batch], (epoch + 1, step) == (epochs, len(cut))
                if recipe.hard_negatives:
                    anchors = pairs[pairs[:, 0] != pairs[:, 1], 0]
                    added = np.setdiff1d(
                        np.append(hard_negatives[anchors], labelled_negatives[pairs]), [-1, *pairs.ravel()]
                    )
                    pairs = np.concatenate([pairs, np.column_stack([added, added])])
                loss = trainer.step(sample.take(pairs[:, 0]), sample.take(pairs[:, 1]), last)
                progress(Step("Pre-training", 100 * epoch + 100 * step // len(cut), 100 * epochs, loss))
    return encoder


def _check(recipe: Recipe) -> None:
    for part, known in (("augmentations", OPERATORS), ("cutoffs", KINDS)):
        if unknown := [name for name in getattr(recipe, part) if name not in known]:
            raise InputError(f"the {part} are {some_of(known, most=len(known))}, not {some_of(unknown)}")
    if recipe.temperature <= 0:
        raise InputError(f"the temperature must be above 0, not {recipe.temperature}")


def _sample(corpus: Corpus, size: int, positives: np.ndarray, near: np.ndarray, rng: Generator) -> np.ndarray:
    """Up to `size` items that are not blank, in their order."""
    queue = np.concatenate([positives.ravel(), rng.permutation(near).ravel(), rng.permutation(len(corpus))])
    queue = queue[corpus.lengths[queue] > 0]
    return np.sort(queue[np.sort(np.unique(queue, return_index=True)[1])][:size])


def _views(count: int, pairs: np.ndarray, least: int, rng: Generator) -> np.ndarray:
    """The pairs, each way round at random, made up to `least` with other items paired with themselves.

    Beside real pairs such copies only do harm: they teach an item to avoid a match that mining missed.
    """
    pairs = rng.permuted(np.unique(np.sort(pairs), axis=0), axis=1)
    alone = rng.permutation(np.setdiff1d(np.arange(count), pairs))[: max(0, least - len(pairs))]
    return np.concatenate([pairs, np.column_stack([alone, alone])])
