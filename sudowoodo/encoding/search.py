"""Nearest neighbours among dense vectors. The only use of faiss."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
lazy import faiss

from sudowoodo.threads import get_faiss_thread_count

# Beyond this many comparisons, a query is compared only with the items in the lists that lie nearest to it.
EXACT_COMPARISONS = 25_000_000
# A single query has someone waiting for it.
EXACT_FOR_ONE = 5_000
PROBED_LISTS = 8
LISTS_PER_ROOT = 1.5
"""An index of n items has this many times the root of n lists."""
UNIT = 127
"""The length of a packed vector."""
_TRAINING_ITEMS_PER_LIST = 32
_VECTORS_AT_ONCE = 32_768


class Hits(NamedTuple):
    """One entry per neighbour found, by query and then from the nearest down."""

    queries: np.ndarray
    items: np.ndarray
    similarity: np.ndarray


def packed(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors in one byte a dimension, which moves a cosine by about 0.003."""
    return np.rint(vectors * UNIT).astype(np.int8)


def unpacked(vectors: np.ndarray) -> np.ndarray:
    floats = vectors.astype(np.float32)
    return floats / np.linalg.norm(floats, axis=-1, keepdims=True).clip(1e-9)


class Lists(NamedTuple):
    """An inverted index: each item is in the list whose centre is nearest, and `homes` says which that is."""

    centres: np.ndarray
    homes: np.ndarray


@dataclass(frozen=True)
class DenseIndex:
    """Finds the rows `findable` of `vectors`, by inner product.

    Faiss's own inverted indexes copy the vectors and take queries one by one. Here all the queries that probe a list
    meet it in one matrix product.
    """

    vectors: np.ndarray
    findable: np.ndarray
    earlier: Lists | None = None
    """The lists of the first so many of `findable`."""

    def __len__(self) -> int:
        return len(self.findable)

    def with_rows(self, vectors: np.ndarray, rows: np.ndarray, findable: np.ndarray) -> DenseIndex:
        """Over these `vectors`, in which `rows` are new or changed. Of those, the `findable` ones will be found."""
        kept, (centres, homes) = ~np.isin(self.findable, rows), self.lists
        return DenseIndex(vectors, np.append(self.findable[kept], findable), Lists(centres, homes[kept]))

    @cached_property
    def lists(self) -> Lists:
        count, lists = max(1, int(LISTS_PER_ROOT * np.sqrt(len(self.findable)))), self.earlier
        if lists is None or 2 * len(lists.centres) < count:
            sample = np.random.default_rng(0).permutation(self.findable)[: count * _TRAINING_ITEMS_PER_LIST]
            centres = _centres(unpacked(self.vectors[sample]), min(count, len(sample)), steps=5, seed=0)
            lists = Lists(centres, np.empty(0, np.int32))
        homes = _nearest_centres(self.vectors[self.findable[len(lists.homes) :]], lists.centres, 1)
        return Lists(lists.centres, np.append(lists.homes, homes))

    @cached_property
    def _members(self) -> list[np.ndarray]:
        order = np.argsort(self.lists.homes, kind="stable")
        return np.split(self.findable[order], np.bincount(self.lists.homes, minlength=len(self.lists.centres)).cumsum())

    def search(self, queries: np.ndarray, k: int) -> Hits:
        """Up to `k` items for each query."""
        faiss.omp_set_num_threads(get_faiss_thread_count())
        best = faiss.ResultHeap(len(queries), k, keep_max=True)
        for asking, items in self._meetings(queries):
            similarity, places = _knn(queries[asking], self.vectors[items], k)
            best.add_result_subset(asking, similarity, items[places])
        best.finalize()
        return Hits(np.nonzero(best.I >= 0)[0], best.I[best.I >= 0], best.D[best.I >= 0])

    def _meetings(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Some queries, and items with which to compare them."""
        exact_up_to = EXACT_COMPARISONS if len(queries) > 1 else EXACT_FOR_ONE
        if len(queries) * len(self) <= exact_up_to or len(self) <= (2 * PROBED_LISTS) ** 2:
            groups = [(np.arange(len(queries)), self.findable)]
        else:
            probes = _nearest_centres(queries, self.lists.centres, PROBED_LISTS).ravel()
            probed, counts = np.unique(probes, return_counts=True)
            askers = np.split(np.argsort(probes, kind="stable") // PROBED_LISTS, counts.cumsum())
            groups = [(asking, self._members[home]) for home, asking in zip(probed, askers, strict=False)]
        return ((some, others) for asking, items in groups for some in _runs(asking) for others in _runs(items))


def nearest(queries: np.ndarray, items: np.ndarray, k: int) -> Hits:
    """Up to `k` items for each query, by inner product."""
    return DenseIndex(items, np.arange(len(items))).search(queries, k)


def kmeans(vectors: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Each vector's cluster, by spherical k-means."""
    return _nearest_centres(vectors, _centres(vectors, k, steps=8, seed=seed), 1).ravel()


def _centres(vectors: np.ndarray, k: int, steps: int, seed: int) -> np.ndarray:
    if not len(vectors):
        return vectors
    model = faiss.Kmeans(vectors.shape[1], k, niter=steps, spherical=True, seed=seed, min_points_per_centroid=1)
    faiss.omp_set_num_threads(get_faiss_thread_count())
    model.train(vectors)
    return np.asarray(model.centroids)


def _nearest_centres(vectors: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    found = [_knn(some, centres, count)[1].astype(np.int32) for some in _runs(vectors)]
    return np.concatenate(found) if found else np.empty((0, count), np.int32)


def _knn(queries: np.ndarray, items: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    queries, items = (np.ascontiguousarray(vectors, np.float32) for vectors in (queries, items))
    faiss.omp_set_num_threads(get_faiss_thread_count())  # OpenMP keeps the count per calling thread.
    return faiss.knn(queries, items, min(k, len(items)), faiss.METRIC_INNER_PRODUCT)


def _runs(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _VECTORS_AT_ONCE] for start in range(0, len(rows), _VECTORS_AT_ONCE)]
