"""The list of matches between two tables, and the verdict on any two records."""

import numpy as np
import streamlit as st

from sudowoodo.matching import review
from sudowoodo.pairing.exploring import with_summaries
from sudowoodo.project.answers import MATCH, NO_MATCH, Pair
from sudowoodo.ui import lists
from sudowoodo.ui.bench import side_names
from sudowoodo.ui.pair_view import undo_button
from sudowoodo.ui.review.desk import Desk
from sudowoodo.ui.text import counted

TIE = "Another record fits just as well, so this choice is arbitrary."


def matches(desk: Desk) -> None:
    found = desk.result.keep(review.least_certain_first)
    if found.empty:
        st.info("No matches were found. If you know of one, look it up in the next tab and say so.")
        undo_button(desk.answering.undo)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        totals = st.container(width="content")
        searched, changed = desk.chosen_items("match-search")
        items, shown = found[["first", "second"]].to_numpy(), ~review.among(desk.matcher, found, desk.pending)
        shown &= True if searched is None else searched[items].any(axis=1)
        shown &= True if changed is None else changed[items].all(axis=1)
        totals.markdown(f"**{counted(shown.sum(), 'match', 'matches')}**, least certain first", width="content")
        page = found.iloc[lists.page_of(np.flatnonzero(shown), "match-page")]
    if page.empty:
        desk.say_none("match", searched, changed)
        return
    rows = with_summaries(desk.matcher, page)
    row = lists.select_row(rows, ["probability", "left", "right"], lists.pair_columns(desk.bench), "matches")
    pair = (row.left_id, row.right_id)
    _decide(desk, pair, TIE if row.tie else "")
    desk.explain(pair)


def any_two(desk: Desk) -> None:
    ids = []
    for (side, name), place in zip(side_names(desk.project).items(), st.columns(2), strict=True):
        with place:
            label = f"Find a record in {name}" if name else {"left": "Find a record", "right": "Find another"}[side]
            ids.append(lists.pick_item(desk.bench, side, label, f"any-{side}"))
    left, right = ids
    if left is None or right is None:
        return
    if left == right and not desk.project.linking:
        st.info("Search for the two records that you expected to be together.")
        return
    match, reason = review.verdict(desk.matcher, desk.result.match, left, right)
    (st.success if match else st.warning)(f"**These two {'match' if match else 'do not match'}.** {reason}")
    _decide(desk, (left, right))
    desk.explain((left, right))


def _decide(desk: Desk, pair: Pair, note: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        desk.answer_button("Match", MATCH, lambda: [pair], pair)
        desk.answer_button("No match", NO_MATCH, lambda: [pair], pair)
        st.caption(note or "Your answer is final for this pair, and Sudowoodo learns from it.")
        undo_button(desk.answering.undo)
