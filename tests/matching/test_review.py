import copy

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from sample_data.make_customers import customers
from sudowoodo.matching import review
from sudowoodo.matching.matcher import Matcher
from sudowoodo.pairing import exploring, maps, tuning
from sudowoodo.pairing.audit import audited_pairs


@pytest.fixture(scope="module")
def matcher():
    return Matcher(customers(200, 0)[0], id_column="id").prepare()


def corrected(matcher, pairs, label):
    labels = pd.DataFrame(pairs, columns=["left_id", "right_id"]).assign(label=label)
    return copy.copy(matcher).teach(labels, strict=False)


def test_the_weakest_link_is_that_of_the_strongest_spanning_tree(matcher):
    clusters = review.Clusters(matcher)
    assert len(clusters.summary) > 10 and clusters.summary.probability.is_monotonic_increasing
    for number, row in clusters.summary.iterrows():
        tree = nx.maximum_spanning_tree(clusters.graph(number), "probability")
        assert row.probability == pytest.approx(min(value for *_, value in tree.edges(data="probability")))
        assert row["size"] == len(tree)


def test_an_ejected_record_leaves_and_a_merger_brings_it_back(matcher):
    clusters = review.Clusters(matcher)
    member, *others = clusters.members(clusters.summary["size"].idxmax())
    ejected = corrected(matcher, clusters.ejection(member), 0)
    after = review.Clusters(ejected)
    assert after.of[member] not in after.of[others].tolist()
    assert review.verdict(ejected, ejected.decisions(), member, others[0]) == (False, "This pair was labelled so.")
    again = review.Clusters(corrected(ejected, after.merger(others[0], member), 1))
    assert again.of[member] == again.of[others[0]]


def test_merging_strangers_keeps_both_clusters_whole(matcher):
    clusters = review.Clusters(matcher)
    one, other = (clusters.members(number) for number in clusters.summary.index[:2])
    merged = corrected(matcher, clusters.merger(one[0], other[0]), 1)
    assert review.Clusters(merged).of[one + other].nunique() == 1


def test_the_verdict_on_any_two_records_agrees_with_the_clusters(matcher):
    cluster, candidates = review.Clusters(matcher).of, matcher.candidates()
    pairs = [
        *candidates.sample(20, random_state=0).values[:, :2],
        *zip(cluster.index[:20], cluster.index[-20:], strict=True),
    ]
    verdicts = [review.verdict(matcher, matcher.decisions(), *pair) for pair in pairs]
    assert [match for match, _ in verdicts] == [cluster[one] == cluster[other] for one, other in pairs]
    assert any("never compared" in reason for _, reason in verdicts)


def test_an_audit_covers_every_pair_that_shares_a_cluster(matcher):
    sizes = matcher.clusters().cluster.value_counts()
    assert audited_pairs(matcher).match.sum() == (sizes * (sizes - 1) // 2).sum()


def test_search_ignores_case_and_puts_an_exact_id_first(matcher):
    texts, record = exploring.searchable(matcher, "left"), matcher.left.iloc[7]
    assert record.id in exploring.search(texts, f"{record.city.upper()}  {record.last_name}")
    assert exploring.search(texts, record.id)[0] == record.id
    assert exploring.search(texts, ".*(").empty


def test_neighbour_ranks_agree_with_a_plain_ranking(matcher):
    candidates = matcher.candidates()
    ends = candidates.reset_index().melt(["index", "similarity"], ["left_id", "right_id"])
    ranking = ends.groupby("value").similarity
    low, high = (ranking.rank(how, ascending=False).groupby(ends["index"]).min() for how in ("min", "max"))
    assert pd.Series(exploring.neighbour_ranks(matcher)).between(low, high).all()


def test_trying_a_threshold_or_a_rho_changes_nothing(matcher):
    before = matcher.candidates().match.to_numpy()
    assert tuning.matches_at(matcher, 0.9999).sum() < before.sum() < tuning.matches_at(matcher, 0.0001).sum()
    few, many = (tuning.preview_rho(matcher, rho) for rho in (0.02, 0.2))
    assert few.histogram.positive.sum() < many.histogram.positive.sum() and few.upper > many.upper
    assert many.last_positives.similarity.min() == pytest.approx(many.upper)
    assert (matcher.candidates().match == before).all()


def test_a_sampled_map_keeps_duplicates_together(matcher, monkeypatch):
    monkeypatch.setattr(maps, "MOST_POINTS", 60)
    points = maps.described(matcher, maps.pca_layout(matcher), matcher.candidates().match.to_numpy())
    assert len(points) == 60 and np.isfinite(points[["x", "y"]]).all(axis=None)
    assert points[points.cluster >= 0].cluster.duplicated(keep=False).mean() > 0.7
    assert all(
        text.startswith(name) for text, name in zip(points.text, matcher.describe(points.id).first_name, strict=True)
    )
