"""How sure the model must be of a match, and how many partners a record may have."""

from functools import partial

import numpy as np
import streamlit as st

from sudowoodo.matching.matcher import Matcher
from sudowoodo.pairing.exploring import histogram, with_summaries
from sudowoodo.pairing.tuning import matches_at
from sudowoodo.ui import charts, lists
from sudowoodo.ui.bench import side_names
from sudowoodo.ui.review.desk import Desk
from sudowoodo.ui.text import counted

CHANGES_SHOWN = 50


def strictness(desk: Desk) -> None:
    scores, in_use = desk.matcher.scores, desk.matcher.threshold
    st.write("Stricter gives fewer wrong matches, and misses more true ones. Your own labels always stand.")
    percent = st.slider("A match must be at least this likely", 5, 95, round(100 * in_use), 5, "%d%%")
    threshold, before = percent / 100, desk.result.match
    match = before if threshold == in_use else desk.result.keep(matches_at, threshold)
    with st.container(horizontal=True, vertical_alignment="center"):
        apply = partial(desk.project.update, threshold=threshold)
        st.button("Apply", type="primary", disabled=threshold == in_use, on_click=apply)
        change = f": {(match & ~before).sum():,} gained and {(before & ~match).sum():,} lost"
        st.write(f"**{counted(match.sum(), 'matching pair')}**{'' if threshold == in_use else change}")
    counts = histogram(scores.probability, {"No match": ~match, "Match": match})
    charts.histogram(counts, [charts.GREY, charts.GREEN], "How likely the pair is the same", {"needed": threshold})
    if len(places := np.flatnonzero(match != before)[:CHANGES_SHOWN]):
        changed = desk.matcher.ids.name(scores.pairs[places]).assign(
            change=np.where(match[places], "gained", "lost"), probability=scores.probability[places]
        )
        shown = with_summaries(desk.matcher, changed)[["change", "probability", "left", "right"]]
        st.dataframe(shown, hide_index=True, column_config=lists.pair_columns(desk.bench), height=215)
    if desk.project.linking:
        _relation(desk)


def _relation(desk: Desk) -> None:
    left, right = side_names(desk.project).values()
    wording: dict[str | None, str] = {
        "one-to-one": "Every record has at most one match",
        "one-to-many": f"A record of {left} may have several matches",
        "many-to-one": f"A record of {right} may have several matches",
        "many-to-many": "Any record may have several matches",
    }
    inferred = desk.result.keep(_inferred_relation)
    choices = {None: f"As the data suggests. {wording[inferred]}", **wording}
    st.selectbox(
        "How many matches may a record have?",
        choices,
        list(choices).index(desk.matcher.relation),
        choices.__getitem__,
        key="relation",
        on_change=lambda: desk.project.update(relation=st.session_state["relation"]),
    )


def _inferred_relation(matcher: Matcher) -> str:
    return matcher.inferred_relation
