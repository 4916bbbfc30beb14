"""The ways in which a step can turn its batch into a loss."""

from collections.abc import Callable

from torch import Tensor

from sudowoodo.finetuning.methods.consistency import mixmatch, uda
from sudowoodo.finetuning.methods.mixing import mixda, mixup
from sudowoodo.finetuning.methods.practice import Practice

# Of the steps, with the loss "augmented".
AUGMENTED_SHARE = 0.5
ROTOM = "rotom"

Loss = Callable[[Practice], Tensor]


def plain(practice: Practice) -> Tensor:
    return practice.error_on(practice.batch)


def augmented(practice: Practice) -> Tensor:
    batch = practice.batch
    return practice.error_on(practice.augmented(batch) if practice.rng.random() < AUGMENTED_SHARE else batch)


LOSSES: dict[str, Loss] = {loss.__name__: loss for loss in (plain, augmented, mixup, mixda, uda, mixmatch)}
"""And `ROTOM`, which has weights of its own and so is made anew for each training."""
