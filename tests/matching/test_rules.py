import copy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import InputError, Matcher
from sudowoodo.matching.rules import rulebook
from sudowoodo.matching.rules.label_model import MOST_WEIGHT, LabelModel
from sudowoodo.matching.rules.report import disputed_pairs, rule_report
from sudowoodo.matching.rules.rule import TESTS, Rule
from sudowoodo.matching.rules.rulebook import rulebook_of
from sudowoodo.matching.rules.voting import BLANK, MET, UNMET, outcomes
from sudowoodo.pairing.learning import Lesson

BIRTH_DATES_DIFFER = Rule.when({"birth_date": "different"}, match=False)
SAME_STREET = Rule.when({"street": "same"}, match=True)
YES, NO = (Rule.when({"x": "same"}, match=match) for match in (True, False))


def outcomes_of(test, left, right):
    rows = np.arange(len(left)).repeat(2).reshape(-1, 2)
    left, right = (pd.DataFrame({"x": cells}, dtype=str) for cells in (left, right))
    return outcomes(Rule.when({"x": test}, match=True), left, right, rows).tolist()


@pytest.mark.parametrize(
    ("test", "left", "right", "expected"),
    [
        ("same", "978-0-14-118776-1", "9780141187761", MET),
        ("same", "(056) 037-5970", "0560375970", MET),
        ("same", "Café  Nord", "CAFE NORD", MET),
        ("same", "$1,234.50", "1234.5", MET),
        ("same", "1.5", "15", UNMET),
        ("same", "-3", "3", UNMET),
        ("same", "서울", "부산", UNMET),
        ("same", "n/a", "n/a", BLANK),
        ("same", "--", "--", BLANK),
        ("different", "3 Feb 2020", "2020-02-03", UNMET),
        ("different", "4 Feb 2020", "2020-02-03", MET),
        ("different", "03/02/2020", "2020-02-03", BLANK),
        ("similar", "Quillon, Adaline", "Adaline Quilon", MET),
        ("similar", "Ruben Quillon", "Adaline Quillon", UNMET),
        ("similar", "99.5", "101", MET),
        ("similar", "2020-02-03", "2020-02-08", MET),
        ("unlike", "Acme", "Acme Trading Company of York", UNMET),
        ("unlike", "Acme", "Borduro", MET),
        ("unlike", "10", "25", MET),
        ("unlike", "10", "19", UNMET),
        ("other numbers", "Studio 11, 2 users", "Studio v12 2 users", MET),
        ("other numbers", "Studio 011", "Studio 11 for 2 users", UNMET),
        ("other numbers", "Studio", "Studio 11", BLANK),
        ("other year", "3 Feb 2020", "printed in 2020, p. 12", UNMET),
        ("other year", "3 Feb 2020", "(1999)", MET),
        ("other year", "2020", "no. 120201", BLANK),
    ],
)
def test_values_compare_by_what_they_mean(test, left, right, expected):
    assert outcomes_of(test, [left], [right]) == [expected]


@pytest.mark.parametrize("test", TESTS)
def test_no_pairs_have_no_outcomes(test):
    assert outcomes_of(test, [], []) == []


CELLS = st.one_of(st.text(max_size=8), st.integers(0, 2100).map(str), st.dates().map(str), st.just(""))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(list(TESTS)), st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6))
def test_tests_are_symmetric_and_abstain_on_blanks(test, pairs):
    left, right = zip(*pairs, strict=True)
    found = outcomes_of(test, left, right)
    assert found == outcomes_of(test, right, left)
    assert all(outcome == BLANK for outcome, pair in zip(found, pairs, strict=True) if "" in pair)
    assert (UNMET if test in ("same", "similar") else MET) not in outcomes_of(test, left, left)


def test_a_rule_needs_all_its_conditions():
    table = pd.DataFrame({"home": ["a", "a", "a", "b"], "name": ["Ada", "Ruben", "", "Ruben"]})
    rule = Rule.when({"home": "same", "name": "different"}, match=False)
    assert outcomes(rule, table, table, np.array([[0, 1], [0, 2], [0, 3]])).tolist() == [MET, BLANK, UNMET]
    assert rule == Rule.when({"name": "different", "home": "same"}, match=False)


def test_bad_rules_are_refused_by_name():
    with pytest.raises(InputError, match="no test 'equal'"):
        Rule.when({"x": "equal"}, match=True)
    with pytest.raises(InputError, match="at least one condition"):
        Rule.when({}, match=True)
    with pytest.raises(InputError, match="needs the column 'x'"):
        Matcher(pd.DataFrame({"y": ["a"]})).follow([YES])


def weight(rule, on_matches, on_others, labelled=(), answers=()):
    """Of a rule that votes on these shares of 1,000 likely pairs and of 1,000 unlikely ones."""
    prior = np.repeat([0.9, 0.1], 1000)
    found = np.where(np.tile(np.arange(1000), 2) < 1000 * np.repeat([on_matches, on_others], 1000), MET, UNMET)
    lesson = Lesson(np.empty((2000, 0)), prior, np.arange(2000), np.array(labelled, int), np.array(answers, bool))
    return LabelModel.fit([rule], [found], lesson).weights[0]


def test_a_weight_is_the_log_ratio_of_the_rates_of_voting():
    assert weight(YES, 0.8, 0.1) == weight(NO, 0.1, 0.8) == pytest.approx(np.log(8), abs=0.05)
    assert weight(YES, 0.5, 0.5) == weight(NO, 0.8, 0.1) == 0
    assert weight(YES, 0.8, 0) == MOST_WEIGHT


def test_labels_raise_a_rule_that_they_bear_out_and_silence_one_that_they_do_not():
    disputed = range(1000, 1010)
    assert weight(YES, 0.8, 0.1, disputed, [True] * 10) > weight(YES, 0.8, 0.1) + 1
    assert weight(YES, 0.8, 0.1, disputed, [False] * 10) < 0.5


def test_repeated_votes_count_once_and_opposed_ones_cancel():
    prior, found = np.full(2, 0.5, np.float32), np.array([MET, UNMET])
    once = LabelModel((YES,), (2,)).combine(prior, [found])
    assert logit(once[0]) == pytest.approx(2) and once[1] == 0.5
    assert LabelModel((YES, YES), (2, 1)).combine(prior, [found] * 2).tolist() == once.tolist()
    assert logit(LabelModel((YES, NO), (2, 2)).combine(prior, [found] * 2)).tolist() == [0, 0]


@pytest.fixture(scope="module")
def people():
    records, truth = customers(1000, seed=3)
    return Matcher(records, id_column="id").prepare(), truth.set_index("id").cluster


@pytest.fixture
def matcher(people):
    return copy.copy(people[0])


def mistakes(matcher, truth):
    """The false matches, and the missed ones."""
    pairs = matcher.candidates()
    true = truth[pairs.left_id].to_numpy() == truth[pairs.right_id].to_numpy()
    return (pairs.match & ~true).sum(), (~pairs.match & true).sum()


def test_a_good_rule_parts_housemates_with_no_labels(matcher, people):
    wrong, missed = mistakes(matcher, people[1])
    wrong_now, missed_now = mistakes(matcher.follow([BIRTH_DATES_DIFFER]), people[1])
    assert wrong_now < 0.75 * wrong and missed_now <= missed + 3
    assert mistakes(matcher.follow([]), people[1]) == (wrong, missed)


@pytest.mark.parametrize(
    ("column", "test", "match"),
    [
        ("birth_date", "same", False),
        ("email", "different", True),
        ("city", "same", True),
        ("street", "different", False),
    ],
)
def test_a_bad_rule_does_little_harm(matcher, people, column, test, match):
    before = sum(mistakes(matcher, people[1]))
    assert sum(mistakes(matcher.follow([Rule.when({column: test}, match=match)]), people[1])) <= 1.2 * before


def test_the_report_counts_votes_conflicts_and_agreement(matcher):
    disputed = disputed_pairs(matcher.follow([BIRTH_DATES_DIFFER, SAME_STREET]), 0)
    assert disputed.prior.is_monotonic_decreasing and disputed.prior.min() >= 0.5
    matcher.teach(disputed.drop_duplicates("left_id").head(3).assign(label=[0, 0, 1]))
    dates, streets = rule_report(matcher).itertuples()
    assert (dates.labelled, dates.agreeing, dates.disputes) == (3, 2, len(disputed))
    assert 0 < dates.conflicts == streets.conflicts < streets.votes < dates.votes
    assert dates.coverage == pytest.approx(dates.votes / len(matcher.prepared.pairs))
    assert matcher.candidates().merge(matcher.labels).eval("match == label").all()


def test_a_rule_is_applied_once_however_often_the_model_is_fitted(matcher, monkeypatch):
    applied = []
    monkeypatch.setattr(rulebook, "outcomes", lambda rule, *rest: applied.append(rule) or outcomes(rule, *rest))
    matcher.teach(matcher.follow([BIRTH_DATES_DIFFER]).questions(2).assign(label=0)).matches()
    matcher.follow([BIRTH_DATES_DIFFER, SAME_STREET]).matches()
    assert applied == [BIRTH_DATES_DIFFER, SAME_STREET]


def test_the_label_model_judges_aligned_frames_as_it_does_the_candidates():
    left, right, _ = products(80, 0)
    matcher = Matcher(left, right, id_column="id")
    rules = [Rule.when({(field.left[0], field.right[0]): "unlike"}, match=False) for field in matcher.fields]
    scores, pairs = matcher.follow(rules).scores, matcher.prepared.pairs
    model = rulebook_of(matcher).label_model(scores.unadvised)
    judged = model.judge(scores.unadvised.prior, left.iloc[pairs[:, 0]], right.iloc[pairs[:, 1] - len(left)])
    assert judged.tolist() == scores.lesson.prior.tolist() != scores.unadvised.prior.tolist()
