"""The one loop that fine-tunes a pair network, whatever the items and the method."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import torch
from torch import nn

from sudowoodo.encoding.checkpoint import Checkpoint
from sudowoodo.encoding.trainer import AdamW
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.methods.losses import LOSSES, ROTOM
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.methods.policy import Policy
from sudowoodo.finetuning.methods.practice import Practice
from sudowoodo.finetuning.network import PairNetwork
from sudowoodo.finetuning.presets import Tuning
from sudowoodo.progress import Progress, Step, silent

# Beside marks, the weights that start from nothing learn this many times as fast as the Transformer.
FRESH_PACE = 20
WARM_UP_SHARE = 0.1
LONGEST_GRADIENT = 1.0


@dataclass(frozen=True)
class Course:
    """What one network is trained on. All share a corpus."""

    examples: Examples
    """Labels, pseudo-labels and any made-up pairs."""
    steps: int
    labels: Examples
    """By which the best epoch is chosen."""
    held_out: Examples
    unlabelled: Examples
    augmenter: Augmenter


def fine_tune(
    network: PairNetwork,
    course: Course,
    tuning: Tuning,
    seed: int = 0,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> None:
    """Each step draws from a seed of its own, so a run that goes on from its `checkpoint` ends as it would have."""
    policy = Policy(len(tuning.operators)).to(network.encoder.device)
    loss_of = policy if tuning.loss == ROTOM else LOSSES[tuning.loss]
    fresh_rate = tuning.learning_rate * (FRESH_PACE if tuning.marks else 1)
    optimizers = [
        AdamW(network.encoder, tuning.learning_rate),
        AdamW(nn.ModuleList([network.head, network.marks, policy]), fresh_rate),
    ]
    best = _Best(network if tuning.best_epoch else nn.Identity())
    kept = Checkpoint(checkpoint, [*(tensor for one in optimizers for tensor in one.tensors), best.f1, *best.weights])
    per_epoch = ceil(len(course.examples) / tuning.batch_size)
    for step in range(kept.steps_done, course.steps):
        epoch, place = divmod(step, per_epoch)
        order = np.random.default_rng([seed, 0, epoch]).permutation(len(course.examples))
        batch = course.examples[order[place::per_epoch]]
        rng = np.random.default_rng([seed, 1, step])
        torch.manual_seed(rng.integers(2**31))
        loss = loss_of(Practice(network.train(), batch, course.unlabelled, course.held_out, course.augmenter, rng))
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), LONGEST_GRADIENT)
        for optimizer in optimizers:
            optimizer.step(_share_of_rate(step, course.steps))
        last = step + 1 == course.steps
        if tuning.best_epoch and (last or place + 1 == per_epoch):
            best.consider(f1(network.log_odds(course.labels) > 0, course.labels.targets == 1))
        kept.reach(step + 1, last)
        progress(Step("Fine-tuning", step + 1, course.steps, loss.item()))
    best.restore()


def f1(found: np.ndarray, true: np.ndarray) -> float:
    return 2 * (found & true).sum() / max(1, found.sum() + true.sum())


def _share_of_rate(step: int, steps: int) -> float:
    """Up in a straight line, and then down."""
    return min((step + 1) / (WARM_UP_SHARE * steps), (steps - step) / ((1 - WARM_UP_SHARE) * steps), 1)


class _Best:
    """A copy of a module's weights from when it did best. Of equals, the later has learnt more."""

    def __init__(self, module: nn.Module) -> None:
        self._live = [parameter.detach() for parameter in module.parameters() if parameter.requires_grad]
        self.f1, self.weights = torch.zeros(()), [weight.clone() for weight in self._live]

    def consider(self, f1: float) -> None:
        if f1 >= self.f1:
            self.f1.fill_(f1)
            for best, live in zip(self.weights, self._live, strict=True):
                best.copy_(live)

    def restore(self) -> None:
        for best, live in zip(self.weights, self._live, strict=True):
            live.copy_(best)
