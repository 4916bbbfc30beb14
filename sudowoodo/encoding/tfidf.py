"""Items as sparse TF-IDF vectors."""

import numpy as np
from scipy import sparse

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.vocabulary import Terms


def term_counts(corpus: Corpus, terms: Terms) -> sparse.csr_array:
    """How often each item holds each term."""
    ends = np.append(0, np.cumsum(corpus.lengths)).astype(np.int32)
    ones = np.ones(len(corpus.tokens), np.float32)
    counts = sparse.csr_array((ones, corpus.tokens, ends), shape=(len(corpus), len(corpus.vocabulary))) @ terms.counts
    counts.sort_indices()
    return counts


def bags_of(corpus: Corpus, terms: Terms) -> Terms:
    return Terms(term_counts(corpus, terms), terms.keys)


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    frequency = np.zeros(counts.shape[1], np.int64)
    np.add.at(frequency, counts.indices, 1)  # Unlike bincount, this does not copy the indices.
    return frequency


def idf(frequency: np.ndarray, item_count: float) -> np.ndarray:
    """Smoothed, so that a term found in every one of a handful of items still counts for a little."""
    return np.log1p((item_count + 1) / (frequency + 1)).astype(np.float32)


def inverse_frequency(counts: sparse.csr_array) -> np.ndarray:
    return idf(document_frequency(counts), counts.shape[0])


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows of length one. Empty rows stay empty, so two blanks have no similarity."""
    norms = np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32))
    values = np.repeat(norms, np.diff(matrix.indptr))
    return with_values(matrix, np.divide(matrix.data, values, out=values))


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def tfidf(counts: sparse.csr_array, rarity: np.ndarray | None = None) -> sparse.csr_array:
    """By the `rarity` of each term: unless given, its inverse frequency among these items."""
    weights = (inverse_frequency(counts) if rarity is None else rarity)[counts.indices]
    repeated = counts.data != 1
    weights[repeated] *= 1 + np.log(counts.data[repeated])
    return unit_rows(with_values(counts, weights))
