"""Check the result, least certain first. Every correction becomes a label."""

from functools import partial

import streamlit as st

from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui import session
from sudowoodo.ui.bench import recent, workbench
from sudowoodo.ui.review import clusters, pairs, threshold
from sudowoodo.ui.review.desk import Desk
from sudowoodo.ui.tabs import lazy_tabs

st.title("Review", anchor=False)
project = session.project(MatchingProject)
bench = workbench(project)
VIEWS = {
    **({"Matches": pairs.matches} if project.linking else {"Duplicates": clusters.duplicates}),
    "Why did these two not match?": pairs.any_two,
    "Stricter or looser": threshold.strictness,
}


@st.fragment
def views() -> None:
    desk = Desk(project, bench, recent(bench))
    lazy_tabs({title: partial(draw, desk) for title, draw in VIEWS.items()}, "review-tab")


views()
session.link("audit", "Next: Can I stop?")
