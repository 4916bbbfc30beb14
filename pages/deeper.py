"""Start and watch the job that fine-tunes a language model, and see what it changed."""

import streamlit as st

from sudowoodo.encoding.recipe import MULTILINGUAL
from sudowoodo.finetuning.advice import Check
from sudowoodo.finetuning.deeper import Syllabus, changed_decisions
from sudowoodo.finetuning.presets import DEEP, preset
from sudowoodo.pairing.exploring import with_summaries
from sudowoodo.project import deeper, jobs
from sudowoodo.ui import charts, lists, session
from sudowoodo.ui.bench import current, workbench
from sudowoodo.ui.device import show_device_choice
from sudowoodo.ui.jobs import watch
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import counted, duration

LANGUAGES = {
    None: ("English", "Downloads a language model of 90 MB once."),
    MULTILINGUAL: ("Another language, or several", "Knows some 50 languages. Downloads 470 MB once."),
}
CHANGES_SHOWN = 200

st.title("Train deeper", anchor=False)
project = session.pair_project()
bench = workbench(project)
result = current(bench)


def show_check(check: Check, used: bool) -> None:
    if not check.gain:
        st.info("The language model did no better on your labels, so it is not used. More labels may change that.")
    elif used:
        st.success("The language model does better on your labels, so it now has a say in the doubtful pairs.")
    st.caption(f"Each of your {counted(check.labels, 'label')} was predicted by models that had not been taught it.")
    with st.container(horizontal=True):
        for title, errors in (("Before", check.before), ("After", check.after)):
            with st.container(border=True):
                st.metric(f"{title}: labels predicted wrongly", errors.wrong)
                st.metric(
                    f"{title}: error score",
                    f"{errors.squared:.1f}",
                    help="Lower is better. A confident mistake adds 1 and a toss-up a quarter. This score decides.",
                )


def show_changes() -> None:
    changes = result.keep(changed_decisions)
    st.subheader(f"{counted(len(changes), 'pair')} decided differently", anchor=False)
    if len(changes):
        shown = with_summaries(result.task, changes.head(CHANGES_SHOWN))
        shown["now"] = shown.match.map({True: "Match", False: "No match"})
        columns = {"now": "Now", "before": lists.percent("Before"), "probability": lists.percent("After")}
        st.dataframe(
            shown[["left", "right", *columns]], hide_index=True, column_config=lists.pair_columns(bench) | columns
        )


def offer(again: bool) -> None:
    model = st.radio(
        f"Which language are your {spec_of(project).item}s in?",
        LANGUAGES,
        int(project.recipe.encoder == MULTILINGUAL),
        lambda model: LANGUAGES[model][0],
        captions=[caption for _, caption in LANGUAGES.values()],
    )
    show_device_choice(project)
    job = jobs.status(project, deeper.JOB)
    unchanged = deeper.is_current(project, preset("deep", model))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Go on" if job and job.state != jobs.DONE else "Train again" if again else "Start",
            type="secondary" if again else "primary",
            icon=":material/play_arrow:",
            disabled=unchanged,
            on_click=jobs.start,
            args=(project, deeper.JOB),
            kwargs={"model": model},
        )
        st.caption("Nothing new to learn from yet." if unchanged else f"About {duration(seconds)} on this computer.")


st.write(
    "A small language model learns from your tables and labels, and takes a second look at the pairs in doubt. "
    "It helps where meaning matters more than spelling, and is kept only if it predicts your labels better."
)
syllabus, last = result.keep(Syllabus, DEEP), deeper.summary(project)
seconds = 0.0 if syllabus.shortfall else syllabus.rough_seconds
if not watch(project, deeper.JOB, lambda job: charts.loss_curve(job.losses), seconds):
    if last:
        if last.check:
            show_check(last.check, last.used)
        if last.check is None or last.check.gain:
            st.toggle("Use the language model", last.used, on_change=deeper.use, args=(project, not last.used))
        if last.used:
            show_changes()
    if syllabus.shortfall:
        session.too_early(f"{syllabus.shortfall.capitalize()}.", "label", "Go to Label")
    offer(again=last is not None)
