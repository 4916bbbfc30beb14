"""Approve, reject or edit the proposed repairs: one, a pattern, or all above a confidence."""

import pandas as pd
import streamlit as st

from sudowoodo.project.ledger import APPROVED, EDITED, REJECTED
from sudowoodo.project.repairing import RepairProject
from sudowoodo.repairing.cells import CELL
from sudowoodo.ui import repair_view, session
from sudowoodo.ui.text import counted, plain

APPROVE, REJECT = ":material/check:", ":material/close:"
OTHER_CANDIDATES = 4
SURE = st.column_config.NumberColumn("Sure", format="percent", step=0.01, width=55)
ROW_NUMBER = st.column_config.NumberColumn("Row", width=60)

st.title("Review", anchor=False)
project = session.project(RepairProject)
bench = repair_view.bench(project)
repairer = repair_view.waited_for(bench.latest)
proposals, repeats, flags = repairer.proposals(), repairer.repeats(), repairer.flags()


def decide(cells: pd.DataFrame, decision: str) -> None:
    repair_view.decide(bench.ledger, repairer.with_other_halves(cells), decision)


def action(label: str, cells: pd.DataFrame, decision: str, icon: str, **look: object) -> None:
    key = f"{label}-{repair_view.name_of(cells[[*CELL, 'new']])}"
    st.button(label, key, on_click=decide, args=(cells, decision), icon=icon, disabled=cells.empty, **look)  # type: ignore[arg-type]


def edit(label: str, cells: pd.DataFrame) -> None:
    """Write another value into these cells."""
    key = f"edit-{label}-{repair_view.name_of(cells[[*CELL, 'new']])}"

    def save() -> None:
        written = cells.assign(new=st.session_state[key], probability=1.0, reason="written by you")
        repair_view.decide(bench.ledger, written, EDITED)

    with st.popover(label, icon=":material/edit:", key=f"open-{key}"), st.form(f"form-{key}", border=False):
        field = st.text_area if "\n" in cells.new.iloc[0] else st.text_input
        field(f"The right value for {counted(len(cells), 'cell')}", cells.new.iloc[0], key=key)
        st.form_submit_button("Save", on_click=save, type="primary")


def one_proposal(cell: pd.DataFrame, repeated: bool) -> None:
    row, column, new, probability, reason = cell[[*CELL, "new", "probability", "reason"]].iloc[0]
    candidates = repairer.candidates()
    rivals = candidates[candidates.row == row].merge(cell[CELL]).iloc[1:].head(OTHER_CANDIDATES)
    with st.container(border=True):
        repair_view.row_in_context(repairer.table, row, column, new)
        with st.container(horizontal=True, vertical_alignment="center"):
            if not repeated:
                action("Approve", cell, APPROVED, APPROVE)
            action("Reject", cell, REJECTED, REJECT, help="The cell is right as it stands.")
            edit("Edit", cell)
            st.write(f"**{int(100 * probability)}% sure:** {plain(reason)}")
        if others := [f"'{line.new}' ({line.probability:.0%})" for line in rivals.itertuples() if line.reason]:
            st.caption(plain(f"Other candidates: {', '.join(others)}"))


def by_pattern(repeated: bool) -> None:
    left, right = st.columns([5, 4])
    with left:
        what = st.column_config.TextColumn("Repair", width=250)
        config = {"column": "Column", "pattern": what, "cells": "Cells", "probability": SURE}
        kind = repair_view.select(
            repairer.patterns(repeated), config, "patterns", ["column", "pattern", "likely"]
        ).iloc[0]
    group = repairer.of_pattern(kind.column, kind.pattern, kind.likely, repeated)
    with right:
        config = {"row": ROW_NUMBER, "old": "Now", "new": "Proposed", "probability": SURE}
        cell = repair_view.select(group, config, "cells", CELL)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not repeated:
            action(f"Approve all {len(group):,}", group, APPROVED, APPROVE, type="primary")
        action(f"Reject all {len(group):,}", group, REJECTED, REJECT, help="These cells are right as they stand.")
        if group.new.nunique() == 1 < len(group):
            edit(f"Edit all {len(group):,}", group)
        st.write(plain(f"In {kind.column}, {kind.pattern}: {counted(len(group), 'cell')}"))
    one_proposal(cell, repeated)


def by_confidence() -> None:
    least = st.slider("Approve every repair that is surer than", 50, 99, 90, format="%d%%")
    sure = repairer.proposals(least / 100)
    action(f"Approve {counted(len(sure), 'repair')}", sure, APPROVED, APPROVE, type="primary")


def flagged() -> None:
    st.write("These cells look wrong, but nothing in the table says what they should be.")
    config = {"row": ROW_NUMBER, "column": "Column", "value": "Value", "reason": "Why it stands out"}
    cell = repair_view.select(flags, config, "flags", CELL).assign(
        new=lambda cell: cell.value, probability=1.0, pattern=""
    )
    with st.container(border=True):
        repair_view.row_in_context(repairer.table, cell.row.iloc[0], cell.column.iloc[0])
        with st.container(horizontal=True):
            edit("Correct it", cell)
            action("It is right", cell, REJECTED, APPROVE)


with st.container(horizontal=True, vertical_alignment="center"):
    views = {"proposals": "Proposals", "repeats": "Approved earlier", "flags": "Flags"}
    counts = {
        "proposals": f"{len(proposals):,} proposed",
        "repeats": f"{len(repeats):,} approved earlier",
        "flags": f"{len(flags):,} flagged",
    }
    if not repairer.study.earlier:
        del counts["repeats"]
    view = st.segmented_control(
        "Show", counts, default="proposals", required=True, format_func=views.__getitem__, label_visibility="collapsed"
    )
    if not proposals.empty:
        with st.popover("Approve by confidence", icon=":material/done_all:"):
            by_confidence()
    st.write(", ".join(counts.values()))
    repair_view.undo_button(project)

if view == "flags":
    flagged() if len(flags) else st.success("No other cell stands out.")
elif view == "repeats":
    st.write("You approved repairs like these in an earlier table. They go into the export unless you reject them.")
    by_pattern(repeated=True) if len(repeats) else st.info("None of them is needed in this table.")
elif len(proposals):
    by_pattern(repeated=False)
else:
    st.success("No repair is waiting. If you know of errors that are left, correct a few of them under Check rows.")
with st.container(horizontal=True, vertical_alignment="center"):
    session.next_step("repair_export", "Next: Export")
    repair_view.note_learning(bench)
