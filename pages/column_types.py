"""Browse the types that were found, and name, merge or split them."""

import streamlit as st

from sudowoodo.project.columns import ColumnsProject
from sudowoodo.ui import session
from sudowoodo.ui.bench import workbench
from sudowoodo.ui.columns.cards import overview
from sudowoodo.ui.columns.desk import Desk
from sudowoodo.ui.columns.one_type import one_type

st.title("Types", anchor=False)
project = session.project(ColumnsProject)
desk = Desk(project, workbench(project))
if desk.open_type:
    one_type(desk, desk.open_type)
else:
    overview(desk)
    session.link("column_export", "Open a type to name it. When you are done: Export")
