"""Set rho, the share of candidates that match, and see the pseudo-labels that it gives."""

from math import ceil

import streamlit as st

from sudowoodo.pairing.exploring import with_summaries
from sudowoodo.pairing.task import PairTask
from sudowoodo.pairing.tuning import preview_rho
from sudowoodo.ui import charts, lists, session
from sudowoodo.ui.bench import recent, workbench
from sudowoodo.ui.text import counted

FEWEST_LABELS_TO_SUGGEST = 10
# The slider goes this many times as far as the estimate, which is further than a suggestion can.
REACH = 4
SCORE = "Similarity score"
GUESSES = {"negative": "Guessed no match", "open": "No guess", "positive": "Guessed match"}

st.title("Tune", anchor=False)
project = session.pair_project()
bench = workbench(project)
result = recent(bench)
task = result.task


def set_slider(rho: float) -> None:
    st.session_state["rho"] = round(100 * rho, 1)


def suggest() -> None:
    with st.spinner("Trying values against your labels"):
        set_slider(result.keep(PairTask.suggest_rho))


def leave_to_estimate() -> None:
    project.update(rho=None)
    set_slider(task.estimated_rho)


st.write(
    "Besides your labels, Sudowoodo learns from its own guesses: that the most similar pairs match, and the least "
    "similar do not. Where it draws the lines depends on how common matches are. **You can leave this alone.**"
)
in_use = task.estimated_rho if task.rho is None else task.rho
if "rho" not in st.session_state:
    set_slider(in_use)
top = min(100, 10 * ceil(max(10 * REACH * task.estimated_rho, st.session_state["rho"] / 10, 1)))
label = "Share of the candidate pairs that match (rho)"
rho = round(st.slider(label, 0.0, float(top), step=0.1, format="%.1f%%", key="rho") / 100, 3)
with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Apply", type="primary", on_click=project.update, kwargs={"rho": rho}, disabled=rho == task.rho)
    too_few = len(task.labels) < FEWEST_LABELS_TO_SUGGEST
    advice = (
        f"Needs {FEWEST_LABELS_TO_SUGGEST} labels." if too_few else "Finds the share that best predicts your labels."
    )
    st.button("Suggest", on_click=suggest, disabled=too_few, help=advice)
    st.button("Back to automatic", on_click=leave_to_estimate, disabled=task.rho is None)
    matches = counted(result.match.sum(), "matching pair")
    st.caption(f"In use: {in_use:.1%}, {'estimated' if task.rho is None else 'as applied'}, which gives {matches}.")

preview = preview_rho(task, rho)
positives, negatives, agreement = st.columns(3)
positives.metric("Guessed matches", f"{preview.histogram.positive.sum():,}", help="Positive pseudo-labels.")
negatives.metric("Guessed non-matches", f"{preview.histogram.negative.sum():,}", help="Negative pseudo-labels.")
agreement.metric(
    "Guesses that agree with your labels",
    f"{preview.agreeing:,} of {preview.compared:,}" if preview.compared else "none to compare",
    help="You were asked about the hardest pairs, so expect some disagreement.",
)
lines = {"no match below": preview.lower, "match above": preview.upper}
charts.histogram(preview.histogram.rename(columns=GUESSES), [charts.ORANGE, charts.GREY, charts.GREEN], SCORE, lines)
for advice, border in (
    ("**The least similar guessed matches.** If these are mostly wrong, lower the share.", preview.last_positives),
    ("**The most similar guessed non-matches.** If these mostly do match, raise it.", preview.first_negatives),
):
    st.write(advice)
    shown = with_summaries(task, border)[["left", "right", "similarity"]]
    st.dataframe(
        shown, hide_index=True, column_config={**lists.pair_columns(bench), "similarity": lists.percent(SCORE)}
    )
