"""Two items side by side, and the buttons and keys that answer whether they match."""

import math
from collections.abc import Callable, Mapping
from html import escape

import streamlit as st

from sudowoodo.matching import explanation
from sudowoodo.pairing.differences import Row, Span, side_by_side
from sudowoodo.pairing.task import PairTask
from sudowoodo.project.answers import MATCH, NO_MATCH, UNSURE, Pair
from sudowoodo.project.files import digest
from sudowoodo.project.pair_project import PairProject
from sudowoodo.ui.bench import side_names
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import counted

ANSWERS = {
    MATCH: ("Match", "Y", ":material/check:"),
    NO_MATCH: ("No match", "N", ":material/close:"),
    UNSURE: ("Unsure", "U", ":material/question_mark:"),
}
WORDS = {label: word for label, (word, _, _) in ANSWERS.items()}
# Evidence nearer 0 than this share of the strongest is not worth a word.
FAINT = 0.1
TERMS = {
    explanation.TABLE: "How often such pairs match in your tables",
    explanation.RIVALS: "Other rows that look like these two",
    explanation.RULES: "Your rules",
    explanation.LABELS: "Your answers and settings",
    explanation.IDENTICAL: "The two rows are identical",
    explanation.NOT_COMPARED: "Too unlike to be compared closely",
    explanation.OTHER_MATCHES: "The other matches of these rows",
}
MIN_TERM_EVIDENCE = 0.5
# Beyond so many rows, those that agree are folded away to leave room for those that do not.
MOST_ROWS_IN_FULL = 8


def pair_table(project: PairProject, task: PairTask, pair: Pair, evidence: Mapping[str, float] | None = None) -> None:
    """Differences are highlighted. `evidence`, by field, adds a column that shows which way each one pulls."""
    left, right = (task.describe([id], side).iloc[0] for id, side in zip(pair, ("left", "right"), strict=True))
    head = "".join(
        f'<th scope="col">{escape(name)} <small data-id="{escape(id)}">{escape(id)}</small></th>'
        for name, id in zip(side_names(project).values(), pair, strict=True)
    )
    head += "" if evidence is None else '<th scope="col" class="evidence">Evidence</th>'
    rows = side_by_side(left, right, project.fields(task))
    folded = [row for row in rows[MOST_ROWS_IN_FULL:] if row.agrees]
    body = _body([row for row in rows if row not in folded], evidence)
    page = f'<table class="pair"><thead><tr><th></th>{head}</tr></thead>{body}</table>'
    page += _describe_terms(evidence or {})
    if folded:
        summary = f"<summary>The same in {counted(len(folded), 'more column')}</summary>"
        page += f'<details class="pair">{summary}<table class="pair">{_body(folded, None)}</table></details>'
    st.html(page if spec_of(project).highlights else f'<div class="unmarked">{page}</div>')


def answer_buttons(pair: Pair, answer: Callable[[Pair, int], None], undo: Callable[[], None] | None) -> None:
    """The buttons belong to this pair alone, so a key pressed early cannot answer one that nobody has seen."""
    with st.container(horizontal=True):
        for label, (word, key, icon) in ANSWERS.items():
            name = f"answer-{key}-{digest(pair)}"
            st.button(word, name, on_click=answer, args=(pair, label), icon=icon, shortcut=key, width=170)
        st.space("stretch")
        undo_button(undo)


def undo_button(undo: Callable[[], None] | None) -> None:
    st.button("Undo", "undo", on_click=undo, icon=":material/undo:", shortcut="Z", disabled=not undo)


def _body(rows: list[Row], evidence: Mapping[str, float] | None) -> str:
    lines = (
        f'<tr><th scope="row">{escape(row.name)}</th>{_cell(row.left)}{_cell(row.right)}'
        f"{'' if evidence is None else _pull(evidence, row.name)}</tr>"
        for row in rows
    )
    return f"<tbody>{''.join(lines)}</tbody>"


def _describe_terms(evidence: Mapping[str, float]) -> str:
    """What weighs on the decision besides the columns."""
    terms = {name: value for name, value in evidence.items() if name in TERMS and abs(value) >= MIN_TERM_EVIDENCE}
    if not terms:
        return ""
    rows = (f'<tr><th scope="row">{TERMS[name]}</th>{_pull(evidence, name)}</tr>' for name in terms)
    return f'<table class="pair terms"><tbody>{"".join(rows)}</tbody></table>'


def _cell(spans: list[Span] | None) -> str:
    if spans is None:
        return "<td></td>"
    text = "".join(f"<mark>{escape(span.text)}</mark>" if span.differs else escape(span.text) for span in spans)
    return f'<td><div dir="auto">{text}</div></td>'


def _pull(evidence: Mapping[str, float], field: str) -> str:
    if field not in evidence:
        return "<td><small>not compared</small></td>"
    strongest = max((abs(value) for value in evidence.values() if math.isfinite(value)), default=0) or 1
    share = max(-1, min(1, evidence[field] / strongest))
    if abs(share) < FAINT:
        return "<td><small>says little</small></td>"
    way = "for" if share > 0 else "against"
    return f'<td><small>{way} a match</small><span class="pull {way}" style="width: {abs(share):.0%}"></span></td>'
