import copy

import numpy as np
import pandas as pd
import pytest

import sudowoodo
from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import Field, InputError, Matcher

PEOPLE, TRUTH = customers(500, seed=11)
CLUSTER = TRUTH.set_index("id").cluster
ENTRY = TRUTH.groupby("cluster").cumcount()
FIRSTS, SECONDS, LATER = PEOPLE[ENTRY == 0], PEOPLE[ENTRY == 1], PEOPLE[ENTRY > 0]


def same(pairs):
    return CLUSTER[pairs.left_id].to_numpy() == CLUSTER[pairs.right_id].to_numpy()


def link_f1(matches, true_count):
    return 2 * same(matches).sum() / (len(matches) + true_count)


def cluster_f1(clusters):
    both = pd.DataFrame({"found": clusters.set_index("id").cluster, "true": CLUSTER})
    hits, found, true = (
        (n * (n - 1)).sum() for n in (both.groupby(keys).size() for keys in (["found", "true"], "found", "true"))
    )
    return 2 * hits / (found + true)


def labels(*rows):
    return pd.DataFrame(rows, columns=["left_id", "right_id", "label"])


def pairs_of(matches):
    return set(zip(matches.left_id, matches.right_id, strict=True))


@pytest.fixture(scope="module")
def prepared():
    return {
        "link": Matcher(FIRSTS, SECONDS, id_column="id").prepare(),
        "one": Matcher(PEOPLE, id_column="id").prepare(),
    }


@pytest.fixture
def linker(prepared):
    return copy.copy(prepared["link"])


@pytest.fixture
def deduper(prepared):
    return copy.copy(prepared["one"])


def test_one_line_links_two_tables(linker):
    matches = sudowoodo.link(FIRSTS, SECONDS, id_column="id")
    assert link_f1(matches, len(SECONDS)) > 0.85
    pd.testing.assert_frame_equal(matches, linker.matches())


def test_one_line_deduplicates_a_table():
    clusters = sudowoodo.dedupe(PEOPLE, id_column="id")
    assert clusters.id.tolist() == PEOPLE.id.tolist() and cluster_f1(clusters) > 0.75


def test_answering_its_questions_improves_the_result_and_none_comes_twice(deduper):
    before, asked = cluster_f1(deduper.clusters()), []
    for _ in range(6):
        questions = deduper.questions(10)
        asked += pairs_of(questions)
        deduper.teach(questions.assign(label=same(questions)))
    assert len(set(asked)) == 60 and cluster_f1(deduper.clusters()) > max(before, 0.9)


def test_the_order_and_repetition_of_labels_change_nothing(deduper):
    answers = deduper.questions(30).assign(label=same)
    once = copy.copy(deduper).teach(answers).candidates()
    pd.testing.assert_frame_equal(once, deduper.teach(answers[::-1]).teach(answers[:5]).candidates())


def test_labels_bind_clusters_through_chains(deduper):
    found = deduper.clusters()
    a, b = found[found.cluster == found.cluster.mode()[0]].id.iloc[:2]
    c, d = found.drop_duplicates("cluster", keep=False).id.iloc[:2]
    clusters = deduper.teach(labels((b, c, 1), (c, d, 1), (a, d, 0))).clusters().set_index("id").cluster
    assert clusters[a] != clusters[b] == clusters[c] == clusters[d]


def test_labels_bind_links_through_chains(linker):
    (a, b), (x, y), best = FIRSTS.id.iloc[[3, 90]], SECONDS.id.iloc[[20, 50]], linker.matches().iloc[-1]
    linker.teach(labels((a, x, 1), (b, x, 1), (b, y, 1), (best.left_id, best.right_id, 0)))
    found = pairs_of(linker.matches())
    assert {(a, x), (b, x), (b, y), (a, y)} <= found and (best.left_id, best.right_id) not in found


def test_the_relation_is_inferred_and_can_be_set(linker):
    several = Matcher(FIRSTS, LATER, id_column="id")
    assert (linker.inferred_relation, several.inferred_relation) == ("one-to-one", "one-to-many")
    assert not several.matches().left_id.is_unique
    several.relation = "one-to-one"
    assert several.matches().left_id.is_unique


def test_columns_are_paired_by_their_values(linker):
    right = SECONDS.assign(name=SECONDS.first_name + " " + SECONDS.last_name).drop(columns=["first_name", "last_name"])
    right = right.iloc[:, ::-1].rename(columns={"birth_date": "x1", "city": "street", "street": "x2"})
    matcher = Matcher(FIRSTS, right, id_column="id")
    expected = [(("first_name", "last_name"), ("name",)), (("birth_date",), ("x1",)), (("city",), ("street",))]
    assert set(expected) <= set(matcher.fields)
    assert link_f1(matcher.matches(), len(SECONDS)) > link_f1(linker.matches(), len(SECONDS)) - 0.05


def test_a_single_column_is_enough():
    left, right, matches = products(200, seed=2)
    found = sudowoodo.link(left[["id", "name"]], right[["id", "description"]], id_column="id")
    assert len(pairs_of(found) & pairs_of(matches)) > 0.5 * max(len(found), len(matches))


@pytest.mark.parametrize("column", ["id", "line"])
def test_ids_are_never_features_even_when_not_named(column):
    left, right = (
        table.drop(columns="id").assign(**{column: np.arange(len(table)) + 1000}) for table in (FIRSTS, SECONDS)
    )
    plain = sudowoodo.link(left.drop(columns=column), right.drop(columns=column))
    pd.testing.assert_frame_equal(sudowoodo.link(left, right), plain)


def test_columns_that_echo_another_add_no_evidence(deduper):
    echoes = {f"copy {number}": PEOPLE.city + f" {number}" for number in range(20)}
    pd.testing.assert_frame_equal(sudowoodo.dedupe(PEOPLE.assign(**echoes), id_column="id"), deduper.clusters())


def test_candidates_stay_bounded_when_thousands_of_rows_share_a_value():
    rows = pd.DataFrame(
        {"name": ["Acme Holdings"] * 3000, "note": [*[""] * 1500, *(f"x{n * 7919}" for n in range(1500))]}
    )
    assert len(Matcher(rows).candidates()) < 40 * len(rows)
    assert len(Matcher(rows, rows).candidates()) < 60 * len(rows)


def test_given_pairs_are_judged_in_their_order(linker):
    asked = pd.concat(
        [linker.matches().nlargest(3, "probability"), labels((FIRSTS.id.iloc[0], SECONDS.id.iloc[-1], 0))]
    )
    judged = Matcher(FIRSTS, SECONDS, id_column="id", pairs=asked[::-1]).judge_pairs()
    assert judged.left_id.tolist() == asked.left_id.tolist()[::-1] and judged.match.tolist() == [0, 1, 1, 1]


def test_a_saved_matcher_gives_the_same_result(linker, tmp_path):
    linker.save(tmp_path)
    answers = linker.questions(25).assign(label=same)
    loaded = Matcher(FIRSTS, SECONDS, id_column="id").load(tmp_path)
    pd.testing.assert_frame_equal(loaded.teach(answers).candidates(), linker.teach(answers).candidates())


def test_a_blank_is_no_evidence_and_a_rare_agreement_is(deduper):
    rows = PEOPLE[PEOPLE.phone == ""].drop_duplicates("last_name").head(2)
    explained = deduper.explain(*rows.id).set_index("field")
    assert explained.evidence["phone"] == 0 and np.isnan(explained.similarity["phone"])
    namesakes = PEOPLE[PEOPLE.duplicated("last_name", keep=False)].sort_values("last_name").tail(2)
    assert deduper.explain(*namesakes.id).set_index("field").evidence["last_name"] > 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"id_column": "key"}, "no column 'key'"),
        ({"ignore": ["fax"]}, "no column 'fax'"),
        ({"ignore": list(PEOPLE)}, "no column to compare"),
        ({"fields": [Field(("city",), ("town",))]}, "right table has no column 'town'"),
        ({"relation": "1:1"}, "'one-to-one'"),
        ({"rho": 5}, "between 0 and 1"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        sudowoodo.link(FIRSTS, SECONDS, **settings)


def test_columns_are_paired_by_type_when_no_rows_match():
    left = pd.DataFrame({"dob": ["1984-02-11", "1990-07-30"], "mail": ["ann@example.org", "raj@example.org"]})
    right = pd.DataFrame({"contact": ["jo@example.com", "li@example.net"], "birth_date": ["1979-12-01", "2001-05-17"]})
    assert Matcher(left, right).fields == [(("dob",), ("birth_date",)), (("mail",), ("contact",))]


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(InputError, match="2,000,001 rows; the limit for matching is 2,000,000"):
        Matcher(pd.DataFrame({"name": np.zeros(2_000_001, int)}))
