"""A short random check of the result, and what it says in words."""

import streamlit as st

from sudowoodo.pairing.audit import DEFAULT_SIZE, Audit, Estimate, Interval
from sudowoodo.project import auditing
from sudowoodo.project.answers import OPEN_AUDIT
from sudowoodo.project.files import digest
from sudowoodo.ui import session
from sudowoodo.ui.answering import Answering
from sudowoodo.ui.bench import workbench
from sudowoodo.ui.pair_view import answer_buttons, pair_table, undo_button
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import counted

SIZES = {DEFAULT_SIZE // 2: "Rough", DEFAULT_SIZE: "Usual", 200: "Thorough"}

st.title("Can I stop?", anchor=False)
project = session.pair_project()
bench, spec = workbench(project), spec_of(project)


@st.fragment
def question(audit: Audit) -> None:
    answering, waiting = (
        Answering(bench, OPEN_AUDIT, digest(audit.sample.to_numpy().tolist())),
        auditing.waiting(project, audit),
    )
    done, size = len(audit.sample) - len(waiting), len(audit.sample)
    st.progress(done / max(size, 1), f"**{done} of {size}** answered. {spec.question}")
    if waiting:
        pair = bench.dealer.deal(answering.person, waiting) or waiting[0]
        answer_buttons(pair, answering.answer, answering.undo)
        pair_table(project, bench.latest().task, pair)
        if st.button("Give up this check", type="tertiary", help="Your answers are kept as labels."):
            project.close_audit()
            st.rerun()
        return
    with st.container(horizontal=True):
        if st.button("Show the estimate", type="primary", shortcut="Enter"):
            auditing.count(project)
            st.rerun()
        undo_button(answering.undo)


def between(interval: Interval, style: str) -> str:
    low, high = format(interval.low, style), format(interval.high, style)
    return f"very likely {low}" if low == high else f"very likely between {low} and {high}"


def findings(estimate: Estimate) -> None:
    wrong, missed = estimate.wrong, estimate.missed
    matches = (
        counted(estimate.matches, "match", "matches") if project.linking else counted(estimate.matches, "matching pair")
    )
    if not auditing.is_current(project):
        st.warning("The result has changed since this check. Check again for an estimate of what you have now.")
    with st.container(border=True):
        st.subheader(f"About {wrong.best:,.0f} of these {matches} {'is' if wrong.best == 1 else 'are'} wrong", False)
        st.write(f"The number is {between(wrong, ',.0f')}.")
        st.subheader(f"About {counted(missed.best, 'true match was', 'true matches were')} missed", False)
        st.write(f"The number is {between(missed, ',.0f')}.")
        st.caption(
            f"Precision {estimate.precision.best:.1%}, {between(estimate.precision, '.1%')}. "
            f"Recall {estimate.recall.best:.1%}, {between(estimate.recall, '.1%')}. "
            "“Very likely” means about nine times in ten."
        )
    st.write(
        f"**What this cannot see:** two {spec.item}s that match but look so different that Sudowoodo never compared "
        "them, and pairs of which you were unsure. Your answers have now become labels, so the mistakes that you "
        "found are mended."
    )
    following = spec.after("audit")
    with st.container(horizontal=True):
        session.link(following.page, f"Good enough: go to {following.title}")
        session.link("label", "Not yet: label some more", ":material/rule:")


def offer(again: bool) -> None:
    size = st.segmented_control(
        "More pairs give a narrower estimate",
        SIZES,
        default=DEFAULT_SIZE,
        required=True,
        format_func=lambda size: f"{SIZES[size]}: {size} pairs",
    )
    if st.button("Check again" if again else "Start the check", type="secondary" if again else "primary"):
        with st.spinner("Drawing pairs at random"):
            auditing.start(bench, size)
        st.rerun()


if audit := auditing.in_progress(project):
    question(audit)
elif estimate := auditing.last_estimate(project):
    findings(estimate)
    offer(again=True)
else:
    st.write(
        "Answer some pairs drawn at random, and Sudowoodo will tell you roughly how many of its matches are wrong and "
        "how many it has missed. It does not learn from these answers until they have been counted."
    )
    offer(again=False)
