"""Rotom's idea: learn which augmented examples to trust from their effect on labels that training does not see."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sudowoodo.finetuning.methods.practice import Practice

# An example that the policy trusts less than this is left out.
LEAST_TRUST = 0.25
OPERATORS_A_STEP = 2
# The policy has few weights and few steps, so it moves this many times as fast as the head.
PACE = 10


class Policy(nn.Module):
    """Weighs an augmented example by its operator, its label, and how far the edit moved the model's answer.

    A step on an example lowers the held-out loss as far as their gradients point the same way. That is taken at the
    head alone, where it has a closed form, so the policy costs one pass over a batch of held-out labels.
    """

    def __init__(self, operator_count: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(operator_count, 2, 2))  # [operator, label, (bias, slope)]

    def trust(self, operators: Tensor, targets: Tensor, moved: Tensor) -> Tensor:
        bias, slope = self.weights[operators, targets.round().long()].T
        return (PACE * (bias + slope * moved)).sigmoid()

    def forward(self, practice: Practice) -> Tensor:
        network, batch, augmenter, rng = practice.network, practice.batch, practice.augmenter, practice.rng
        drawn = rng.integers(len(augmenter.operators), size=OPERATORS_A_STEP)
        parts = [(one, batch[start::OPERATORS_A_STEP]) for start, one in enumerate(drawn[: len(batch)])]
        views = torch.cat([network.features(augmenter(part, rng, augmenter.operators[one])) for one, part in parts])
        originals = torch.cat([network.features(part) for _, part in parts])
        targets = torch.cat([network.targets(part) for _, part in parts])
        operators = torch.tensor([one for one, part in parts for _ in range(len(part))], device=targets.device)

        log_odds = network.classify(views)
        with torch.no_grad():
            moved = (log_odds.sigmoid() - network.classify(originals).sigmoid()).abs()
            held_out = practice.held_out.sample(len(batch), rng)
            wanted = _gradients(practice, network.features(held_out), network.targets(held_out)).mean(dim=0)
            benefit = functional.cosine_similarity(_gradients(practice, views, targets), wanted[None])
        trust = self.trust(operators, targets, moved)
        errors = functional.binary_cross_entropy_with_logits(log_odds, targets, reduction="none")
        weighted = (errors * trust.detach() * (trust >= LEAST_TRUST)).mean()
        return practice.error(originals, targets) + weighted - (trust * benefit).mean()


def _gradients(practice: Practice, features: Tensor, targets: Tensor) -> Tensor:
    """[examples, width]: of each example's loss, by the head's weights."""
    return (practice.network.classify(features).sigmoid() - targets)[:, None] * features
