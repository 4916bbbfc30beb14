"""Interpolation. Text cannot be mixed, so the vectors that the head sees are."""

import torch
from numpy.random import Generator
from torch import Tensor

from sudowoodo.finetuning.methods.practice import Practice

# Of the Beta distributions from which shares are drawn. The lower, the more often one part dominates.
MIXUP_ALPHA, MIXDA_ALPHA = 0.2, 0.8


def mixup(practice: Practice) -> Tensor:
    """A mixture of two examples should get the same mixture of their targets."""
    network, batch = practice.network, practice.batch
    return practice.error(*mixed(network.features(batch), network.targets(batch), MIXUP_ALPHA, practice.rng))


def mixda(practice: Practice) -> Tensor:
    """An example is mixed with its own augmented view, which is less likely to change its meaning than the view."""
    network, batch = practice.network, practice.batch
    original, view = network.features(batch), network.features(practice.augmented(batch))
    shares = original.new_tensor(practice.rng.beta(MIXDA_ALPHA, MIXDA_ALPHA, len(batch)))
    return practice.error(view.lerp(original, shares[:, None]), network.targets(batch))


def mixed(features: Tensor, targets: Tensor, alpha: float, rng: Generator) -> tuple[Tensor, Tensor]:
    """Each row with some of another in it. It stays the larger part."""
    drawn, partners = features.new_tensor(rng.beta(alpha, alpha, len(features))), rng.permutation(len(features))
    shares = torch.minimum(drawn, 1 - drawn)
    return features.lerp(features[partners], shares[:, None]), targets.lerp(targets[partners], shares)
