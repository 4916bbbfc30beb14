"""What one browser tab is working on, and the links between pages. The address names the project, for reloads."""

import getpass
import uuid
from pathlib import Path
from typing import NoReturn

import streamlit as st

from sudowoodo.bundled import ROOT
from sudowoodo.project.pair_project import PairProject
from sudowoodo.project.store import Project
from sudowoodo.project.workspace import Workspace
from sudowoodo.ui.access import serves_a_team

# The keys of the session state that are also in the address.
PROJECT, AUTHOR = "project", "as"


def restore() -> Path | None:
    """Take up what the address names, and return the open project's folder."""
    workspace = Workspace.from_environment()
    if AUTHOR in st.query_params:
        st.session_state.setdefault(AUTHOR, st.query_params[AUTHOR])
    if PROJECT in st.query_params:
        _turn_to(st.query_params[PROJECT])
    elif PROJECT not in st.session_state and workspace.outside:
        _turn_to(workspace.key(workspace.outside))
    if st.query_params.to_dict() != _address():
        st.query_params.from_dict(_address())
    return workspace.folders().get(st.session_state.get(PROJECT, ""))


def project[AnyProject: Project](kind: type[AnyProject]) -> AnyProject:
    """The open project. Navigation runs a task's pages only when one of that task is open."""
    opened = st.session_state["opened"]
    assert isinstance(opened, kind)
    return opened


def pair_project() -> PairProject:
    """The open project, for the pages that every task on pairs shares."""
    return st.session_state["opened"]


def open_project(folder: Path, page: str) -> NoReturn:
    _turn_to(Workspace.from_environment().key(folder))
    go(page)


def author() -> str:
    """The name under which this person's answers are kept."""
    return str(st.user["email"]) if serves_a_team() else st.session_state.get(AUTHOR) or getpass.getuser()


def tab() -> str:
    """Tells this browser tab from the others."""
    return st.session_state.setdefault("tab", uuid.uuid4().hex)


def page_file(page: str) -> Path:
    return ROOT / "pages" / f"{page}.py"


def link(page: str, label: str, icon: str = ":material/arrow_forward:") -> None:
    st.page_link(page_file(page), label=label, icon=icon, query_params=_address())


def go(page: str) -> NoReturn:
    st.switch_page(page_file(page), query_params=_address())


def next_step(page: str, label: str) -> None:
    """The button that ends a page."""
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right", key=f"next-{page}"):
        go(page)


def too_early(missing: str, page: str, label: str) -> NoReturn:
    """End a page that has nothing to show yet: say what is missing, and link to it."""
    st.info(missing, icon=":material/info:")
    link(page, label)
    st.stop()


def _turn_to(key: str) -> None:
    """What was chosen or typed for one project must not carry over to the next."""
    if st.session_state.get(PROJECT) != key:
        for name in set(st.session_state) - {AUTHOR}:
            del st.session_state[name]
        st.session_state[PROJECT] = key


def _address() -> dict[str, str]:
    return {key: st.session_state[key] for key in (PROJECT, AUTHOR) if st.session_state.get(key)}
