"""Batches of items that look alike, so that each is a hard negative for the others (Algorithm 2)."""

import numpy as np
from numpy.random import Generator

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.search import kmeans
from sudowoodo.encoding.tfidf import term_counts, tfidf

ITEMS_PER_CLUSTER = 110  # the paper's 90 clusters in 10,000 items
_SKETCH_SIZE = 128


def lexical_clusters(corpus: Corpus, rng: Generator) -> np.ndarray:
    """k-means on the items' TF-IDF vectors, shrunk by a random projection."""
    vectors = tfidf(term_counts(corpus, corpus.vocabulary.words))
    vectors = vectors[:, np.unique(vectors.indices)]
    sketch = vectors @ rng.standard_normal((vectors.shape[1], _SKETCH_SIZE), np.float32)
    return kmeans(sketch, max(1, len(corpus) // ITEMS_PER_CLUSTER), seed=int(rng.integers(2**31)))


def batches(clusters: np.ndarray, size: int, rng: Generator) -> list[np.ndarray]:
    """Shuffle the clusters and each one's items, cut the line into even batches, and shuffle those."""
    line = np.argsort(rng.permutation(clusters.max() + 1)[clusters] + rng.random(len(clusters)))
    cut = np.array_split(line, -(-len(line) // size))
    return [cut[place] for place in rng.permutation(len(cut))]
