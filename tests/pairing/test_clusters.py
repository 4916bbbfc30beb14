from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

from sudowoodo.pairing.clusters import average_linkage, components
from sudowoodo.pairing.labels import UNKNOWN, Labels

COUNT = 12
EVERY_PAIR = np.array(list(combinations(range(COUNT), 2)))


def as_sets(clusters):
    return {frozenset(np.flatnonzero(clusters == cluster).tolist()) for cluster in set(clusters)}


def one_merge_at_a_time(probability):
    known, clusters = dict(zip(map(frozenset, EVERY_PAIR), probability, strict=True)), as_sets(np.arange(COUNT))
    while True:
        means = {(a, b): np.mean([known[frozenset(p)] for p in product(a, b)]) for a, b in combinations(clusters, 2)}
        if max(means.values(), default=0) < 0.5:
            return clusters
        a, b = max(means, key=means.get)
        clusters = clusters - {a, b} | {a | b}


@pytest.mark.parametrize("seed", range(15))
def test_merging_in_rounds_equals_textbook_average_linkage(seed):
    probability = np.random.default_rng(seed).random(len(EVERY_PAIR)) ** 2
    assert as_sets(average_linkage(COUNT, EVERY_PAIR, probability)) == one_merge_at_a_time(probability)


@pytest.mark.parametrize("seed", range(5))
def test_components_agree_with_networkx(seed):
    graph = nx.gnm_random_graph(30, 20, seed)
    assert as_sets(components(30, np.array(graph.edges))) == set(map(frozenset, nx.connected_components(graph)))


def test_one_pair_does_not_chain_two_clusters_even_if_no_other_was_compared():
    pairs = np.array([*combinations(range(3), 2), *combinations(range(3, 6), 2), (2, 3)])
    assert average_linkage(6, pairs, np.array([0.99] * 6 + [0.9])).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("seed", range(30))
def test_labels_bind_whatever_the_model_says(seed):
    rng = np.random.default_rng(seed)
    truth, labelled = rng.integers(4, size=COUNT), rng.permutation(EVERY_PAIR)[:15]
    same = np.equal(*truth[labelled.T])
    compared = rng.permutation(EVERY_PAIR)[:40]
    clusters = average_linkage(COUNT, compared, rng.random(40) ** 0.3, together=labelled[same], apart=labelled[~same])
    assert (np.equal(*clusters[labelled.T]) == same).all()


def test_what_follows_from_labels():
    labels = Labels(6, np.array([[0, 1], [1, 2], [2, 3], [3, 4]]), np.array([True, True, False, True]))
    assert labels.verdicts(np.array([[0, 2], [0, 4], [3, 2], [0, 5]])).tolist() == [1, 0, 0, UNKNOWN]


def test_the_oldest_yes_gives_way_to_a_contradicting_no():
    labels = Labels(3, np.array([[0, 1], [1, 2], [0, 2]]), np.array([True, True, False]))
    assert labels.groups.tolist() == [0, 1, 1]
