"""The form in which a rule is put together from columns and tests."""

import streamlit as st

from sudowoodo.matching.matcher import Matcher
from sudowoodo.matching.rules.rule import TESTS, Condition, Rule
from sudowoodo.project import rules
from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui import notices
from sudowoodo.ui.bench import side_names
from sudowoodo.ui.text import plain

MOST_CONDITIONS = 4
VERDICTS = {True: "a match", False: "no match"}
# The keys of the session state. Each rule has widgets of its own, so that the form is empty for the next.
FORM, CONDITIONS = "rule-form", "rule-conditions"


def rule_form(project: MatchingProject, matcher: Matcher) -> None:
    form, count = st.session_state.get(FORM, 0), st.session_state.get(CONDITIONS, 1)
    with st.container(border=True):
        given = [_condition(project, matcher, f"rule-{form}-{place}", first=not place) for place in range(count)]
        conditions = tuple(filter(None, given))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            match = st.selectbox(
                "Then the pair is", [True, False], None, VERDICTS.__getitem__, f"rule-{form}", width=200
            )
            adding = st.button("Add rule", type="primary", disabled=not conditions or match is None)
            st.button(
                "Another condition",
                on_click=st.session_state.update,
                args=({CONDITIONS: count + 1},),
                type="tertiary",
                icon=":material/add:",
                disabled=count >= MOST_CONDITIONS,
            )
        if adding:
            with notices.errors():
                rules.add(project, Rule(conditions, bool(match)))
                st.session_state.update({FORM: form + 1, CONDITIONS: 1})
                st.rerun()


def _condition(project: MatchingProject, matcher: Matcher, key: str, *, first: bool) -> Condition | None:
    """None until its columns are chosen."""
    names, opening = side_names(project), "When" if first else "And when"
    with st.container(horizontal=True):
        label = f"{opening}, in {plain(names['left'])}" if matcher.linking else opening
        left = right = st.selectbox(label, list(matcher.left), None, key=f"{key}-left", placeholder="Choose a column")
        if matcher.right is not None:
            columns = list(matcher.right)
            partner = next((field.right[0] for field in matcher.fields if left in field.left), left)
            right = st.selectbox(
                f"Against, in {plain(names['right'])}",
                columns,
                columns.index(partner) if partner in columns else None,
                key=f"{key}-right-{left}",
                placeholder="Choose a column",
            )
        test = st.selectbox("The value", list(TESTS), format_func=TESTS.__getitem__, key=f"{key}-test")
    return None if left is None or right is None else Condition(left, right, test)
