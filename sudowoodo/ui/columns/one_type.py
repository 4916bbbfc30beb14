"""One type: its columns, its graph and its place on the map; rename, merge, split or move."""

import pandas as pd
import streamlit as st

from sudowoodo.columns import edits
from sudowoodo.pairing import maps
from sudowoodo.project import jobs
from sudowoodo.project.files import digest
from sudowoodo.ui import charts, lists, notices
from sudowoodo.ui.columns.cards import status
from sudowoodo.ui.columns.desk import Desk
from sudowoodo.ui.graph import cluster_graph
from sudowoodo.ui.jobs import watch
from sudowoodo.ui.pair_view import undo_button
from sudowoodo.ui.text import counted, plain

LIST_ROWS, LIST_HEIGHT = 6, 250
MOST_CHOICES = 500
TITLES: dict = {"table": "Table", "column": "Header", "values": st.column_config.TextColumn("Values", width=520)}


def one_type(desk: Desk, name: str) -> None:
    row, members = desk.catalogue.types.loc[name], desk.catalogue.members(name)
    key = digest([name, members.index.tolist()])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("All types", on_click=desk.open, args=(None,), icon=":material/arrow_back:")
        st.markdown(f"**{plain(name)}** · {status(row)}", width="stretch")
        undo_button(desk.undo)
    actions, problems = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    chosen = []
    listed, graph, place = st.tabs(["Columns", "Graph", "Map"], key="type-tab", on_change="rerun")
    if listed.open:
        with listed:
            chosen = _ticked(members, key)
            _like(desk, (chosen or members.index)[0])
    if graph.open:
        with graph:
            links, weakest = desk.catalogue.graph(name)
            cluster_graph(links, members["values"], weakest, 0.5)
            st.caption(f"{len(links):,} of {counted(len(members), 'column')}, each joined to those most like it.")
    if place.open:
        with place:
            _map(desk, name)
    with problems, notices.errors(), actions:
        _actions(desk, name, chosen, key)


def _ticked(members: pd.DataFrame, key: str) -> list[str]:
    ticked = st.dataframe(
        members[[*TITLES, "origin"] if members.origin.nunique() > 1 else [*TITLES]],
        hide_index=True,
        column_config={**TITLES, "origin": "Name"},
        key=f"members-{key}",
        on_select="rerun",
        height="auto" if len(members) <= LIST_ROWS else LIST_HEIGHT,
    ).selection.rows
    return members.index[ticked].tolist()


def _actions(desk: Desk, name: str, chosen: list[str], key: str) -> None:
    catalogue, others = desk.catalogue, desk.catalogue.nearest_types(name)[:MOST_CHOICES]
    with st.form(f"rename-{key}", border=False, width=340), st.container(horizontal=True, vertical_alignment="bottom"):
        new_name = st.text_input("Name", name, key=f"name-{key}", label_visibility="collapsed")
        renaming = st.form_submit_button("Save name", type="primary")

    def described(other: str) -> str:
        return f"{other}: {catalogue.types['values'][other]}" if other in catalogue.types.index else other

    with st.popover("Merge", icon=":material/merge:", disabled=not others, key=f"merging-{key}"):
        into = st.selectbox("Merge this type into", others, format_func=described, key=f"into-{key}", width=420)
        merging = st.button("Merge them", type="primary")
    splitting = st.button("Split in two", icon=":material/call_split:", disabled=len(catalogue.members(name)) < 2)
    label = f"Move {counted(len(chosen), 'column')}" if chosen else "Tick columns to move"
    with st.popover(label, icon=":material/move_item:", disabled=not chosen, key=f"moving-{key}"):
        target = st.selectbox(
            "Choose a type, or write a new name",
            others,
            None,
            described,
            f"to-{key}",
            accept_new_options=True,
            width=420,
        )
        moving = st.button("Move them", type="primary", disabled=not target)
    forgetting = catalogue.types.named[name] and st.button(
        "Forget name", help="Leaves these columns to Sudowoodo again."
    )

    if renaming:
        desk.edit(edits.rename(catalogue.columns, name, new_name))
    if merging and into:
        desk.edit(edits.merge(catalogue.columns, name, into))
    if splitting:
        names = edits.split(catalogue.finder, catalogue.columns, name)
        desk.hold_open(next(id for id in names if names[id] != name))
        st.toast(f"This part was split off. The rest is still {plain(name)}.")
        desk.edit(names)
    if moving and target:
        staying = catalogue.members(name).index.difference(chosen, sort=False)
        desk.hold_open((staying if len(staying) else chosen)[0])
        desk.edit(edits.move(catalogue.columns, chosen, target))
    if forgetting:
        desk.edit(dict.fromkeys(catalogue.members(name).index))


def _like(desk: Desk, id: str) -> None:
    st.markdown(f"**Columns like this one:** {plain(id)}", help="Tick another column to see what is like it.")
    config = {**TITLES, "values": "Values", "name": "Type", "similarity": lists.percent("Similarity")}
    shown = desk.catalogue.like(id)[["similarity", "name", *TITLES]]
    st.dataframe(shown, hide_index=True, column_config=config, height=LIST_HEIGHT)


def _map(desk: Desk, name: str) -> None:
    project, detailed = desk.project, desk.project.map_path.exists()
    layout = pd.read_parquet(project.map_path).query("trained") if detailed else desk.bench.keep(maps.pca_layout)
    columns = desk.catalogue.columns.iloc[layout.item]
    points = layout.assign(name=columns.name.array, text=(columns.name + ": " + columns["values"]).array).set_index(
        "item"
    )
    inside = points.name == name
    groups = {"Other types": (~inside, charts.GREY), "This type": (inside, charts.ORANGE)}
    if lassoed := charts.item_map(points, groups, f"type-map-{detailed}"):
        st.dataframe(desk.catalogue.columns.iloc[lassoed][["name", *TITLES]], hide_index=True, column_config=TITLES)
    if not detailed and not watch(project, "draw_map"):
        st.button("Draw the detailed map", on_click=jobs.start, args=(project, "draw_map"))
        st.caption("This is a quick sketch (PCA). The detailed map (UMAP) takes about a minute.")
