"""From labelled pairs of any items to the fine-tuned model's log-odds: for rows, cells and columns alike."""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from safetensors.numpy import load_file

from sudowoodo.encoding.checkpoint import write_whole
from sudowoodo.encoding.devices import report_out_of_memory, seed_generators, select_device
from sudowoodo.encoding.pieces import written_forms
from sudowoodo.encoding.pretrain import pretrain
from sudowoodo.encoding.transformer import TransformerEncoder
from sudowoodo.errors import InputError
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.guesses import Guesses
from sudowoodo.finetuning.loop import Course, fine_tune
from sudowoodo.finetuning.methods import writing
from sudowoodo.finetuning.methods.consistency import disagreement
from sudowoodo.finetuning.methods.losses import ROTOM
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.network import PairNetwork
from sudowoodo.finetuning.presets import BY_INSTANT_MODEL, INVDA, Tuning
from sudowoodo.progress import Progress, Step, silent

# For the policy to learn from: one label in so many.
POLICY_HOLD_OUT = 4


class Judgement(NamedTuple):
    asked: np.ndarray
    """The log-odds of each pair asked about: the mean over the folds' models."""
    held_out: np.ndarray
    """Those of each label, by the model that was trained without it. NaN with one fold."""
    disagreement: np.ndarray
    """Between augmented views of each pair asked about, if the tuning wants it; otherwise 0."""


@report_out_of_memory()
def judge(
    labels: Examples,
    asked: np.ndarray,
    tuning: Tuning,
    *,
    guesses: Guesses | None = None,
    tables: Sequence[pd.DataFrame] = (),
    seed: int = 0,
    checkpoints: Path | None = None,
    progress: Progress = silent,
) -> Judgement:
    """Pre-train, fine-tune and judge `asked`, a [pairs, 2] array of items of the labels' corpus.

    Without `guesses` there are no pseudo-labels. Words are read as the `tables` write them, or else folded.
    A call that is made again goes on from the folder `checkpoints`.
    """
    job = _Job(labels, asked, tuning, guesses if tuning.pseudo_labels else None, tables, seed, checkpoints, progress)
    with seed_generators(select_device(tuning.recipe.device), seed):
        folds = [job.judgement(fold) for fold in range(tuning.folds)]
    return Judgement(
        np.mean([fold.asked for fold in folds], axis=0),
        np.fmax.reduce([fold.held_out for fold in folds]),
        np.mean([fold.disagreement for fold in folds], axis=0),
    )


def new_encoder(tuning: Tuning, tables: Sequence[pd.DataFrame] = ()) -> TransformerEncoder:
    return TransformerEncoder(tuning.recipe.encoder, tuning.build, written_forms(tables)).to(
        select_device(tuning.recipe.device)
    )


@dataclass(frozen=True)
class _Job:
    labels: Examples
    asked: np.ndarray
    tuning: Tuning
    guesses: Guesses | None
    tables: Sequence[pd.DataFrame]
    seed: int
    checkpoints: Path | None
    progress: Progress

    def judgement(self, fold: int) -> Judgement:
        tuning, rng = self.tuning, np.random.default_rng([self.seed, fold])
        guessed = self.guesses and (self.guesses.examples.pairs, self.guesses.examples.targets, self.guesses.rho)
        given = (tuning, fold, self.labels.pairs, self.labels.targets, self.asked, *(guessed or ()))
        result, checkpoint = self._file("judgement", *given), self._file("fine-tuning", *given)
        if result and result.exists():
            return Judgement(**load_file(result))

        def progress(step: Step) -> None:
            self.progress(replace(step, stage=f"{step.stage}, {fold + 1} of {tuning.folds}") if held.any() else step)

        held = (self._turns % tuning.folds == fold) & (tuning.folds > 1)
        course = self._course(~held, rng, progress)
        corpus = course.examples.corpus
        torch.manual_seed(rng.integers(2**31))
        network = PairNetwork(copy.deepcopy(self._encoder), corpus, tuning)
        fine_tune(network, course, tuning, int(rng.integers(2**31)), checkpoint, progress)
        held_out, doubt = np.full(len(held), np.nan, np.float32), np.zeros(len(self.asked))
        held_out[held] = network.log_odds(replace(self.labels[held], corpus=corpus))
        if tuning.disagreement:
            doubt = disagreement(network, course.unlabelled, course.augmenter, rng)
        found = Judgement(network.log_odds(course.unlabelled, progress), held_out, doubt)
        if result and checkpoint:
            write_whole({name: torch.as_tensor(values) for name, values in found._asdict().items()}, result)
            checkpoint.unlink()
        return found

    def _course(self, taught: np.ndarray, rng: Generator, progress: Progress) -> Course:
        tuning, (labels, augmenter) = self.tuning, self._augmentable
        spared = taught & (self._turns // tuning.folds % POLICY_HOLD_OUT == 0) & (tuning.loss == ROTOM)
        examples = self._with_pseudo_labels(labels[taught & ~spared], rng)
        if not len(examples) or (tuning.loss == ROTOM and not spared.any()):
            raise InputError("there are too few labels to fine-tune on")
        if tuning.generated:
            examples += writing.generate(self._writer(rng, progress), examples, rng)
        corpus = examples.corpus
        labels, unlabelled = replace(labels, corpus=corpus), Examples.unlabelled(corpus, self.asked)
        return Course(examples, tuning.steps(int(taught.sum())), labels[taught], labels[spared], unlabelled, augmenter)

    def _with_pseudo_labels(self, labels: Examples, rng: Generator) -> Examples:
        if not self.guesses:
            return labels
        count = self.tuning.pseudo_label_count(len(labels))
        if self.tuning.pseudo_labels == BY_INSTANT_MODEL:
            guessed = self.guesses.sure(count, rng)
        else:
            guessed = self.guesses.by_similarity(count, self._encoder.embed(self.labels.corpus, self.progress))
        return guessed + labels

    @cached_property
    def _turns(self) -> np.ndarray:
        """A random order of the labels with the matches together, so that taking turns deals those out evenly."""
        shuffled = self.labels.targets + np.random.default_rng(self.seed).random(len(self.labels))
        return np.argsort(np.argsort(shuffled))

    @cached_property
    def _encoder(self) -> TransformerEncoder:
        self.progress(Step("Loading the model"))
        recipe, corpus, encoder = self.tuning.recipe, self.labels.corpus, new_encoder(self.tuning, self.tables)
        if recipe.items and len(corpus) < recipe.items:  # The paper repeats the items of a small corpus.
            corpus = corpus.take(np.resize(np.arange(len(corpus)), recipe.items))
        checkpoint = self._file("pre-training", recipe, self.tuning.build)
        pretrain(corpus, recipe, encoder=encoder, seed=self.seed, checkpoint=checkpoint, progress=self.progress)
        return encoder

    @cached_property
    def _augmentable(self) -> tuple[Examples, Augmenter]:
        """The labels on the corpus as the model reads it, with any rewritings of their items."""
        corpus, rewritten = self._encoder.readable(self.labels.corpus), None
        if INVDA in self.tuning.operators:
            rng = np.random.default_rng(self.seed)
            corpus, rewritten = writing.invda(self._writer(rng, self.progress), corpus, self.labels.pairs, rng)
        return replace(self.labels, corpus=corpus), Augmenter(self.tuning.operators, rewritten)

    def _writer(self, rng: Generator, progress: Progress) -> writing.Writer:
        torch.manual_seed(rng.integers(2**31))
        return writing.Writer(self.tuning.writer, select_device(self.tuning.recipe.device), progress)

    def _file(self, stage: str, *given: object) -> Path | None:
        """Named by all that the stage was given, so that it is never taken up by another job."""
        corpus, digest = self.labels.corpus, hashlib.sha256()
        texts = corpus.vocabulary.texts.take(np.unique(corpus.tokens)).to_pylist()
        for part in (self.seed, corpus.headers, texts, corpus.tokens, corpus.columns, corpus.lengths, *given):
            digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
        return self.checkpoints and self.checkpoints / f"{stage}-{digest.hexdigest()[:24]}.safetensors"
