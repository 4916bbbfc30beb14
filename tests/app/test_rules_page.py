import pytest

from sudowoodo import InputError
from sudowoodo.matching.rules.report import rule_report
from sudowoodo.matching.rules.rule import Rule
from sudowoodo.project import rules
from sudowoodo.project.matching import MatchingProject
from tests.app.headless import click, open_page, pair_in, text_of

EMAILS_DIFFER = Rule.when({"email": "different"}, match=False)


def state(app, column, test, match):
    app.selectbox[0].select(column).run()
    next(box for box in app.selectbox if box.label == "The value").select(test)
    next(box for box in app.selectbox if box.label == "Then the pair is").select(match).run()
    return click(app, "Add rule")


def test_a_rule_is_stated_checked_and_removed(deduplicated):
    app = state(open_page("rules", deduplicated), "email", "different", False)
    assert rules.stored(deduplicated) == [EMAILS_DIFFER]
    assert app.dataframe[0].value.rule.tolist() == ["email differs: no match"]
    pair = pair_in(app)
    click(app, "No match")
    assert deduplicated.answers.has(*pair) and app.dataframe[0].value.agreement.tolist() == ["1 of 1"]
    assert "already a rule" in text_of(state(app, "email", "different", True))
    assert not click(app, "Remove").dataframe and not rules.stored(deduplicated)


def test_the_other_table_offers_the_column_that_is_compared(linked):
    field = linked.load().fields[0]
    state(open_page("rules", linked), field.left[0], "same", True)
    assert rules.stored(linked) == [Rule.when({(field.left[0], field.right[0]): "same"}, match=True)]


def test_stored_rules_count_without_preparing_again(deduplicated):
    before, revision = deduplicated.load().candidates().probability, deduplicated.revision()
    rules.add(deduplicated, EMAILS_DIFFER)
    reopened = MatchingProject(deduplicated.folder)
    assert reopened.prepared and reopened.revision() != revision
    assert reopened.load().candidates().probability.sum() < before.sum()


def test_a_rule_rests_while_its_column_is_gone(deduplicated):
    rules.add(deduplicated, EMAILS_DIFFER)
    deduplicated.keep_tables(deduplicated.table("left").drop(columns="email"), id_column="id")
    assert rule_report(deduplicated.load()).empty
    assert "no column 'email'" in text_of(open_page("rules", deduplicated))
    assert rules.stored(deduplicated) == [EMAILS_DIFFER]


def test_there_is_a_limit_to_the_rules(deduplicated):
    for number in range(rules.MOST_RULES):
        rules.add(deduplicated, Rule.when({f"column {number}": "same"}, match=True))
    with pytest.raises(InputError, match="at most"):
        rules.add(deduplicated, EMAILS_DIFFER)
