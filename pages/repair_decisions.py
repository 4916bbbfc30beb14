"""Every decision so far, any of which can be undone."""

import pandas as pd
import streamlit as st

from sudowoodo.project.ledger import EXAMPLE
from sudowoodo.project.repairing import RepairProject
from sudowoodo.repairing.cells import CELL
from sudowoodo.ui import lists, repair_view, session
from sudowoodo.ui.text import counted

st.title("Your decisions", anchor=False)
project = session.project(RepairProject)
ledger = repair_view.bench(project).ledger
table, history = ledger.table, ledger.history().iloc[::-1].reset_index()
if history.empty:
    session.too_early("You have not decided anything about this table yet.", "repair_examples", "Go to Check rows")

with st.container(horizontal=True, vertical_alignment="center"):
    query = lists.search_box("decisions-search").strip()
    untouched = st.toggle("Show the cells that you left as they were in checked rows")
if not untouched:
    history = history[(history.action != EXAMPLE) | (history.old != history.new)]
texts = history[[*CELL, "old", "new", "action", "author"]].astype(str)
history = history[texts.apply(lambda cells: cells.str.contains(query, case=False, regex=False)).any(axis=1)]
if history.empty:
    st.caption("No decision fits.")
    st.stop()

when = st.column_config.DatetimeColumn("When", format="D MMM, HH:mm", timezone=st.context.timezone)
config = {"row": "Row", "column": "Column", "old": "Was", "new": "Now", "action": "How", "author": "Who", "time": when}
chosen = repair_view.select(history.assign(time=pd.to_datetime(history.time)), config, "decisions", ["number"]).iloc[0]
with st.container(border=True):
    repair_view.row_in_context(table, chosen.row, chosen.column, None if chosen.new == chosen.old else chosen.new)
    st.button(
        "Undo this decision",
        f"undo-decision-{chosen.number}",
        on_click=project.decisions.withdraw,
        args=([chosen.number],),
        icon=":material/undo:",
    )
st.caption(counted(len(history), "decision"))
