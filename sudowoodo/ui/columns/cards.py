"""Every type as a card, with a search and the slider from coarse types to fine ones."""

from html import escape
from typing import Any

import streamlit as st

from sudowoodo.columns.settings import AVERAGE, COMPONENTS, MOST_DETAIL
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.project.files import digest
from sudowoodo.ui.columns.desk import Desk
from sudowoodo.ui.pair_view import undo_button
from sudowoodo.ui.text import counted, plain, shortened

CARDS_ACROSS, CARDS_ON_A_PAGE = 3, 6
NAME_LENGTH = 28
LINES = {"values": 3, "headers": 1, "tables": 1}
LINKAGES = {AVERAGE: "Cut weak bridges between types", COMPONENTS: "Join every accepted pair (connected components)"}
_CLAMPED = "display: -webkit-box; -webkit-box-orient: vertical; overflow: hidden; overflow-wrap: anywhere"


def overview(desk: Desk) -> None:
    types = desk.catalogue.types
    totals = f"**{counted(len(types), 'type')}** in {counted(types['columns'].sum(), 'column')}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        query = st.text_input(
            f"{totals}, {types.named.sum():,} named",
            key="type-search",
            type="search",
            placeholder="Search by value, name, header or table",
            live=True,
            persist_state="page",
        )
        _granularity(desk.project)
        undo_button(desk.undo)
    found = desk.catalogue.search(query)
    if found.empty:
        st.caption("No column holds all of these words. Only a sample of each column's values is searched.")
    grid = st.container()
    # The search and the page outlast a visit to one type.
    pages = -(-len(found) // CARDS_ON_A_PAGE)
    turned = st.pagination(pages, key=f"type-page-{digest([query, pages])}", persist_state="page") if pages > 1 else 1
    page = found[(turned - 1) * CARDS_ON_A_PAGE :][:CARDS_ON_A_PAGE]
    for start in range(0, len(page), CARDS_ACROSS):
        for place, (name, row) in zip(grid.columns(CARDS_ACROSS), page[start:].iterrows(), strict=False):
            with place.container(border=True, height="stretch", gap="xsmall"):
                _card(desk, name, row)


def status(row: Any) -> str:
    """A type's size, and where its name comes from, as Markdown."""
    badge = ":green-badge[Named]" if row.named else ":gray-badge[Suggested name]"
    recognised = f" :blue-badge[{row.recognised:,} recognised]" if row.recognised else ""
    return f"{counted(row['columns'], 'column')} {badge}{recognised}"


def _card(desk: Desk, name: str, row: Any) -> None:
    st.button(
        f"**{plain(shortened(name, NAME_LENGTH))}**",
        f"open-{digest(name)}",
        on_click=desk.open,
        args=(name,),
        icon=":material/chevron_right:",
        icon_position="right",
        width="stretch",
    )
    st.markdown(status(row))
    parts = (
        f'<div dir="auto" style="{_CLAMPED}; -webkit-line-clamp: {lines}; font-size: 0.9rem">'
        f'<span style="opacity: 0.6">{part.title()}</span> {escape(row[part])}</div>'
        for part, lines in LINES.items()
    )
    st.html("".join(parts))


def _granularity(project: ColumnsProject) -> None:
    def keep(setting: str, key: str) -> None:
        project.update(**{setting: st.session_state[key]})

    # The stored value is part of each key, so that a change made in another tab shows here.
    detail, linkage = project.get("detail", 0), project.get("linkage", AVERAGE)
    st.slider(
        "Coarse types (city) to fine ones (German city)",
        -MOST_DETAIL,
        MOST_DETAIL,
        round(detail),
        key=f"detail-{detail}",
        on_change=keep,
        args=("detail", f"detail-{detail}"),
        help="Types that you have named stay as they are.",
    )
    with st.popover("Advanced"):
        st.radio(
            "How pairs become types",
            LINKAGES,
            list(LINKAGES).index(linkage),
            LINKAGES.__getitem__,
            key=f"linkage-{linkage}",
            on_change=keep,
            args=("linkage", f"linkage-{linkage}"),
        )
