"""Download the catalogue: a row for each column, or for each type."""

from functools import partial

import streamlit as st

from sudowoodo.columns.browsing import Catalogue
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.ui import files, session
from sudowoodo.ui.bench import current, workbench
from sudowoodo.ui.spec import EXPORTED
from sudowoodo.ui.text import counted

SHAPES = {
    "columns": ("Every column, with its type", "Its table, header and type, how full it is, and some of its values."),
    "types": ("One row for each type", "Its name, its size, and its commonest values, headers and tables."),
}

st.title("Export", anchor=False)
project = session.project(ColumnsProject)
bench = workbench(project)
result = current(bench)
catalogue = result.keep(Catalogue)

captions = [caption for _, caption in SHAPES.values()]
shape = st.radio("What would you like?", SHAPES, format_func=lambda shape: SHAPES[shape][0], captions=captions)
table = catalogue.columns.reset_index(drop=True) if shape == "columns" else catalogue.types.reset_index()
note_export = partial(project.update, **{EXPORTED: [bench.edition, *result.revision]})
files.download(lambda: table, f"catalogue-{shape}", note_export, len(table))
st.caption(f"{counted(len(table), 'row')}, which begin like this:")
st.dataframe(table.head(files.PREVIEW_ROWS), hide_index=True)
