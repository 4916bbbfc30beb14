"""The choice of processor for language models."""

from dataclasses import replace

import streamlit as st

from sudowoodo.encoding.recipe import AUTO_DEVICE, DEVICES
from sudowoodo.project.pair_project import PairProject

_TITLES = dict(zip(DEVICES, ("Automatic", "The processor (CPU)", "An NVIDIA GPU", "An Apple GPU"), strict=True))


def show_device_choice(project: PairProject) -> None:
    """The choice is stored at once, and makes no prepared state stale."""

    def store_device() -> None:
        project.recipe = replace(project.recipe, device=st.session_state.device)

    stored = project.recipe.device
    st.session_state.device = stored if stored in DEVICES else AUTO_DEVICE
    st.selectbox(
        "Run on",
        DEVICES,
        format_func=_TITLES.__getitem__,
        key="device",
        on_change=store_device,
        help="Automatic runs a language model on a GPU if this computer has one that works.",
        width=260,
    )
