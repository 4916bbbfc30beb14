"""All that a loss may draw on in one step of training."""

from dataclasses import dataclass

from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.network import PairNetwork


@dataclass(frozen=True)
class Practice:
    network: PairNetwork
    batch: Examples
    unlabelled: Examples
    held_out: Examples
    """Labels that are in no batch."""
    augmenter: Augmenter
    rng: Generator

    def augmented(self, examples: Examples) -> Examples:
        return self.augmenter(examples, self.rng)

    def error(self, features: Tensor, targets: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.network.classify(features), targets)

    def error_on(self, examples: Examples) -> Tensor:
        return self.error(self.network.features(examples), self.network.targets(examples))
