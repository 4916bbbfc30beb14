"""Upload the table to repair."""

import pandas as pd
import streamlit as st

from sudowoodo.project.repairing import TABLE, RepairProject
from sudowoodo.project.store import StoredTable
from sudowoodo.ui import files, notices, session
from sudowoodo.ui.text import plain

st.title("Table", anchor=False)
project = session.project(RepairProject)
stored = project.tables().get(TABLE)


@st.cache_resource(max_entries=2, show_spinner=False)
def read(table: StoredTable) -> pd.DataFrame:
    return project.read(table)


decided = project.revision()[0] > 0
if decided:
    st.write("Upload the next table of this kind. What you approved is done again, and you review only what is new.")
else:
    st.write("Upload the table to repair. CSV, Excel and Parquet all work. Your file is never changed.")
label = f"**{plain(stored.source)}**. To replace it, upload another." if stored else "Your table"
upload = files.upload_table(label, f"table-{stored}", every_row=True)
if upload:
    files.preview(upload.table, upload.version)
    if decided and stored:
        st.caption(f"It takes the place of {plain(stored.source)}, so export that first. No decision is deleted.")
    if st.button("Repair this table", type="primary"):
        with notices.errors():
            project.keep_table(upload.table, upload.name)
            session.go("repair_review" if decided else "repair_examples")
elif stored:
    files.preview(read(stored), stored.digest)
    session.next_step("repair_examples", "Next: Check rows")
