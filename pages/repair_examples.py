"""Correct the rows from which there is most to learn."""

import pandas as pd
import streamlit as st

from sudowoodo.project.repairing import RepairProject
from sudowoodo.repairing.inputs import ROW
from sudowoodo.tables.read import SUFFIXES, read_numbered
from sudowoodo.ui import files, notices, repair_view, session
from sudowoodo.ui.text import counted

ROWS_AT_ONCE = 10
ENOUGH_ROWS = 20
SKIP, HINT = " skip", " hint"  # No header of a table begins with a space.

st.title("Check rows", anchor=False)
project = session.project(RepairProject)
bench = repair_view.bench(project)
repairer = repair_view.waited_for(bench.latest)
checked, batch = len(repairer.checked_rows), st.session_state.setdefault("batch", 0)
enough = checked >= ENOUGH_ROWS or repairer.study.earlier is not None
skipped = st.session_state.setdefault(f"skipped-{project.edition}", [])


def keep(examples: pd.DataFrame) -> None:
    with notices.errors():
        numbers = bench.ledger.add_examples(examples, session.author())
        repair_view.offer_undo(numbers, f"{counted(len(examples), 'row')} checked")
        st.session_state["batch"] += 1
        st.rerun()


def grid() -> None:
    key = f"grid-{project.edition}-{checked}-{batch}"
    # The editor must be given the same rows for as long as it is on screen, whatever others decide meanwhile.
    if key not in st.session_state:
        asked = repairer.questions(ROWS_AT_ONCE, skipped)
        doubted = pd.concat([repairer.proposals(), repairer.flags()])
        hints = [", ".join(doubted.column[doubted.row == row]) for row in asked[ROW]]
        st.session_state["asked"] = asked.assign(**{SKIP: False, HINT: hints})[[ROW, SKIP, HINT, *repairer.table]]
    asked = st.session_state["asked"]
    if asked.empty:
        st.success("There is no other row to check.")
        return
    st.write(
        "Double-click each wrong cell and write it **as it should be**. The cells that you leave are taken to be right."
    )
    edited = st.data_editor(
        asked,
        column_config={
            ROW: st.column_config.NumberColumn("Row", disabled=True, pinned=True),
            HINT: st.column_config.TextColumn("Look at", help="The cells that seem wrong.", disabled=True, pinned=True),
            SKIP: st.column_config.CheckboxColumn("Skip", help="Tick a row that you cannot vouch for.", pinned=True),
        },
        hide_index=True,
        height="content",
        row_height=30,
        key=key,
    )
    vouched = edited[~edited[SKIP]].drop(columns=[SKIP, HINT])
    label = f"Save {counted(len(vouched), 'row')} as right"
    if st.button(label, type="secondary" if enough else "primary"):
        skipped.extend(edited[ROW][edited[SKIP]])
        keep(vouched)


def by_file() -> None:
    st.write(
        f"Download {ENOUGH_ROWS} rows, correct them in a spreadsheet and upload them. Leave `{ROW}` as it is. "
        "Choose **Excel**: in a CSV file, a spreadsheet rewrites dates and drops leading zeros."
    )
    files.download(lambda: repairer.questions(ENOUGH_ROWS), "rows-to-check")
    if file := st.file_uploader("Corrected rows", list(SUFFIXES), key=f"examples-{batch}"):
        with notices.errors():
            keep(read_numbered(file.getvalue(), file.name))


found = counted(len(repairer.proposals()), "repair")
advice = "enough to go on" if enough else f"about {ENOUGH_ROWS} are enough"
if repairer.study.earlier:
    advice = "none is needed, as your work on earlier tables counts"
share = 1.0 if enough else checked / ENOUGH_ROWS
st.progress(share, f"{counted(checked, 'row')} checked: {advice}. {found} proposed so far.")
grid()
with st.container(horizontal=True, vertical_alignment="center"):
    if enough:
        session.next_step("repair_review", "Next: Review")
    else:
        session.link("repair_review", "Go on to Review")
    repair_view.undo_button(project)
    repair_view.note_learning(bench)
with st.expander("Work in a spreadsheet instead"):
    by_file()
