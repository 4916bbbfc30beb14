"""Pairs of items with what they should score, as training and its methods pass them around."""

from dataclasses import dataclass, replace

import numpy as np

from sudowoodo.encoding.corpus import Corpus


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    pairs: np.ndarray
    """[examples, 2], items of `corpus`."""
    targets: np.ndarray
    """The probability of a match, or NaN where nobody knows it."""

    @classmethod
    def unlabelled(cls, corpus: Corpus, pairs: np.ndarray) -> Examples:
        return cls(corpus, pairs, np.full(len(pairs), np.nan))

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: np.ndarray | slice) -> Examples:
        return replace(self, pairs=self.pairs[rows], targets=self.targets[rows])

    def __add__(self, more: Examples) -> Examples:
        """The corpus of `more` must be this one's, or this one's with further items."""
        return Examples(more.corpus, np.concatenate([self.pairs, more.pairs]), np.append(self.targets, more.targets))

    @property
    def sides(self) -> tuple[Corpus, Corpus]:
        return self.corpus.take(self.pairs[:, 0]), self.corpus.take(self.pairs[:, 1])

    def sample(self, count: int, rng: np.random.Generator) -> Examples:
        return self[rng.choice(len(self), min(count, len(self)), replace=False)]


def joined(corpus: Corpus, more: Corpus) -> Corpus:
    """The items of both. The vocabulary of `more` must be the other's, or start with it."""
    tokens, columns = np.append(corpus.tokens, more.tokens), np.append(corpus.columns, more.columns)
    return replace(more, tokens=tokens, columns=columns, lengths=np.append(corpus.lengths, more.lengths))
