"""Answer the questions that teach the model most, one pair at a time."""

import streamlit as st

from sudowoodo.project import retraining
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.workbench import TREND_LABELS, Trend
from sudowoodo.ui import session
from sudowoodo.ui.answering import Answering
from sudowoodo.ui.bench import workbench
from sudowoodo.ui.pair_steps import ENOUGH_LABELS
from sudowoodo.ui.pair_view import answer_buttons, pair_table, undo_button
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import counted

project = session.pair_project()
spec = spec_of(project)


def outlook(answered: int, trend: Trend | None) -> str:
    if answered < ENOUGH_LABELS:
        return f"Start with {ENOUGH_LABELS}: these are the pairs that teach Sudowoodo most."
    if not trend or trend.labels < TREND_LABELS:
        return "A few more will show whether they still change the result."
    effect = f"The last {trend.labels} changed the decision on {counted(trend.changed, 'other pair')}"
    return f"{effect}: **the result has settled.**" if trend.settled else f"{effect}, so more will still help."


@st.fragment
def question() -> None:
    answering = Answering(bench, LABELLING)
    pair, result, answered = bench.question(answering.person), bench.latest(), project.answers.count()
    goal = ENOUGH_LABELS * (answered // ENOUGH_LABELS + 1)
    st.progress(answered / goal, f"**{counted(answered, 'answer')}** saved. {outlook(answered, result.trend)}")
    if pair:
        answer_buttons(pair, answering.answer, answering.undo)
        pair_table(project, result.task, pair)
        legend = "Highlighted text is in one and not in the other. " if spec.highlights else ""
        st.caption(f"{legend}If you cannot tell, choose Unsure.")
    else:
        st.success("There is nothing left to ask.")
        undo_button(answering.undo)
    if isinstance(project, MatchingProject):
        retraining.start_due_round(project)
        if retraining.is_running(project):
            st.caption("Sudowoodo is studying your tables again, with your answers. You can carry on.")


st.title(spec.question, anchor=False)
bench = workbench(project)
with st.spinner("Choosing the first pair"):
    bench.latest()
question()
following = spec.after("label")
with st.container(horizontal=True):
    session.link(following.page, f"Stop whenever you like. Next: {following.title}")
    session.link("labels", "Change an earlier answer", ":material/history:")
