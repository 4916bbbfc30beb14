from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.judging import new_encoder
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.methods.practice import Practice
from sudowoodo.finetuning.network import PairNetwork
from sudowoodo.finetuning.presets import DEEP, EDITS


@pytest.fixture(scope="session")
def examples():
    """Pairs that match where the second item ends in "new", which only reading the words can tell."""
    rng = np.random.default_rng(0)
    names, targets = ["".join(rng.choice(list("abcdfgh"), 3)) + " box" for _ in range(96)], np.arange(96) % 2.0
    seconds = [f"{name} {'new' if target else 'old'}" for name, target in zip(names, targets, strict=True)]
    corpus = Corpus.from_cells(pd.DataFrame({"name": names + seconds, "size": "7"}))
    return Examples(corpus, np.arange(192).reshape(2, -1).T, targets)


@pytest.fixture
def tuning(tiny_transformer, tiny_writer):
    recipe = Recipe(tiny_transformer, epochs=0)
    return replace(DEEP, recipe=recipe, writer=tiny_writer, fewest_examples=0, epochs=2, folds=1, learning_rate=3e-3)


@pytest.fixture
def network(examples, tuning):
    """Untrained, but with opinions."""
    torch.manual_seed(0)
    network = PairNetwork(new_encoder(tuning), examples.corpus, tuning)
    torch.nn.init.normal_(network.head.weight, std=3)
    network.head.bias.data -= network.log_odds(examples).mean()
    return network


@pytest.fixture
def practice(network, examples):
    unlabelled = Examples.unlabelled(examples.corpus, examples.pairs[16:32])
    return Practice(network, examples[:16], unlabelled, examples[32:48], Augmenter(EDITS), np.random.default_rng(0))
