"""Add next month's rows and see what they change, or match other files by this project's model."""

from functools import partial

import pandas as pd
import streamlit as st

from sudowoodo.matching.arrivals import CORRECTED, NEW, Arrival, ReusedIdsError
from sudowoodo.matching.changes import Changes
from sudowoodo.project import reuse
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.uploads import ADD, APPLY, Uploads
from sudowoodo.ui import files, notices, session
from sudowoodo.ui.bench import recent, side_names, workbench
from sudowoodo.ui.jobs import watch
from sudowoodo.ui.tabs import lazy_tabs
from sudowoodo.ui.text import counted, plain

REUSED_IDS = {NEW: "They are other records: give them new ids", CORRECTED: "They replace the rows that have these ids"}

st.title("New rows", anchor=False)
project = Uploads(session.project(MatchingProject).folder)
bench, names = workbench(project), side_names(project)
# Part of the uploaders' keys, so that they are empty again after each job.
jobs_started = st.session_state.setdefault("jobs started", 0)


def upload(purpose: str) -> tuple[list[reuse.NewFile], str]:
    """A file for either table or for both, and a text that differs whenever they do."""
    sides, uploads = project.sides(), {}
    for side, place in zip(sides, st.columns(len(sides)), strict=True):
        with place:
            label = (
                f"Rows like those of **{plain(names[side])}**" if project.linking else "A file with the same columns"
            )
            uploads[side] = files.upload_table(label, key := f"{purpose}-{side}-{jobs_started}")
            if not uploads[side] and st.session_state.get(key):
                return [], ""
    given = {side: file for side, file in uploads.items() if file}
    versions = [(side, file.version) for side, file in given.items()]
    return [reuse.NewFile(file.table, file.name, side) for side, file in given.items()], f"{bench.edition} {versions}"


@st.cache_resource(max_entries=2, scope="session", show_spinner="Comparing with the rows in the project")
def sorted_rows(version: str, reused_ids: str | None, _new: list[reuse.NewFile]) -> list[Arrival] | ReusedIdsError:
    try:
        return reuse.Reuse(project, matcher=bench.latest().task).sort(*_new, reused_ids=reused_ids)
    except ReusedIdsError as error:
        return error


def start(job: str, new: list[reuse.NewFile], **arguments: object) -> None:
    project.start(job, new, **arguments)
    st.session_state["jobs started"] += 1


def add() -> None:
    st.write("Upload only the new rows, or all your rows again. Your answers and the cluster numbers stay as they are.")
    new, version = upload("add")
    if not new:
        return
    arrivals, reused_ids = sorted_rows(version, None, new), None
    if isinstance(arrivals, ReusedIdsError):
        reused_ids = st.radio(plain(f"{arrivals}. What are they?"), REUSED_IDS, None, REUSED_IDS.__getitem__)
        arrivals = sorted_rows(version, reused_ids, new)
    if isinstance(arrivals, ReusedIdsError):
        return
    for file, arrival in zip(new, arrivals, strict=True):
        st.write(f"**{plain(file.name)}**: {arrival.summary}.")
        for note in arrival.notes:
            st.warning(plain(note))
    count = sum(len(arrival.rows) for arrival in arrivals)
    label = f"Add {counted(count, 'row')}" if count else "Nothing to add"
    st.button(label, type="primary", disabled=not count, on_click=partial(start, ADD, new, reused_ids=reused_ids))


def changes_to_take() -> pd.DataFrame:
    matcher = bench.current().task
    with bench.unchanged():
        project.hand_out(matcher)
        return reuse.last_changes(matcher, project).table()


@st.dialog("Take back this addition?")
def confirm_undo() -> None:
    st.write("The tables will be as they were before. Answers about the added rows are set aside, not deleted.")
    if st.button("Take it back", type="primary"):
        with notices.errors():
            with bench.unchanged():
                reuse.undo(project)
            st.rerun()


def last_addition() -> None:
    last, result = project.additions.last(), recent(bench)
    st.subheader(plain(f"What {' and '.join(addition.source for addition in last)} changed"), anchor=False)
    changes: Changes = result.keep(reuse.last_changes, bench.project)
    counts = {"New rows": sum(one.new for one in last), "Corrected rows": sum(one.corrected for one in last)}
    counts |= {
        f"{how.capitalize()} {'links' if project.linking else 'clusters'}": n for how, n in changes.counts.items()
    }
    with st.container(horizontal=True):
        for title, count in counts.items():
            st.metric(title, f"{count:,}")
    if len(changes):
        st.dataframe(changes.table(files.PREVIEW_ROWS), hide_index=True, height=files.PREVIEW_HEIGHT, placeholder="")
        st.caption(f"{counted(len(changes), 'row')} in all, with any other changes since the download before.")
        files.download(changes_to_take, "changes", rows=len(changes))
    with st.container(horizontal=True, vertical_alignment="center"):
        session.link("review", "Review only these changes")
        if st.button("Take back this addition", type="tertiary", icon=":material/undo:"):
            confirm_undo()


def apply() -> None:
    other = " With one file, the other table is this project's." if project.linking else ""
    st.write(f"Match other rows by what Sudowoodo has learnt here. The project stays as it is.{other}")
    if new := upload("apply")[0]:
        for note in reuse.Reuse(project, matcher=bench.latest().task).notes(*new):
            st.warning(plain(note))
        st.button("Match them", type="primary", on_click=start, args=(APPLY, new))
    elif applied := project.applied:
        st.subheader(plain(applied.source), anchor=False)
        st.dataframe(project.head(applied, files.PREVIEW_ROWS), hide_index=True, height=files.PREVIEW_HEIGHT)
        files.download(partial(project.read, applied), "result", rows=applied.row_count)


def adding() -> None:
    if watch(project, ADD):
        return
    with notices.errors():
        add()
    if project.additions.can_undo:
        last_addition()


def applying() -> None:
    if not watch(project, APPLY):
        with notices.errors():
            apply()


lazy_tabs({"Add to this project": adding, "Match other files": applying}, "new-rows-tab")
