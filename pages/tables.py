"""Upload one table or two, name their ids, and say which columns to compare."""

import pandas as pd
import streamlit as st

from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.orphans import SIDES
from sudowoodo.project.store import StoredTable
from sudowoodo.ui import files, notices, session
from sudowoodo.ui.field_form import choose_columns
from sudowoodo.ui.text import counted, plain
from sudowoodo.values.identifiers import find_id_columns

LABELS = {"left": "Your table", "right": "A second table, to link with the first (optional)"}

st.title("Tables", anchor=False)
project = session.project(MatchingProject)
stored = project.sides()
# Part of the uploaders' keys, so that they are empty again after each save.
saves = st.session_state.setdefault("saves", 0)


@st.cache_resource(max_entries=4, show_spinner=False)
def read(table: StoredTable) -> pd.DataFrame:
    return project.read(table)


@st.cache_data(max_entries=8, show_spinner=False)
def likely_id(version: str, _table: pd.DataFrame) -> str | None:
    return next(iter(find_id_columns(_table)), None)


def table_and_id(side: str, saved_id: str | None) -> tuple[files.Upload | None, str | None]:
    """The table that was just uploaded or else the saved one, and the id column chosen for it."""
    key = f"{side}-{saves}"
    label = f"**{plain(stored[side].source or side)}**. To replace it, upload another." if side in stored else None
    upload = files.upload_table(label or LABELS[side], key)
    if not upload and side in stored and not st.session_state.get(key):
        upload = files.Upload(read(stored[side]), stored[side].source, stored[side].digest)
    elif upload and saved_id not in upload.table:
        saved_id = likely_id(upload.version, upload.table)
    if not upload:
        return None, None
    files.preview(upload.table, f"{side}-{upload.version}")
    choices = [None, *upload.table]
    return upload, st.selectbox(
        "Which column names each row?",
        choices,
        choices.index(saved_id),
        lambda name: "None: use row numbers" if name is None else name,
        key=f"id-{side}-{upload.version}",
        help="An id is different in every row. It appears in the results and is never used to compare rows.",
    )


summary = " and ".join(
    f"**{plain(table.source or side)}** ({counted(table.row_count, 'row')})" for side, table in stored.items()
)
uploads, id_columns = [], []
with st.expander(f"{summary}: preview, replace or add a table") if stored else st.container():
    st.write("Upload **one** table to find its duplicates, or **two** to link them. CSV, Excel and Parquet all work.")
    for side, saved_id, place in zip(SIDES, project.id_columns, st.columns(2), strict=True):
        with place:
            upload, id_column = table_and_id(side, saved_id if side in stored else None)
        uploads.append(upload)
        id_columns.append(id_column)

first, second = uploads
unreadable = not second and st.session_state.get(f"right-{saves}")
saved = [stored[side].digest if side in stored else None for side in SIDES] == [one and one.version for one in uploads]
if not first or unreadable:
    st.stop()
if not saved or id_columns[: 1 + bool(second)] != list(project.id_columns[: 1 + bool(second)]):
    if project.answers.count():
        st.caption("Your answers will follow their rows. Those whose rows are gone are set aside, not deleted.")
    if project.additions.all():
        st.caption("Rows that you added under New rows are kept, unless the new table holds most of them itself.")
    if st.button("Link these two tables" if second else "Find duplicates in this table", type="primary"):
        with notices.errors():
            sources = (first.name, second.name if second else "")
            id_pair = (id_columns[0], id_columns[1])
            project.keep_tables(first.table, second and second.table, id_column=id_pair, sources=sources)
            st.session_state["saves"] += 1
            st.rerun()
    st.stop()

if lost := len(project.answers.orphans()):
    st.warning(f"{counted(lost, 'answer')} set aside: their rows are not in these tables. See Your labels.")
above = st.container()  # Filled last: nobody need wait for the suggestion to go on.
session.next_step("pretrain", "Next: Pre-train")
with above, notices.errors():
    choose_columns(project)
