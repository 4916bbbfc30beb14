"""The paper's Equations 1 to 6. Row i of `first` and of `second`, both [N, d], are two views of one item."""

import torch
from torch import Tensor
from torch.nn import functional


def contrastive_loss(first: Tensor, second: Tensor, temperature: float) -> Tensor:
    """Equations 1 and 2: each of the 2N views must pick its partner out of the other 2N - 1."""
    views = functional.normalize(torch.cat([first, second]), dim=1)
    logits = (views @ views.T / temperature).fill_diagonal_(float("-inf"))
    partners = torch.arange(len(views), device=views.device).roll(len(first))
    return functional.cross_entropy(logits, partners)


def barlow_twins_loss(first: Tensor, second: Tensor, redundancy_weight: float) -> Tensor:
    """Equations 4 and 5: the [d, d] cosines between the two views' features should form the identity."""
    correlation = functional.normalize(first, dim=0).T @ functional.normalize(second, dim=0)
    diagonal = correlation.diagonal()
    redundancy = correlation.square().sum() - diagonal.square().sum()
    return (1 - diagonal).square().sum() + redundancy_weight * redundancy


def mixed_loss(
    first: Tensor, second: Tensor, temperature: float, barlow_weight: float, redundancy_weight: float
) -> Tensor:
    """Equation 6."""
    loss = (1 - barlow_weight) * contrastive_loss(first, second, temperature)
    return loss + barlow_weight * barlow_twins_loss(first, second, redundancy_weight) if barlow_weight else loss
