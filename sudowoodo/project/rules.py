"""The rules that a matching project keeps. They name columns and no rows, so they outlast a change of tables."""

from sudowoodo.errors import InputError
from sudowoodo.matching.rules.rule import Condition, Rule
from sudowoodo.project.store import Project
lazy from sudowoodo.matching.matcher import Matcher
lazy from sudowoodo.matching.rules.rulebook import tables_of

SETTING = "rules"
MOST_RULES = 30


def stored(project: Project) -> list[Rule]:
    """The newest first."""
    return [
        Rule(tuple(Condition(*condition) for condition in rule["conditions"]), rule["match"])
        for rule in project.get(SETTING, [])
    ]


def add(project: Project, rule: Rule) -> None:
    with project.transaction():
        rules = stored(project)
        if alike := next((other for other in rules if other.conditions == rule.conditions), None):
            raise InputError(f"there is already a rule for this case: '{alike}'")
        if len(rules) >= MOST_RULES:
            raise InputError(f"a project holds at most {MOST_RULES} rules; remove one first")
        _keep(project, [rule, *rules])


def remove(project: Project, rule: Rule) -> None:
    with project.transaction():
        _keep(project, [other for other in stored(project) if other != rule])


def give(project: Project, matcher: Matcher) -> None:
    """Have the matcher follow the stored rules. One whose column is gone rests until the column is back."""
    matcher.follow([rule for rule in stored(project) if not rule.missing_from(*tables_of(matcher))])


def _keep(project: Project, rules: list[Rule]) -> None:
    project.update(**{SETTING: [vars(rule) for rule in rules] or None})
