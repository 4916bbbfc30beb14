"""Every answer so far: change one, see those in doubt or in dispute, and import or export them."""

import pandas as pd
import streamlit as st

from sudowoodo.pairing.exploring import with_summaries
from sudowoodo.pairing.ids import PAIR
from sudowoodo.pairing.task import PairTask
from sudowoodo.project import orphans
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.pair_project import within
from sudowoodo.tables.read import SUFFIXES, read_numbered
from sudowoodo.ui import files, lists, notices, session
from sudowoodo.ui.answering import Answering
from sudowoodo.ui.bench import recent, workbench
from sudowoodo.ui.pair_view import ANSWERS, WORDS, pair_table
from sudowoodo.ui.tabs import lazy_tabs
from sudowoodo.ui.text import counted

SHEET_QUESTIONS = 50

st.title("Your labels", anchor=False)
project = session.pair_project()
bench = workbench(project)
task, change = bench.latest().task, Answering(bench, LABELLING, "history").correct
latest = within(task, project.answers.latest())[::-1]


def answer_list(answers: pd.DataFrame, key: str) -> None:
    """A page of answers, and the selected one with buttons to change it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        answers = lists.mentioning(bench, answers, lists.search_box(f"{key}-search"))
        page = lists.page_of(answers, f"{key}-page")
    if page.empty:
        st.caption("No answer is about anything with all of these words.")
        return
    rows = with_summaries(task, page).assign(answer=page.label.map(WORDS), time=pd.to_datetime(page.time))
    when = st.column_config.DatetimeColumn("When", format="D MMM, HH:mm", timezone=st.context.timezone)
    config = {**lists.pair_columns(bench), "answer": "Answer", "author": "Who", "time": when}
    row = lists.select_row(rows, ["answer", "left", "right", "author", "time"], config, key)
    pair = (row.left_id, row.right_id)
    with st.container(horizontal=True):
        for label, (word, _, icon) in ANSWERS.items():
            verb = "Keep" if label == row.label else "Change to"
            st.button(f"{verb} {word}", f"{key}-{label}-{pair}", on_click=change, args=([pair], label), icon=icon)
        st.button("Forget", f"{key}-forget-{pair}", "It may be asked again.", project.answers.forget, pair)
    pair_table(project, task, pair)


def everything() -> None:
    if latest.empty:
        session.too_early("There are no labels yet.", "label", "Go to Label")
    answer_list(latest, "all")


def doubted() -> None:
    result = recent(bench)
    with st.spinner("Checking each label against the others"):
        doubts = result.keep(PairTask.doubted_labels)
    pairs = pd.DataFrame(project.answers.keys(doubts), columns=PAIR, dtype=str).merge(latest, on=PAIR)
    if pairs.empty:
        st.success("No label is at odds with the others.")
    else:
        st.write("Going by your other labels, Sudowoodo would have said the opposite. You may well be right.")
        answer_list(pairs, "doubted")


def disputed() -> None:
    if (answers := within(task, project.answers.disagreements())).empty:
        st.success("Nobody has answered a pair differently from someone else.")
    else:
        st.write("People answered these pairs differently. The later answer counts.")
        answer_list(answers, "disputed")


def set_aside() -> None:
    if (lost := orphans.listed(project.answers)).empty:
        st.success("Every answer is about something that is in the tables.")
    else:
        st.write("These are about rows that have left the tables. They count again if their rows come back.")
        shown = lost.assign(answer=lost.label.map(WORDS))[["answer", "left", "right", "author"]]
        st.dataframe(shown, hide_index=True)


def exchange() -> None:
    st.subheader("Export", anchor=False)
    st.write("Your labels, with who gave each and when.")
    files.download(project.answers.exported, "labels")
    st.write(f"The {SHEET_QUESTIONS} most useful questions, for someone to answer in a spreadsheet.")
    files.download(lambda: task.sheet(bench.current().task.questions(SHEET_QUESTIONS)), "questions")
    st.subheader("Import", anchor=False)
    file = st.file_uploader("A file with the columns `left_id`, `right_id` and `label` (yes or no)", list(SUFFIXES))
    if st.button("Import", type="primary", disabled=not file) and file:
        with notices.errors():
            added = bench.add_labels(read_numbered(file.getvalue(), file.name), session.author())
            st.success(f"{counted(added, 'label')} added or changed.")


views = {"All": everything, "Doubted": doubted, "Disagreements": disputed, "Set aside": set_aside}
lazy_tabs({**views, "Import and export": exchange}, "labels-tab")
