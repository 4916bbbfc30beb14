"""What the repair pages share: the repairer, decisions with their undoing, and cells shown in their rows."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from sudowoodo.progress import Progress, Step
from sudowoodo.project import jobs
from sudowoodo.project.files import digest
from sudowoodo.project.ledger import Ledger
from sudowoodo.project.repair_bench import RepairBench
from sudowoodo.project.repairing import RepairProject
from sudowoodo.repairing.repairer import Repairer
from sudowoodo.ui import session
from sudowoodo.ui.bench import PROJECTS_IN_MEMORY
from sudowoodo.ui.jobs import ENDINGS, watch
from sudowoodo.ui.lists import ROW_HEIGHT, selected_place
from sudowoodo.ui.repairing import JOB
from sudowoodo.ui.text import counted, shortened

UNDO = "repair-undo"
LIST_HEIGHT = 215
CELL_LENGTH = 300
MOST_LINES = 1000
SECONDS_BETWEEN_LOOKS = 1


def bench(project: RepairProject) -> RepairBench:
    """Ends the page while there is no table, or while the table is being studied."""
    if not project.tables():
        session.too_early("This project has no table yet.", "repair_table", "Go to Table")
    if not project.prepared:
        job = jobs.status(project, JOB)
        if not job or job.state == jobs.DONE:
            jobs.start(project, JOB)
        st.write("Sudowoodo is studying your table.")
        if watch(project, JOB):
            st.stop()
        if job and job.state in ENDINGS:
            st.button("Start again", type="primary", on_click=jobs.start, args=(project, JOB))
            st.stop()
        st.rerun()
    return _shared((str(project.folder), project.get("created"), project.edition), project)


def waited_for(get: Callable[[Progress], Repairer]) -> Repairer:
    """The bench's `current` or `latest`, with a bar if that takes a while."""
    place = st.empty()

    def show(step: Step) -> None:
        place.progress(step.done / step.total, f"{step.stage}.")

    repairer = get(show)
    place.empty()
    return repairer


def note_learning(shared: RepairBench) -> None:
    """Says so while the proposals are behind the decisions, and draws the page again when they have caught up."""

    @st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
    def note() -> None:
        if not shared.behind:
            st.rerun()
        st.caption(":material/hourglass_top: Learning from your last decisions. You can go on.")

    if shared.behind:
        note()


def decide(ledger: Ledger, cells: pd.DataFrame, action: str) -> None:
    numbers = ledger.decide(cells, action, session.author())
    offer_undo(numbers, f"{counted(len(numbers), 'cell')} {action}")


def offer_undo(numbers: list[int], what: str) -> None:
    st.session_state.setdefault(UNDO, []).append((numbers, what))


def undo_button(project: RepairProject) -> None:
    """Takes back what this tab did last."""

    def undo() -> None:
        if done:
            project.decisions.withdraw(done.pop()[0])

    if done := st.session_state.get(UNDO):
        st.button(f"Undo: {done[-1][1]}", f"undo-{len(done)}", on_click=undo, icon=":material/undo:", type="tertiary")


def select(rows: pd.DataFrame, config: dict[str, Any], key: str, identity: list[str]) -> pd.DataFrame:
    """Show the columns in `config` and return the selected line: the first, whenever the list has changed."""
    count, rows = len(rows), rows.head(MOST_LINES)
    height = min(LIST_HEIGHT, ROW_HEIGHT * len(rows) + 37)
    place = selected_place(rows[list(config)], config, f"{key}-{name_of(rows[identity])}", height=height)
    if count > MOST_LINES:
        st.caption(f"The first {MOST_LINES:,} of {count:,} are listed.")
    return rows.iloc[[place]]


def name_of(rows: pd.DataFrame) -> str:
    """Part of a widget's key, so that a press counts only for what was on screen."""
    return digest(pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes())


def row_in_context(table: pd.DataFrame, row: int, column: str, new: str | None = None) -> None:
    """The whole row, with the cell in question marked and what it would become."""

    def text(value: str) -> str:
        return escape(shortened(value, CELL_LENGTH)) or "<i>blank</i>"

    cells = []
    for name, value in table.iloc[row - 1].items():
        shown = text(value)
        if name == column:
            shown = f"<mark>{shown}</mark>" if new is None else f"<del>{shown}</del> <ins>{text(new)}</ins>"
        cells.append(f"<div><dt>{escape(str(name))}</dt><dd dir='auto'>{shown}</dd></div>")
    st.html(f"<dl class='row' data-row='{row}'><div><dt>Row</dt><dd>{row:,}</dd></div>{''.join(cells)}</dl>")


@st.cache_resource(max_entries=PROJECTS_IN_MEMORY, show_spinner="Opening the table")
def _shared(key: tuple, _project: RepairProject) -> RepairBench:
    return RepairBench(_project)
