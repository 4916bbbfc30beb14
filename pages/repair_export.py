"""Download the table with the approved repairs and its change log, or go on to match its records."""

from functools import partial
from pathlib import Path

import streamlit as st

from sudowoodo.project.ledger import REPEATED
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.repairing import EARLIER, TABLE, RepairProject
from sudowoodo.project.workspace import Workspace
from sudowoodo.repairing.cells import with_changes
from sudowoodo.ui import files, notices, repair_view, session
from sudowoodo.ui.spec import EXPORTED
from sudowoodo.ui.text import counted

st.title("Export", anchor=False)
project = session.project(RepairProject)
bench = repair_view.bench(project)
# Only what is repeated from earlier tables depends on learning.
repairer = repair_view.waited_for(bench.current if EARLIER in project.tables() else bench.latest)
state, log = [project.edition, *project.revision()], bench.ledger.change_log(repairer.repeats())
repaired = with_changes(repairer.table, log)

st.write(f"**{counted(len(log), 'cell')}** changed, as you corrected or approved. Every other cell is as it came.")
if repeated := (log.action == REPEATED).sum():
    st.write(f"Of those, {repeated:,} follow what you approved in earlier tables.")
if waiting := len(repairer.proposals()):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"Not included: {counted(waiting, 'proposed repair')} that you have not reviewed.")
        session.link("repair_review", "Review them")

table_side, log_side = st.columns(2, gap="large")
with table_side:
    st.subheader("The repaired table", anchor=False)
    files.download(lambda: repaired, "repaired", partial(project.update, **{EXPORTED: state}), len(repaired))
    st.dataframe(repaired.head(files.PREVIEW_ROWS), hide_index=True, height=files.PREVIEW_HEIGHT)
with log_side:
    st.subheader("The change log", anchor=False)
    files.download(lambda: log.round({"probability": 4}), "changes", rows=len(log))
    st.dataframe(log.head(files.PREVIEW_ROWS), hide_index=True, height=files.PREVIEW_HEIGHT)

st.write("Next, you can look for duplicates in the repaired table, or link it with another.")
if st.button("Start a matching project with it", icon=":material/join_inner:"):
    with notices.errors():
        source = f"{Path(project.tables()[TABLE].source).stem} (repaired)"
        matching = Workspace.from_environment().create(MatchingProject, source)
        matching.keep_tables(repaired, sources=(source, ""))
        session.open_project(matching.folder, "tables")
