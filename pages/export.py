"""Download the result in the shape that suits the next use of it."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from sudowoodo.matching import exports
from sudowoodo.matching.merging import RULES
from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui import files, session
from sudowoodo.ui.bench import recent, side_names, workbench
from sudowoodo.ui.spec import EXPORTED
from sudowoodo.ui.text import counted, plain

SHAPES = {
    "joined": ("Matches, side by side", "Each matching pair in one row, with every column of both records."),
    "clusters": ("Your rows, with a cluster number", "The table as it came. Rows that match share a number."),
    "merged": ("One merged record per cluster", "Each thing once, with the best value for every column."),
    "unmatched": ("Unmatched rows", "The rows for which no match was found."),
    "pairs": ("Pairs of ids", "Only the two ids of each match, and how likely it is."),
}

st.title("Export", anchor=False)
project = session.project(MatchingProject)
bench = workbench(project)
result, names = recent(bench), side_names(project)


def choose_rules() -> dict[str, str]:
    st.write("Where the rows of a cluster differ, which value should be kept?")
    rules = project.get("merge_rules", {})
    columns = exports.merged_columns(result.task)
    key = f"rules-{bench.edition}"
    # The editor must be given the same table for as long as it is on screen.
    if key not in st.session_state:
        st.session_state["first rules"] = [rules.get(name, RULES[0]) for name in columns]
    edited = st.data_editor(
        pd.DataFrame({"Column": columns, "Keep": st.session_state["first rules"]}),
        column_config={"Keep": st.column_config.SelectboxColumn(options=RULES, required=True)},
        disabled=["Column"],
        hide_index=True,
        height=215,
        key=key,
    )
    chosen = {name: rule for name, rule in edited.itertuples(index=False) if rule != RULES[0]}
    if chosen != rules:
        project.update(merge_rules=chosen)
    return chosen


def choose_table(shape: str) -> tuple[str, Callable[..., pd.DataFrame], tuple]:
    """A name for the file, and the function of `exports` that makes it, with its arguments."""
    if shape == "merged":
        return shape, exports.merged, (tuple(choose_rules().items()),)
    if shape in ("joined", "pairs"):
        return shape, exports.joined if shape == "joined" else exports.pairs, ()
    make = exports.with_clusters if shape == "clusters" else exports.unmatched
    if not project.linking:
        return shape, make, ("left",)
    side = st.radio("Of which table?", names, format_func=lambda side: plain(names[side]))
    return f"{shape}-{side}", make, (side,)


def hand_out() -> pd.DataFrame:
    """With every answer in it, even if the preview is behind."""
    current = bench.current()
    with bench.unchanged():
        project.hand_out(current.task)
        project.update(**{EXPORTED: [bench.edition, *current.revision]})
    return make(current.task, *arguments)


shapes, options = st.columns(2, gap="large")
shape = shapes.radio(
    "What would you like?",
    SHAPES,
    0 if project.linking else 1,
    lambda shape: SHAPES[shape][0],
    captions=[caption for _, caption in SHAPES.values()],
)
with options:
    name, make, arguments = choose_table(shape)
first_rows, count = result.keep(exports.preview, make, arguments, files.PREVIEW_ROWS)
files.download(hand_out, name, rows=count)
st.caption(f"{counted(count, 'row')}, which begin like this:")
st.dataframe(first_rows, hide_index=True, height=files.PREVIEW_HEIGHT)
