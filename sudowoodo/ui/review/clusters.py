"""The clusters of duplicates in one table: see one as a graph, confirm it, eject a member or merge it with another."""

import pandas as pd
import streamlit as st

from sudowoodo.matching import review
from sudowoodo.pairing.exploring import summaries, with_summaries
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.answers import MATCH, NO_MATCH, Pair
from sudowoodo.project.files import digest
from sudowoodo.ui import graph, lists
from sudowoodo.ui.pair_view import undo_button
from sudowoodo.ui.review.desk import Desk
from sudowoodo.ui.text import counted

LARGEST_GRAPH = 200


def duplicates(desk: Desk) -> None:
    clusters = desk.result.keep(review.Clusters)
    found = clusters.summary
    if found.empty:
        st.info("No duplicates were found. If you know of some, look them up in the next tab and say so.")
        undo_button(desk.answering.undo)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        totals = st.container(width="content")
        searched, changed = desk.chosen_items("cluster-search")
        for items in (searched, changed):
            found = found if items is None else found[clusters.holding(items)[found.index]]
        sizes = f"**{counted(len(found), 'cluster')}** of {counted(found['size'].sum(), 'record')}"
        totals.markdown(f"{sizes}, least certain first", width="content")
        corrected = clusters.of[desk.pending[PAIR].to_numpy().ravel()]
        page = lists.page_of(found[~found.index.isin(corrected)], "cluster-page")
    if page.empty:
        desk.say_none("cluster", searched, changed)
        return
    titles = {"cluster": "Cluster", "probability": lists.percent("Weakest link"), "size": "Records"}
    rows, config = with_summaries(desk.matcher, page.reset_index()), {**lists.pair_columns(desk.bench), **titles}
    _cluster(desk, clusters, lists.select_row(rows, [*titles, "left", "right"], config, "clusters"))


def _cluster(desk: Desk, clusters: review.Clusters, row: pd.Series) -> None:
    members, weakest = clusters.members(row.cluster), (row.left_id, row.right_id)
    key, actions = digest(members), st.container(horizontal=True)
    ticked = _members(desk, clusters, members, weakest) if len(members) > 2 else None
    with actions:
        if len(members) == 2:
            desk.answer_button("Match", MATCH, lambda: [weakest], members)
            desk.answer_button("No match", NO_MATCH, lambda: [weakest], members)
        else:
            desk.answer_button("All the same", MATCH, lambda: clusters.merger(*weakest), members)
            st.button(
                "Eject the ticked record" if ticked else "Tick a record to eject it",
                f"eject-{key}",
                on_click=desk.answering.correct,
                args=(clusters.ejection(ticked) if ticked else [], NO_MATCH),
                icon=":material/eject:",
                disabled=not ticked,
            )
        _merging(desk, clusters, members, key)
        st.space("stretch")
        undo_button(desk.answering.undo)
    desk.explain(weakest)


def _members(desk: Desk, clusters: review.Clusters, members: list[str], weakest: Pair) -> str | None:
    """The records beside their graph. Returns the one that is ticked."""
    matcher, (table, picture) = desk.matcher, st.columns([2, 1])
    ticked = table.dataframe(
        matcher.describe(members),
        key=f"members-{digest(members)}",
        on_select="rerun",
        selection_mode="single-row",
        height=graph.HEIGHT if len(members) > lists.PAGE_ROWS else "auto",
    ).selection.rows
    with picture:
        if len(members) <= LARGEST_GRAPH:
            links = clusters.graph(clusters.of[members[0]])
            graph.cluster_graph(links, summaries(matcher, members), weakest, matcher.threshold)
    st.write("**The weakest link**")
    return members[ticked[0]] if ticked else None


def _merging(desk: Desk, clusters: review.Clusters, members: list[str], key: str) -> None:
    popover = st.popover("Merge with another", icon=":material/merge:", key=f"merging-{key}", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=560):
        other = lists.pick_item(desk.bench, "left", "Find any record of the other cluster", "merge-with")
        if other is None or other in members:
            st.caption("Choose a record that is not in this cluster.")
            return
        others = clusters.members(clusters.of[other])
        pairs = clusters.merger(members[0], other)
        label = f"Merge with its {counted(len(others), 'record')}"
        st.button(label, type="primary", on_click=desk.answering.correct, args=(pairs, MATCH))
        st.dataframe(desk.matcher.describe(others))
