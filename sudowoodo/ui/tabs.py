"""Tabs of which only the open one is worked out."""

from collections.abc import Callable, Mapping

import streamlit as st


def lazy_tabs(views: Mapping[str, Callable[[], object]], key: str) -> None:
    """`views` gives each tab's title and what draws it."""
    for tab, draw in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                draw()
