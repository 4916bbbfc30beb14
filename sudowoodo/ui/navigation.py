"""The sidebar, with the open project's steps and how far each has got, and the page that was asked for."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from sudowoodo.project.store import Project
from sudowoodo.ui import notices, session
from sudowoodo.ui.access import serves_a_team
from sudowoodo.ui.spec import Step
from sudowoodo.ui.tasks import TASKS, opened, spec_of
from sudowoodo.ui.text import plain, shortened

HOME = "projects"
STYLE = Path(__file__).with_name("style.css")
BADGES = {
    "done": " :green[:material/check:]",
    "running": " :blue-badge[running]",
    "out of date": " :orange-badge[out of date]",
    None: "",
}
LONGEST_NAME = 60


def requested_page() -> StreamlitPage:
    """Every task's pages have an address at all times, so that a link to one can say what it lacks."""
    titles = {step.page: step.title for spec in TASKS for step in spec.steps}
    pages = [st.Page(session.page_file(page), title=title) for page, title in titles.items()]
    return st.navigation([st.Page(session.page_file(HOME), title="Projects", default=True), *pages], position="hidden")


def show(page: StreamlitPage) -> None:
    st.html(STYLE)
    project = None
    if folder := session.restore():
        with notices.errors():
            project = opened(folder)
    st.session_state["opened"] = project
    with st.sidebar:
        _sidebar(project)
    if page.url_path and not project:
        session.too_early("No project is open. Start one, or try a sample.", HOME, "Go to Projects")
    if page.url_path and project and page.url_path not in [step.page for step in spec_of(project).steps]:
        step = spec_of(project).resume_at(project)
        session.too_early("This page belongs to another kind of project.", step.page, f"Go to {step.title}")
    page.run()


def _sidebar(project: Project | None) -> None:
    session.link(HOME, "**Sudowoodo** projects", ":material/home:")
    if not project:
        return
    st.subheader(plain(shortened(project.name, LONGEST_NAME)), anchor=False)
    steps = spec_of(project).steps
    with st.container(gap="xsmall"):
        for number, step in enumerate((step for step in steps if not step.optional), 1):
            _step_link(step, f"{number}\\. {step.title}", project)
    if optional := [step for step in steps if step.optional]:
        st.caption("Advanced")
        with st.container(gap="xsmall"):
            for step in optional:
                _step_link(step, step.title, project)
    _person()


def _step_link(step: Step, label: str, project: Project) -> None:
    session.link(step.page, label + BADGES[step.state(project)], step.icon)


def _person() -> None:
    if serves_a_team():
        st.caption(f"Signed in as {plain(session.author())}")
        st.button("Sign out", on_click=st.logout, type="tertiary")
        return
    st.text_input(
        "Your name",
        session.author(),
        key="name",
        max_chars=LONGEST_NAME,
        help="Kept with each of your answers, so that several people can share the work.",
        on_change=_rename_author,
    )


def _rename_author() -> None:
    st.session_state[session.AUTHOR] = st.query_params[session.AUTHOR] = st.session_state["name"].strip()
