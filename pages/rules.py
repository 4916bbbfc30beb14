"""State rules without code, and see how each one fares."""

import pandas as pd
import streamlit as st

from sudowoodo.matching.rules.label_model import MOST_WEIGHT
from sudowoodo.matching.rules.report import disputed_pairs, rule_report
from sudowoodo.matching.rules.rule import Rule
from sudowoodo.matching.rules.rulebook import tables_of
from sudowoodo.pairing.exploring import with_summaries
from sudowoodo.project import rules
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.files import digest
from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui import lists, session
from sudowoodo.ui.answering import Answering
from sudowoodo.ui.bench import recent, workbench
from sudowoodo.ui.pair_view import ANSWERS, pair_table
from sudowoodo.ui.rule_form import rule_form
from sudowoodo.ui.text import counted, plain

st.title("Rules", anchor=False)
project = session.project(MatchingProject)
bench = workbench(project)
result = recent(bench)
task = result.task


def rule_list(report: pd.DataFrame) -> int:
    """Show the rules, and return the place of the one that is selected."""
    agreement = [f"{row.agreeing:,} of {row.labelled:,}" if row.labelled else "none yet" for row in report.itertuples()]
    rows = report.assign(rule=report.index.map(str), agreement=agreement, trust=report.weight / MOST_WEIGHT)
    column = st.column_config
    config = {
        "rule": column.TextColumn("Rule", width=330),
        "coverage": {**lists.percent("Coverage"), "help": "The share of the candidate pairs on which it votes."},
        "conflicts": column.NumberColumn(
            "Conflicts", format="localized", help="The pairs on which another rule votes the other way."
        ),
        "agreement": column.TextColumn("Agrees with labels", help="Of your labels on which it votes."),
        "trust": {**lists.percent("Trust"), "help": "How much its vote counts. At 0 it changes nothing."},
    }
    key = f"rules-{digest(rows.rule.tolist())}"
    return lists.selected_place(rows[list(config)].reset_index(drop=True), config, key)


def disputes(place: int, rule: Rule) -> None:
    pairs = result.keep(disputed_pairs, place)
    if pairs.empty:
        st.caption("Wherever this rule votes, Sudowoodo thought so already.")
        return
    carried = ((pairs.probability >= task.threshold) == rule.match).sum()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(
            f"This rule goes against Sudowoodo's first guess on {counted(len(pairs), 'pair')}, and has its way on "
            f"{carried:,}. Answer a few to show who is right."
        )
        page = lists.page_of(pairs, f"disputes-{digest([str(rule), len(pairs)])}")
    config = {**lists.pair_columns(bench), "prior": lists.percent("First guess"), "probability": lists.percent("Now")}
    row = lists.select_row(with_summaries(task, page), ["prior", "probability", "left", "right"], config, "disputes")
    pair, answer = (row.left_id, row.right_id), Answering(bench, LABELLING, "rules").correct
    with st.container(horizontal=True):
        for label, (word, _, icon) in ANSWERS.items():
            st.button(word, f"rules-{label}-{pair}", on_click=answer, args=([pair], label), icon=icon)
    pair_table(project, task, pair)


def remove_button(rule: Rule) -> None:
    key = f"remove-{digest(vars(rule))}"
    st.button("Remove", key, on_click=rules.remove, args=(project, rule), icon=":material/delete:")


st.write(
    "Say what you know about your data, such as *same ISBN: match* or *years differ: no match*. A rule is a vote, "
    "not a command: it counts for as much as the data and your labels bear it out, and says nothing where a value "
    "is blank."
)
rule_form(project, task)
for resting in rules.stored(project):
    if missing := resting.missing_from(*tables_of(task)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"Not in use, as the tables have no column {missing[0]!r}: {resting}"))
            remove_button(resting)
report = result.keep(rule_report)
if len(report):
    st.caption(f"With these rules there are {counted(result.match.sum(), 'matching pair')}.")
    selected = rule_list(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(report.index[selected]), anchor=False)
        remove_button(report.index[selected])
    disputes(selected, report.index[selected])
