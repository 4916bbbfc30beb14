"""Add tables, a folder or zips to the collection, and take tables out of it."""

import streamlit as st

from sudowoodo.columns.catalogue import tables_of
from sudowoodo.columns.sources import ZIP, read_collection
from sudowoodo.errors import some_of
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.project.files import digest
from sudowoodo.tables.read import SUFFIXES
from sudowoodo.ui import notices, session
from sudowoodo.ui.text import counted, plain

LIST_HEIGHT = 250

st.title("Tables", anchor=False)
project = session.project(ColumnsProject)
st.write("Add as many tables as you like. Every sheet of a workbook counts. Only a sample of each column is kept.")


def upload() -> None:
    # A new key empties the uploaders once their files are in the project.
    turn, kinds = st.session_state.setdefault("upload turn", 0), [*SUFFIXES, ZIP]
    left, right = st.columns(2)
    files = left.file_uploader("Files or zips", kinds, accept_multiple_files=True, key=f"files-{turn}")
    files += right.file_uploader("A whole folder", kinds, accept_multiple_files="directory", key=f"folder-{turn}")
    if files and st.button(f"Add {counted(len(files), 'file')}", type="primary"):
        with notices.errors(), st.spinner("Reading the tables"):
            collection = read_collection([(file.name, file.getvalue()) for file in files])
            replaced = project.add_tables(collection.columns)
            st.session_state.update({"upload turn": turn + 1, "left out": collection.skipped, "replaced": replaced})
            st.rerun()
    if replaced := st.session_state.get("replaced", []):
        st.info(plain(f"Replaced by the new table of the same name: {some_of(replaced)}"), icon=":material/info:")
    if skipped := st.session_state.get("left out"):
        st.warning(
            f"{counted(len(skipped), 'file')} could not be read. The rest were added.", icon=":material/warning:"
        )
        st.container(height=LIST_HEIGHT if len(skipped) > 5 else "content").text("\n".join(skipped))


def collection() -> None:
    tables = tables_of(project.columns())
    st.write(f"**{counted(len(tables), 'table')}** with {counted(tables['columns'].sum(), 'column')}")
    ticked = st.dataframe(
        tables.rename(columns=str.title),
        hide_index=True,
        key=f"tables-{digest(tables.table.tolist())}",
        on_select="rerun",
        height=LIST_HEIGHT,
    ).selection.rows
    if ticked:
        names = tables.table.iloc[ticked].tolist()
        st.button(f"Remove {counted(len(names), 'table')}", on_click=project.remove_tables, args=(names,))
    values_only = project.get("values_only", False)
    st.checkbox(
        "Go by the values alone, because the headers cannot be trusted",
        values_only,
        on_change=project.update,
        kwargs={"values_only": None if values_only else True},
    )
    session.next_step("pretrain", "Next: Pre-train")


upload()
if project.tables():
    collection()
