"""What a pair without a label can teach: a small edit should not change the answer."""

from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.methods.mixing import mixed
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.methods.practice import Practice
from sudowoodo.finetuning.network import PairNetwork

# A guess is sharpened by dividing its log-odds by this.
TEMPERATURE = 0.5
UDA_CONFIDENCE = 0.8
MIXMATCH_ALPHA, MIXMATCH_VIEWS = 0.75, 2
VIEWS_TO_COMPARE = 4


def uda(practice: Practice) -> Tensor:
    """Where the model is confident of an unlabelled pair, that guess is the target of an augmented view."""
    network, loss = practice.network, practice.error_on(practice.batch)
    unlabelled = practice.unlabelled.sample(len(practice.batch), practice.rng)
    if not len(unlabelled):
        return loss
    with torch.no_grad():
        guesses = network(unlabelled).cpu().numpy()
    confident = replace(unlabelled, targets=expit(guesses / TEMPERATURE))[expit(np.abs(guesses)) >= UDA_CONFIDENCE]
    if not len(confident):
        return loss
    return loss + practice.error_on(practice.augmented(confident)) * len(confident) / len(unlabelled)


def mixmatch(practice: Practice) -> Tensor:
    """Views of an unlabelled pair share their mean guess, sharpened. Then they and the labelled ones are mixed up."""
    network, count = practice.network, len(practice.batch)
    unlabelled = practice.unlabelled.sample(-(-count // MIXMATCH_VIEWS), practice.rng)
    if not len(unlabelled):
        return practice.error_on(practice.batch)
    views = torch.cat([network.features(practice.augmented(unlabelled)) for _ in range(MIXMATCH_VIEWS)])
    mean = network.classify(views).detach().sigmoid().view(MIXMATCH_VIEWS, -1).mean(dim=0)
    guesses = (mean.logit(1e-6) / TEMPERATURE).sigmoid().repeat(MIXMATCH_VIEWS)
    features, targets = mixed(
        torch.cat([network.features(practice.augmented(practice.batch)), views]),
        torch.cat([network.targets(practice.batch), guesses]),
        MIXMATCH_ALPHA,
        practice.rng,
    )
    guessing = functional.mse_loss(network.classify(features[count:]).sigmoid(), targets[count:])
    return practice.error(features[:count], targets[:count]) + guessing


def disagreement(network: PairNetwork, examples: Examples, augmenter: Augmenter, rng: Generator) -> np.ndarray:
    """The variance of each pair's probability over some augmented views."""
    return np.var([expit(network.log_odds(augmenter(examples, rng))) for _ in range(VIEWS_TO_COMPARE)], axis=0)
