"""How a page gets at a task on pairs: the one workbench that every browser on the project shares."""

import streamlit as st

from sudowoodo.project.pair_project import PairProject
from sudowoodo.project.workbench import Result, Workbench
from sudowoodo.ui import session
from sudowoodo.ui.tasks import spec_of
lazy from sudowoodo.pairing.task import PairTask

PROJECTS_IN_MEMORY = 3


def require_tables(project: PairProject) -> None:
    if not project.tables():
        first = spec_of(project).steps[0]
        session.too_early("This project has no tables yet.", first.page, f"Go to {first.title}")


def workbench[Task: PairTask](project: PairProject[Task]) -> Workbench[Task]:
    """Ends the page with a link to what is missing, if the project is not prepared."""
    require_tables(project)
    if not project.prepared:
        session.too_early("Sudowoodo has to study these tables first.", "pretrain", "Go to Pre-train")
    # A folder's name can be used again after its project is deleted, so the time of its making is part of the key.
    return _shared((str(project.folder), project.get("created")), project)


def current[Task: PairTask](bench: Workbench[Task]) -> Result[Task]:
    """The result with every answer so far in it."""
    with st.spinner("Bringing the result up to date"):
        return bench.current()


def recent[Task: PairTask](bench: Workbench[Task]) -> Result[Task]:
    """As `current`, but in a large project it does not wait for the latest answers, and says so.

    The page is never drawn again unasked: the pair on screen could change under someone's finger.
    """
    with st.spinner("Working out the result"):
        result = bench.recent()
    with st.container(horizontal=True, vertical_alignment="center"):
        if bench.is_behind(result):
            st.caption("Your latest changes are saved, and are still being worked into this page.", width="content")
            st.button("Refresh", type="tertiary", icon=":material/refresh:", on_click=_catch_up, args=(bench,))
    return result


def _catch_up(bench: Workbench) -> None:
    current(bench)


def side_names(project: PairProject) -> dict[str, str]:
    """What to call the left and the right items' tables: their files' names, where those tell them apart."""
    sources = {side: table.source for side, table in project.tables().items() if side in ("left", "right")}
    if not project.linking:
        return {"left": "", "right": ""}
    distinct = len(set(filter(None, sources.values()))) == 2
    return sources if distinct else {"left": "First table", "right": "Second table"}


def _serves(bench: Workbench) -> bool:
    """One for an earlier edition makes way at once, as it may hold gigabytes."""
    return not bench.failed_to_load and bench.edition == bench.project.edition


@st.cache_resource(max_entries=PROJECTS_IN_MEMORY, show_spinner=False, validate=_serves)
def _shared(key: tuple, _project: PairProject) -> Workbench:
    return Workbench(_project)
