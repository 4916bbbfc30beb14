import networkx as nx
import numpy as np
import pandas as pd
import pytest

from benchmarks.columns import answered, b_cubed
from sudowoodo import InputError, TypeFinder, discover_types
from sudowoodo.columns import forest

MAILS = ["ann@a.org", "raj@b.com", "li@a.org", "jo@c.com"]


def random_labels(finder, truth, rng, count, wrong):
    """Near pairs and far ones, some answered wrongly, and never against a chain of other labels."""
    far = finder.ids.name(np.array([rng.choice(len(finder.ids), 2, replace=False) for _ in range(count)]))
    pairs = pd.concat([finder.candidates().sample(count, random_state=rng)[far.columns], far], ignore_index=True)
    return answered(pairs, truth.mask(rng.random(len(truth)) < wrong, rng.permutation(truth.to_numpy())))


def test_without_labels_types_are_found_and_asked_labels_improve_them(finder, drive):
    before = b_cubed(finder.clusters(), drive[1])["f1"]
    for _ in range(8):
        finder.teach(answered(finder.questions(10), drive[1]))
    assert before > 72
    assert b_cubed(finder.clusters(), drive[1])["f1"] > before + 5
    assert len(finder.labels) == 80


def test_one_yes_joins_two_whole_groups(finder):
    before = finder.clusters().cluster
    asked = finder.questions(100)
    sizes = before.map(before.value_counts())
    pair = next(p for p in asked.itertuples() if before[p[1]] != before[p[2]] and min(sizes[p[1]], sizes[p[2]]) > 2)
    after = finder.teach(asked.loc[[pair.Index]].assign(label=1)).clusters().cluster
    assert after[before.isin(before[[pair.left_id, pair.right_id]])].nunique() == 1


@pytest.mark.parametrize("linkage", ["average", "components"])
@pytest.mark.parametrize("seed", range(4))
def test_every_label_binds_at_any_detail(finder, drive, linkage, seed):
    rng = np.random.default_rng(seed)
    labels = random_labels(finder, drive[1], rng, 80, wrong=0.3)
    finder.teach(labels)
    finder.linkage, finder.detail = linkage, rng.uniform(-5, 5)
    clusters = finder.clusters().cluster
    assert ((clusters[labels.left_id].array == clusters[labels.right_id].array) == labels.label).all()


@pytest.mark.parametrize("linkage", ["average", "components"])
@pytest.mark.parametrize("seed", range(3))
def test_names_outrank_labels_and_any_detail(finder, drive, linkage, seed):
    rng = np.random.default_rng(seed)
    finder.teach(random_labels(finder, drive[1], rng, 60, wrong=0.3))
    finder.names = {id: f"type {rng.integers(6)}" for id in rng.choice(finder.left_ids, 50)}
    finder.linkage, finder.detail = linkage, rng.uniform(-5, 5)
    clusters = finder.clusters()
    assert clusters.name[list(finder.names)].to_dict() == finder.names
    assert len(clusters[["cluster", "name"]].drop_duplicates()) == clusters.cluster.nunique() == clusters.name.nunique()


def test_plain_components_are_those_of_the_accepted_pairs(finder):
    finder.linkage = "components"
    graph = nx.from_pandas_edgelist(finder.candidates().query("probability >= 0.5"), "left_id", "right_id")
    graph.add_nodes_from(finder.left_ids)
    found = finder.clusters().groupby("cluster").groups.values()
    assert set(map(frozenset, found)) == set(map(frozenset, nx.connected_components(graph)))


def test_more_detail_only_splits_and_a_higher_rho_only_joins(finder):
    def clusters(detail, rho=None):
        finder.detail, finder.rho = detail, rho
        return finder.clusters().cluster

    assert clusters(0, finder.estimated_rho).equals(clusters(0))
    for coarse, fine in ((clusters(-3), clusters(3)), (clusters(0, rho=0.6), clusters(0, rho=0.05))):
        assert coarse.nunique() < fine.nunique() == len(set(zip(coarse, fine, strict=True)))


def test_questions_skip_what_is_excluded_or_decided_by_names(finder):
    first = finder.questions(10)
    assert first.merge(finder.questions(10, exclude=first), on=["left_id", "right_id"]).empty
    finder.names = finder.clusters().name.to_dict()
    assert finder.questions(10).empty


def test_a_collection_in_blocks_is_clustered_about_as_well_as_whole(finder, drive, monkeypatch):
    monkeypatch.setattr(forest, "BLOCK_SIZE", 50)
    monkeypatch.setattr(forest, "COLUMNS_PER_CELL", 10)
    in_blocks = TypeFinder(drive[0], encoder="ngram")
    assert max(in_blocks.prepared.notes["blocks"]) == 3
    assert b_cubed(in_blocks.clusters(), drive[1])["f1"] > b_cubed(finder.clusters(), drive[1])["f1"] - 3


def test_the_same_input_gives_the_same_result_prepared_or_loaded(finder, drive, tmp_path):
    TypeFinder(drive[0], encoder="ngram").save(tmp_path)
    loaded = TypeFinder(drive[0], encoder="ngram").load(tmp_path)
    pd.testing.assert_frame_equal(loaded.clusters(), finder.clusters())
    pd.testing.assert_frame_equal(loaded.questions(), finder.questions())


@pytest.mark.parametrize(
    ("tables", "clusters"),
    [
        ([{"mail": MAILS}], [1]),
        ([{"a": [], "b": []}], [1, 2]),
        ([{"note": ["", " "]}, {"note": [None, None]}, {"mail": MAILS}], [1, 2, 3]),
        ([{"mail": MAILS}] * 40, [1] * 40),
        ([{"mail": MAILS, "price": [9.99, 12.5, 3.25, 70.0]}], [1, 2]),
        (
            [{"도시": ["서울시", "부산시", "대구시"]}, {"도시": ["인천시", "광주시", "서울시"], "수": [1, 2, 3]}],
            [1, 1, 2],
        ),
    ],
    ids=["one column", "headers only", "blanks", "all alike", "nothing alike", "korean"],
)
def test_tiny_and_odd_collections(tables, clusters):
    finder = TypeFinder(map(pd.DataFrame, tables), encoder="ngram")
    assert finder.clusters().cluster.tolist() == clusters
    assert len(finder.sheet(finder.questions())) <= 10
    finder.rho, finder.linkage = 0.5, "components"
    assert len(finder.clusters()) == len(clusters)


def test_values_only_gives_the_same_clusters_whatever_the_headers(drive):
    tables = dict(list(drive[0].items())[:8])
    reversed_headers = {name: table.set_axis(table.columns[::-1], axis=1) for name, table in tables.items()}
    first, second = (discover_types(one, encoder="ngram", values_only=True) for one in (tables, reversed_headers))
    assert first.cluster.equals(second.cluster)


def test_a_transformer_adds_its_view_and_a_missing_one_names_the_ways_on(tiny_transformer, tmp_path):
    tables = {"a": pd.DataFrame({"mail": MAILS, "year": [1984, 1990, 1975, 1988]}), "b": pd.DataFrame({"mail": MAILS})}
    finder = TypeFinder(tables, encoder=tiny_transformer)
    assert finder.views.widths["meaning"] == 16
    assert finder.neighbours("a:mail").id.tolist() == ["b:mail", "a:year"]
    with pytest.raises(InputError, match=r"folder that holds the model.*ngram"):
        discover_types(tables, encoder=str(tmp_path))


def test_a_file_left_out_is_a_warning():
    with pytest.warns(UserWarning, match="cut.zip"):
        discover_types([("cut.zip", b"PK"), pd.DataFrame({"mail": MAILS})], encoder="ngram")
