"""Finding an item by its text, and long lists shown a page at a time."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from sudowoodo.pairing.exploring import search_rows, searchable, summaries
from sudowoodo.project.files import digest
from sudowoodo.project.workbench import Workbench
from sudowoodo.ui.bench import side_names
from sudowoodo.ui.text import counted, plain, shortened

ROW_HEIGHT = 30
PAGE_ROWS = 6
MOST_CHOICES = 30
CHOICE_LENGTH = 140


def percent(title: str) -> Any:
    return st.column_config.ProgressColumn(title, format="percent", min_value=0, max_value=1, step=0.01, width=110)


def pair_columns(bench: Workbench) -> dict[str, Any]:
    """The column settings for a list made by `with_summaries`."""
    names = side_names(bench.project)
    titles = {"left": names["left"] or "One", "right": names["right"] or "The other"}
    texts = {side: st.column_config.TextColumn(title, width=300) for side, title in titles.items()}
    return {**texts, "probability": percent("Likely the same"), "similarity": percent("Similarity")}


def found_rows(bench: Workbench, query: str, side: str) -> np.ndarray:
    return search_rows(bench.keep(searchable, side if bench.project.linking else "left"), query)


def found_items(bench: Workbench, query: str) -> np.ndarray:
    """True for each item, of either table, that holds the query."""
    ids = bench.latest().task.ids
    found = np.zeros(len(ids), bool)
    for side in ("left", "right") if bench.project.linking else ("left",):
        found[ids.first_item(side) + found_rows(bench, query, side)] = True
    return found


def mentioning(bench: Workbench, pairs: pd.DataFrame, query: str) -> pd.DataFrame:
    """The pairs of which either item holds the query."""
    if not query.strip():
        return pairs
    return pairs[found_items(bench, query)[bench.latest().task.ids.read_pairs(pairs)].any(axis=1)]


def search_box(key: str, label: str = "Search") -> str:
    hint = "Search: any words, or an id"
    return st.text_input(label, key=key, type="search", placeholder=hint, live=True, label_visibility="collapsed")


def pick_item(bench: Workbench, side: str, label: str, key: str) -> str | None:
    """A search box and a choice among what it finds. None while it finds nothing."""
    query = st.text_input(plain(label), key=key, type="search", placeholder="Any words, or an id", live=True)
    task = bench.latest().task
    ids = task.ids.of_side(side)
    rows = found_rows(bench, query, side) if query.strip() else np.arange(len(ids))
    if not len(rows):
        st.caption("Nothing holds all of these words.")
        return None
    texts = summaries(task, ids[rows[:MOST_CHOICES]], side)
    return st.selectbox(
        counted(len(rows), "result"),
        texts.index,
        format_func=lambda id: shortened(f"{id}: {texts[id]}", CHOICE_LENGTH),
        key=f"{key}-{digest([query, side])}",
        label_visibility="collapsed",
    )


def page_of[Rows: (pd.DataFrame, np.ndarray)](rows: Rows, key: str) -> Rows:
    """The rows of the page that the user has turned to."""
    pages = -(-len(rows) // PAGE_ROWS)
    page = st.pagination(pages, key=key, max_visible_pages=5) if pages > 1 else 1
    return rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]


def select_row(rows: pd.DataFrame, columns: list[str], config: dict[str, Any], key: str) -> pd.Series:
    """Show some rows and return the one that is selected: the first, whenever the rows have changed."""
    version = digest(rows[["left_id", "right_id"]].to_numpy().tolist())
    if st.session_state.get(f"{key}-rows") != version:  # A new key would do too, but the grid is slow to make anew.
        st.session_state.update({f"{key}-rows": version, key: {"selection": {"rows": [0]}}})
    return rows.iloc[selected_place(rows[columns], config, key)]


def selected_place(rows: pd.DataFrame, config: dict[str, Any], key: str, **layout: Any) -> int:
    """Show rows of which one is always selected, and return its place."""
    chosen = st.dataframe(
        rows,
        hide_index=True,
        column_config=config,
        key=key,
        on_select="rerun",
        selection_mode="single-row-required",
        row_height=ROW_HEIGHT,
        **layout,
    )
    return (chosen.selection.rows or [0])[0]
