"""What each word of a pair has in common with the other item.

A Transformer needs many thousands of pairs to learn that for itself. Told it, the model can spend its few steps on
which differences matter: a colour or a size does, a seller's praise does not.
"""

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.pieces import NO_TOKEN, Inputs
from sudowoodo.values.numbers import PLAIN

NONE, SHARED, PIECE_SHARED, UNSHARED, NEAREST_NUMBER = range(5)
# A cell that is one number is marked by how far the other item's nearest is, as the log of their ratio.
NUMBER_BANDS = (0.1, 0.25, 0.5, 1)
RARITY_BANDS = (4, 30)  # in occurrences
_KINDS = NEAREST_NUMBER + len(NUMBER_BANDS) + 1
MARKS = _KINDS * (len(RARITY_BANDS) + 1)
# A word of this length counts as shared if the other item has it anywhere, punctuation and spaces aside.
SHORTEST_CODE = 4


class Marker:
    """For batches that share the vocabulary of `corpus`."""

    def __init__(self, corpus: Corpus) -> None:
        self._rarity = np.searchsorted(RARITY_BANDS, np.bincount(corpus.tokens, minlength=len(corpus.vocabulary)))

    def __call__(self, first: Corpus, second: Corpus, inputs: Inputs) -> np.ndarray:
        """A mark for each piece of the pairs' `inputs`."""
        one, other = Side(first), Side(second)
        kinds = np.concatenate([one.against(other), other.against(one), [NONE]])[inputs.tokens]
        keys = (np.arange(len(inputs.ids))[:, None] << 32) + inputs.ids
        in_second = inputs.tokens >= len(first.tokens)
        in_both = np.intersect1d(keys[in_second], keys[~in_second & (inputs.tokens != NO_TOKEN)])
        kinds[(kinds == UNSHARED) & np.isin(keys, in_both)] = PIECE_SHARED
        return (
            kinds
            + _KINDS * np.concatenate([self._rarity[first.tokens], self._rarity[second.tokens], [0]])[inputs.tokens]
        )


class Side:
    def __init__(self, batch: Corpus) -> None:
        self.batch, self.words = batch, batch.vocabulary.squeezed.take(batch.tokens).to_pylist()
        texts = pd.Series(batch.vocabulary.texts.take(batch.tokens), dtype=str)
        numeric = batch.cell_starts & np.roll(batch.cell_starts, -1) & texts.str.fullmatch(PLAIN).to_numpy()
        self.sizes = np.log(np.abs(texts.where(numeric).astype(float).to_numpy()).clip(1e-9, 1e30))
        self.spans = [slice(start, start + length) for start, length in zip(batch.starts, batch.lengths, strict=True)]

    def against(self, other: Side) -> np.ndarray:
        """The kind of each token."""
        kinds = np.full(len(self.words), UNSHARED)
        for mine, theirs in zip(self.spans, other.spans, strict=True):
            gaps = np.fmin.reduce(np.abs(self.sizes[mine, None] - other.sizes[theirs]), axis=1, initial=np.nan)
            kinds[mine] = np.where(np.isnan(gaps), UNSHARED, NEAREST_NUMBER + np.searchsorted(NUMBER_BANDS, gaps))
            text = "".join(other.words[theirs])
            inside = np.array([len(word) >= SHORTEST_CODE and word in text for word in self.words[mine]], bool)
            kinds[mine][inside | np.isin(self.batch.tokens[mine], other.batch.tokens[theirs])] = SHARED
        return kinds
