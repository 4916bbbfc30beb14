"""Augmented views of pairs. An edit touches one item of each pair, and leaves its target as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sudowoodo.encoding.augment import OPERATORS
from sudowoodo.finetuning.examples import Examples, joined
from sudowoodo.finetuning.presets import INVDA


@dataclass(frozen=True)
class Augmenter:
    operators: Sequence[str]
    rewritten: np.ndarray | None = None
    """For InvDA: the item that is each item's rewriting, or else the item itself."""

    def __call__(self, examples: Examples, rng: Generator, operator: str | None = None) -> Examples:
        """By the operator named, or by one drawn for the whole batch."""
        operator = operator or rng.choice(self.operators)
        if operator == "entry_swap":
            return replace(examples, pairs=examples.pairs[:, ::-1])
        rows, sides = np.arange(len(examples)), rng.integers(2, size=len(examples))
        corpus, pairs = examples.corpus, examples.pairs.copy()
        if operator == INVDA:
            assert self.rewritten is not None
            pairs[rows, sides] = self.rewritten[pairs[rows, sides]]
            return replace(examples, pairs=pairs)
        edited = OPERATORS[operator](corpus.take(pairs[rows, sides]), rng)
        both = joined(edited, corpus.take(pairs[rows, 1 - sides]))
        pairs[rows, sides], pairs[rows, 1 - sides] = rows, len(rows) + rows
        return Examples(both, pairs, examples.targets)
