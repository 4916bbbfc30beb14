import numpy as np
from scipy import sparse

from sudowoodo.encoding import search, sparse_search
from sudowoodo.encoding.mining import mine_pairs


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_small_searches_are_exact_and_agree_for_dense_and_sparse_vectors():
    queries, items = np.split(unit(np.random.default_rng(0).random((60, 8))), [20])
    expected = np.argsort(-queries @ items.T)[:, :3].ravel()
    for hits in (
        search.nearest(queries, items, 3),
        sparse_search.nearest_sparse(*map(sparse.csr_array, (queries, items)), 3),
    ):
        assert (hits.items == expected).all() and (hits.queries == np.repeat(range(20), 3)).all()


def test_asking_for_more_neighbours_than_there_are_gives_them_all():
    assert search.nearest(np.eye(2), np.eye(2), 9).items.tolist() == [0, 1, 1, 0]


def test_the_approximate_index_finds_near_copies(monkeypatch):
    monkeypatch.setattr(search, "EXACT_COMPARISONS", 0)
    rng = np.random.default_rng(0)
    items = unit(rng.standard_normal((3000, 32)))
    hits = search.nearest(unit(items + 0.05 * rng.standard_normal(items.shape)), items, 1)
    assert (hits.items == hits.queries).mean() > 0.98


def test_a_term_that_most_items_share_is_not_searched(monkeypatch):
    monkeypatch.setattr(sparse_search, "POSTINGS_PER_QUERY", 5)
    items = sparse.csr_array(np.column_stack([np.ones(20), np.arange(20) < 2]).astype(np.float32))
    assert sorted(sparse_search.nearest_sparse(items[[0]], items, 10).items) == [0, 1]


def test_only_clear_mutual_neighbours_are_mined():
    angles = np.array([0.0, 0.1, 1.5, 1.55, 1.6, 3.0])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    assert mine_pairs(vectors).positives.tolist() == [[0, 1]]
    assert mine_pairs(vectors, on_left=np.array([1, 1, 1, 0, 1, 1], bool)).positives.tolist() == []
    assert mine_pairs(vectors[:4], on_left=np.array([1, 1, 1, 0], bool)).positives.tolist() == [[2, 3]]
