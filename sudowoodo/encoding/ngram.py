"""An encoder that trains in seconds: a weighted bag of words and character n-grams."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.cutoff import Cutoff
from sudowoodo.encoding.encoder import Encoder
from sudowoodo.encoding.tfidf import inverse_frequency, term_counts
from sudowoodo.encoding.vocabulary import GOLDEN_RATIO

WEIGHTS_FILE = "ngram.safetensors"
_DIRECTIONS = 1 << 15


@cache
def _build_directions(width: int) -> Tensor:
    signs = np.unpackbits(np.frombuffer(np.random.default_rng(0).bytes(_DIRECTIONS * width // 8), np.uint8))
    return torch.from_numpy(signs.reshape(_DIRECTIONS, width)).float().sub_(0.5)


class NgramEncoder(Encoder):
    """Every term has a fixed random direction, so the cosine of two items starts close to their TF-IDF cosine.

    Training learns how much each term and each column should count.
    """

    width = 512
    epochs = 4
    items = 10_000
    batch_size = 256
    learning_rate = 0.1
    embedding_batch_size = 8192
    directions: Tensor
    keys: Tensor
    rarity: Tensor

    def __init__(self, keys: Tensor, rarity: Tensor, column_count: int) -> None:
        super().__init__()
        self._known_terms = pd.Index(keys.numpy())
        self.register_buffer("keys", keys)
        # The last place of these two is for terms that the encoder has not seen.
        self.register_buffer("rarity", rarity)
        self.term_weights = nn.Parameter(torch.zeros(len(rarity)))
        self.column_weights = nn.Parameter(torch.zeros(column_count))
        self.register_buffer("directions", _build_directions(self.width), persistent=False)

    @classmethod
    def untrained(cls, corpus: Corpus) -> NgramEncoder:
        terms = corpus.vocabulary.terms
        rarity = np.append(inverse_frequency(term_counts(corpus, terms)), np.float32(np.log(len(corpus) + 2)))
        return cls(torch.from_numpy(terms.keys.view(np.int64)), torch.from_numpy(rarity), len(corpus.headers))

    @classmethod
    def load(cls, folder: Path) -> NgramEncoder:
        state = load_file(folder / WEIGHTS_FILE)
        encoder = cls(state["keys"], state["rarity"], len(state["column_weights"]))
        encoder.load_state_dict(state)
        return encoder

    def save(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / WEIGHTS_FILE)

    def forward(self, batch: Corpus, cutoff: Cutoff | None = None) -> Tensor:
        places, distinct = pd.factorize(batch.tokens)
        weights = self.column_weights.index_select(0, self._tensor(batch.columns)).exp()
        token_vectors = self._embed_tokens(batch, distinct)
        if cutoff:
            positions, features = cutoff.masks(batch.lengths.max(), self.width)
            weights = weights * self._tensor(positions[batch.positions])
            token_vectors = token_vectors * self._tensor(features)
        return self._sum_bags(token_vectors, places, batch.starts, weights)

    def _embed_tokens(self, batch: Corpus, tokens: np.ndarray) -> Tensor:
        terms = batch.vocabulary.terms
        held = terms.counts[tokens]
        keys = terms.keys[held.indices]
        known = self._tensor(self._known_terms.get_indexer(keys.view(np.int64)) % len(self.rarity))
        weights = self.term_weights.index_select(0, known).exp() * self.rarity[known] * self._tensor(held.data)
        directions = (keys * GOLDEN_RATIO >> np.uint64(49)).astype(np.int64)
        return self._sum_bags(self.directions, directions, held.indptr[:-1].astype(np.int64), weights)

    def _sum_bags(self, table: Tensor, rows: np.ndarray, starts: np.ndarray, weights: Tensor) -> Tensor:
        return functional.embedding_bag(
            self._tensor(rows), table, self._tensor(starts), mode="sum", per_sample_weights=weights
        )

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)
