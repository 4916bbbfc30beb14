"""Nearest neighbours by the rare terms that items share. A query's work is bounded, however many share a value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
lazy from sparse_dot_topn import sp_matmul_topn

from sudowoodo.encoding.cells import placed
from sudowoodo.encoding.search import Hits
from sudowoodo.encoding.tfidf import document_frequency
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.threads import get_thread_count

# A query uses its rarest terms, until they have led to this many items.
POSTINGS_PER_QUERY = 3_000
_QUERIES_AT_ONCE = 50_000


@dataclass(frozen=True)
class SparseIndex:
    vectors: sparse.csr_array
    """[items, terms], without the terms that are too common to search."""
    keys: pd.Index
    frequency: np.ndarray

    @classmethod
    def of(cls, items: Terms, findable: np.ndarray) -> SparseIndex:
        empty = cls(sparse.csr_array((0, 0), dtype=np.float32), pd.Index([], np.uint64), np.empty(0, np.int64))
        return empty.with_rows(items, np.arange(items.counts.shape[0]), findable)

    def __len__(self) -> int:
        return self.vectors.shape[0]

    def with_rows(self, items: Terms, rows: np.ndarray, findable: np.ndarray) -> SparseIndex:
        """With these `rows` new or changed. Of those, the `findable` ones will be found."""
        places = self.keys.get_indexer(items.keys)
        keys = self.keys.append(pd.Index(items.keys[places < 0]))
        places[places < 0] = np.arange(len(self.keys), len(keys))
        vectors, hidden = items.counts, ~np.isin(rows, findable)
        frequency = np.pad(self.frequency, (0, len(keys) - len(self.keys)))
        frequency[places] += document_frequency(vectors) - document_frequency(vectors[hidden])
        kept = (frequency[places] <= POSTINGS_PER_QUERY)[vectors.indices] & ~hidden.repeat(np.diff(vectors.indptr))
        old = self.vectors
        widened = sparse.csr_array((old.data, old.indices, old.indptr), shape=(old.shape[0], len(keys)))
        both = sparse.vstack([widened, _moved(vectors, kept, places, len(keys))], "csr")
        order = placed(np.arange(len(self)), len(self) + np.arange(len(rows)), rows)
        return SparseIndex(both[order] if len(order) < both.shape[0] else both, keys, frequency)

    @cached_property
    def _postings(self) -> sparse.csr_matrix:
        return sparse.csr_matrix(self.vectors.T)

    def search(self, queries: Terms, k: int) -> Hits:
        """Up to `k` items for each query, by the inner product over the query's rarer terms."""
        places = self.keys.get_indexer(queries.keys)
        known, cost = places >= 0, np.full(len(places), POSTINGS_PER_QUERY + 1)
        cost[known] = self.frequency[places[known]]
        # The product copies its operands, so it gets only the postings of the queries' own terms.
        postings, columns, blocks = self._postings[places[known]], known.cumsum() - 1, []
        for start in range(0, queries.counts.shape[0], _QUERIES_AT_ONCE):
            some = queries.counts[start : start + _QUERIES_AT_ONCE]
            rare = sparse.csr_matrix(_moved(some, _affordable(some, cost), columns, known.sum()))
            threads = min(some.shape[0], get_thread_count())
            blocks.append(sp_matmul_topn(rare, postings, top_n=k, sort=True, n_threads=threads))
        found = sparse.vstack(blocks, format="csr")
        asking = np.repeat(np.arange(found.shape[0]), np.diff(found.indptr))
        return Hits(asking, found.indices.astype(np.int64), found.data)


def nearest_sparse(queries: sparse.csr_array, items: sparse.csr_array, k: int) -> Hits:
    """For queries and items with the same columns."""
    keys = np.arange(items.shape[1], dtype=np.uint64)
    return SparseIndex.of(Terms(items, keys), np.arange(items.shape[0])).search(Terms(queries, keys), k)


def _affordable(queries: sparse.csr_array, cost_of_term: np.ndarray) -> np.ndarray:
    """True at the entries of each query's rarest terms."""
    rows, cost = np.repeat(np.arange(queries.shape[0]), np.diff(queries.indptr)), cost_of_term[queries.indices]
    order = np.argsort(rows * (cost.max(initial=0) + 1) + cost, kind="stable")
    spent = np.append(0, np.cumsum(cost[order]))
    affordable = np.empty(len(order), bool)
    affordable[order] = spent[1:] - spent[queries.indptr[rows]] <= POSTINGS_PER_QUERY
    return affordable


def _moved(matrix: sparse.csr_array, kept: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
    """The entries `kept`, each in the new column that `columns` gives for its old one."""
    ends = np.append(np.int32(0), np.cumsum(kept, dtype=np.int32))[matrix.indptr]
    entries = (matrix.data[kept], columns.astype(np.int32)[matrix.indices[kept]], ends)
    return sparse.csr_array(entries, shape=(matrix.shape[0], width))
