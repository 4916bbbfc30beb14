"""Properties that hold for any table, each on seeded samples."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import Field, Matcher, Recipe, Rule, dedupe, link

PAIR = ["left_id", "right_id"]
PEOPLE, TRUTH = customers(600, seed=21)
CLUSTER = TRUTH.set_index("id").cluster
LEFT, RIGHT, LINKS = products(400, seed=21)


def is_same_person(pairs):
    return CLUSTER[pairs.left_id].to_numpy() == CLUSTER[pairs.right_id].to_numpy()


def collect_pairs(matches):
    return set(map(frozenset, matches[PAIR].to_numpy()))


def compute_f1(found, expected):
    return 200 * len(found & expected) / (len(found) + len(expected))


def compute_people_f1(matcher):
    def list_pairs(clusters):
        both = clusters.merge(clusters, on="cluster").query("id_x < id_y")
        return set(zip(both.id_x, both.id_y, strict=True))

    return compute_f1(list_pairs(matcher.clusters()), list_pairs(TRUTH))


def find_wrong_candidates(matcher):
    candidates = matcher.candidates()
    return collect_pairs(candidates[candidates.match != is_same_person(candidates)])


def shuffle_table(table, seed):
    return table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)


@pytest.fixture(scope="module")
def deduper():
    return Matcher(PEOPLE, id_column="id").prepare()


@pytest.fixture(scope="module")
def linker():
    return Matcher(LEFT, RIGHT, id_column="id").prepare()


@pytest.mark.parametrize("seed", range(2))
def test_order_of_rows_and_columns_changes_no_link(linker, seed):
    shuffled = link(shuffle_table(LEFT, seed), shuffle_table(RIGHT, seed + 1), id_column="id")
    pd.testing.assert_frame_equal(
        *(links.sort_values(PAIR, ignore_index=True) for links in (shuffled, linker.matches()))
    )


@pytest.mark.parametrize("seed", range(2))
def test_order_of_rows_and_columns_changes_no_cluster(deduper, seed):
    results = dedupe(shuffle_table(PEOPLE, seed), id_column="id"), deduper.clusters()
    shuffled, original = (set(clusters.groupby("cluster").id.agg(frozenset)) for clusters in results)
    assert shuffled == original


@pytest.mark.parametrize("seed", [1, 2])
def test_seed_changes_f1_by_at_most_a_point(linker, deduper, seed):
    results = link(LEFT, RIGHT, id_column="id", seed=seed), linker.matches()
    reseeded, original = (compute_f1(collect_pairs(links), collect_pairs(LINKS)) for links in results)
    assert reseeded == pytest.approx(original, abs=1)
    assert compute_people_f1(Matcher(PEOPLE, id_column="id", seed=seed)) == pytest.approx(
        compute_people_f1(deduper), abs=1
    )


def test_columns_outside_given_fields_have_no_effect():
    fields, names = [Field(("first_name", "last_name"), ("first_name", "last_name"))], ["id", "first_name", "last_name"]
    with_others, alone = (
        Matcher(table, id_column="id", fields=fields).candidates() for table in (PEOPLE, PEOPLE[names])
    )
    pd.testing.assert_frame_equal(with_others, alone)


def test_blank_column_changes_no_probability(deduper):
    pd.testing.assert_frame_equal(
        Matcher(PEOPLE.assign(fax=""), id_column="id").candidates(), deduper.candidates(), atol=1e-4
    )


@pytest.fixture(scope="module")
def rises_after_blanking(deduper):
    """The change in probability of uncertain pairs when one cell on which they agree is blanked."""
    rises = []
    for left_id, right_id in (
        deduper.candidates().query("0.02 < probability < 0.999").sample(20, random_state=0)[PAIR].to_numpy()
    ):
        left, right = (PEOPLE.set_index("id").loc[one] for one in (left_id, right_id))
        before = deduper.lookup(dict(left)).set_index("id").probability.get(right_id, 0)
        for column in left.index[(left == right) & (left != "")]:
            rises.append(deduper.lookup({**left, column: ""}).set_index("id").probability.get(right_id, 0) - before)
    assert len(rises) > 20
    return rises


def test_blanking_an_agreeing_cell_lowers_the_probability_on_average(rises_after_blanking):
    assert np.mean(rises_after_blanking) < 0


@pytest.mark.xfail(reason="the prior is not monotonic: a blank postcode can raise housemates by 0.3", strict=True)
def test_blanking_an_agreeing_cell_raises_no_probability(rises_after_blanking):
    assert max(rises_after_blanking) < 0.05


@pytest.mark.parametrize("category_count", [1, 5, 40])
def test_column_on_which_all_true_pairs_agree_does_not_lower_recall(category_count):
    names = PEOPLE[["id", "first_name", "last_name", "birth_date", "street"]]
    categories = "group " + (pd.factorize(CLUSTER[names.id])[0] % category_count).astype(str)
    before, after = (Matcher(table, id_column="id").matches() for table in (names, names.assign(category=categories)))
    assert is_same_person(after).sum() >= 0.98 * is_same_person(before).sum()


def test_true_label_makes_at_most_two_other_pairs_wrong(deduper):
    candidates, wrong = deduper.candidates().query("probability > 0.01"), find_wrong_candidates(deduper)
    labels = pd.concat([candidates.sample(15, random_state=0), deduper.questions(15)]).assign(label=is_same_person)
    for index in range(len(labels)):
        assert len(find_wrong_candidates(copy.copy(deduper).teach(labels[index : index + 1])) - wrong) <= 2


def test_mistaken_no_costs_only_the_pairs_like_it(linker):
    before = linker.matches()
    for seed in range(10):
        after = copy.copy(linker).teach(before.sample(1, random_state=seed).assign(label=0)).matches()
        assert len(collect_pairs(before) - collect_pairs(after)) <= 0.03 * len(before)


@pytest.mark.parametrize("answer", [False, True])
@pytest.mark.parametrize("count", [5, 100])
def test_labels_of_one_class_do_no_harm(deduper, answer, count):
    candidates = deduper.candidates()
    labels = candidates[is_same_person(candidates) == answer].sample(count, random_state=0).assign(label=answer)
    assert compute_people_f1(copy.copy(deduper).teach(labels)) >= compute_people_f1(deduper) - 0.5


def test_some_questions_test_confident_pairs(deduper):
    probability = deduper.questions(20).probability
    assert (probability < 0.1).any() and (probability > 0.9).any() and probability.between(0.1, 0.9).sum() >= 10


def test_labels_overrule_the_prior(deduper):
    """Here the user asks for households, and so contradicts the prior on most pairs that matter."""
    table = PEOPLE[PEOPLE.postcode != ""].drop_duplicates(["first_name", "last_name"])
    households, matcher = table.set_index("id").postcode, Matcher(table, id_column="id")

    def is_same_household(pairs):
        return households[pairs.left_id].to_numpy() == households[pairs.right_id].to_numpy()

    def count_errors():
        candidates = matcher.candidates()
        return (candidates.match != is_same_household(candidates)).sum()

    before = count_errors()
    for _ in range(10):
        matcher.teach(matcher.questions(10).assign(label=is_same_household))
    assert count_errors() < before / 5


def test_explanation_adds_up_to_the_decision(deduper):
    matcher = copy.copy(deduper).follow([Rule.when({"birth_date": "same"}, match=True)])
    matcher.teach(matcher.questions(20).assign(label=is_same_person))
    candidates = matcher.candidates()
    born = PEOPLE.set_index("id").birth_date.replace("", None)
    is_ruled = born[candidates.left_id].to_numpy() == born[candidates.right_id].to_numpy()
    parts = candidates.query("0.01 < probability < 0.99")[:25], candidates[is_ruled].nsmallest(10, "probability")
    chosen = pd.concat([*parts, matcher.labels.merge(candidates)[:3]])
    terms = []
    for pair in chosen.itertuples():
        terms.append(matcher.explain(pair.left_id, pair.right_id).set_index("field").evidence)
        assert (terms[-1].sum() >= 0) == pair.match
        assert expit(terms[-1].drop("(other matches)", errors="ignore").sum()) == pytest.approx(
            pair.probability, abs=1e-4
        )
    assert (pd.DataFrame(terms)[["(rivals)", "(rules)", "(labels)"]].abs().max() > 0.5).all()


def test_explanation_names_the_rivals_of_a_second_best_pair(linker):
    second_best = linker.candidates().query("not match").nlargest(10, "similarity")
    rivals = [linker.explain(*pair).set_index("field").evidence["(rivals)"] for pair in second_best[PAIR].to_numpy()]
    assert np.median(rivals) < -1


def test_retraining_keeps_labels_and_accuracy(deduper):
    taught = copy.copy(deduper).teach(deduper.questions(40).assign(label=is_same_person))
    retrained = taught.retrain()
    assert retrained is not taught and not np.array_equal(retrained.embeddings, taught.embeddings)
    assert retrained.labels.equals(taught.labels) and compute_people_f1(retrained) > compute_people_f1(taught) - 1


def test_retraining_is_discarded_without_a_gain_on_held_out_pairs(deduper):
    diverging = copy.copy(deduper)
    diverging.recipe = Recipe(learning_rate=3)
    assert diverging.retrain() is diverging
