"""One step of pre-training: augment, cut off, encode, project, and follow the loss's gradient."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.optim.adamw import adamw

from sudowoodo.encoding.augment import OPERATORS
from sudowoodo.encoding.checkpoint import Checkpoint
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.cutoff import Cutoff
from sudowoodo.encoding.encoder import Encoder
from sudowoodo.encoding.losses import mixed_loss
from sudowoodo.encoding.recipe import Recipe

PROJECTOR_LEARNING_RATE = 5e-5
_ADAMW = {"amsgrad": False, "beta1": 0.9, "beta2": 0.999, "weight_decay": 0.01, "eps": 1e-8, "maximize": False}


class Trainer:
    def __init__(
        self, encoder: Encoder, recipe: Recipe, rng: Generator, checkpoint: Path | None = None, share_of_rate: float = 1
    ) -> None:
        self._encoder, self._recipe, self._rng = encoder, recipe, rng
        size = recipe.projector_size
        self._projector = (nn.Linear(encoder.width, size) if size else nn.Identity()).to(encoder.device)
        self._optimizers = [
            AdamW(encoder, (recipe.learning_rate or encoder.learning_rate) * share_of_rate),
            AdamW(self._projector, PROJECTOR_LEARNING_RATE),
        ]
        self._checkpoint = Checkpoint(checkpoint, [tensor for one in self._optimizers for tensor in one.tensors])
        self._steps = 0

    def step(self, originals: Corpus, partners: Corpus, last: bool = False) -> float | None:
        """Learn from one batch in two views, and give its loss. A step that the checkpoint holds is passed over."""
        encoder, recipe, rng = self._encoder.train(), self._recipe, self._rng
        if recipe.augmentations:
            partners = OPERATORS[rng.choice(recipe.augmentations)](partners, rng)
        cutoff = None
        if recipe.cutoffs:
            cutoff = Cutoff(rng.choice(recipe.cutoffs), recipe.cutoff_ratio, seed=int(rng.integers(2**31)))
        self._steps += 1
        if self._steps <= self._checkpoint.steps_done:
            return None
        first, second = self._projector(encoder(originals)), self._projector(encoder(partners, cutoff))
        loss = mixed_loss(first, second, recipe.temperature, recipe.barlow_weight, recipe.redundancy_weight)
        loss.backward()
        for optimizer in self._optimizers:
            optimizer.step()
        self._checkpoint.reach(self._steps, last)
        return loss.item()


class AdamW:
    """Torch's AdamW through its function: its class imports the compiler, which takes longer than most training."""

    def __init__(self, module: nn.Module, learning_rate: float) -> None:
        self._module, self._learning_rate = module, learning_rate
        trained = [p for p in module.parameters() if p.requires_grad]
        self._state = {p: (torch.zeros_like(p), torch.zeros_like(p), p.new_zeros(())) for p in trained}

    @property
    def tensors(self) -> list[Tensor]:
        """All that a step changes."""
        return [tensor for parameter, state in self._state.items() for tensor in (parameter, *state)]

    @torch.no_grad()
    def step(self, share_of_rate: float = 1) -> None:
        if entries := [(p, p.grad, *state) for p, state in self._state.items() if p.grad is not None]:
            parameters, gradients, means, squares, steps = map(list, zip(*entries, strict=True))
            rate = share_of_rate * self._learning_rate
            adamw(parameters, gradients, means, squares, [], steps, fused=True, lr=rate, **_ADAMW)  # type: ignore[arg-type]
            self._module.zero_grad()
