"""A job as the user sees it: progress, time left and Cancel while it runs, and why it ended if it did not finish."""

from collections.abc import Callable

import streamlit as st

from sudowoodo.project import jobs
from sudowoodo.project.store import Project
from sudowoodo.ui.text import duration, plain

SECONDS_BETWEEN_LOOKS = 0.5
ENDINGS = {
    jobs.CANCELLED: "The last run was cancelled.",
    jobs.KILLED: "The last run was stopped from outside, perhaps by a restart or for lack of memory.",
    jobs.FAILED: "The last run failed:",
}

Details = Callable[[jobs.Job], object]


def watch(project: Project, name: str, details: Details = lambda job: None, expected_seconds: float = 0) -> bool:
    """Show the job and tell whether it is running. The whole page is drawn again when it ends."""
    job = jobs.status(project, name)
    if job and job.state in ENDINGS:
        notice = st.info if job.state == jobs.CANCELLED else st.error
        notice(f"{ENDINGS[job.state]} {plain(job.error)}\n\nNothing is lost, and you can start it again.")
    if not job or job.state != jobs.RUNNING:
        return False
    _progress(project, name, details, expected_seconds)
    return True


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _progress(project: Project, name: str, details: Details, expected_seconds: float) -> None:
    job = jobs.status(project, name)
    if not job or job.state != jobs.RUNNING:
        st.rerun()
    # A job knows only how long its present stage has to go.
    left = max(job.seconds_left or 0, expected_seconds - job.seconds)
    share = job.seconds / (job.seconds + max(left, 1)) if expected_seconds else job.done / max(job.total, 1)
    outlook = f"About {duration(left)} left." if left else f"{duration(job.seconds)} so far."
    st.progress(min(max(share, 0.0), 1.0), f"{plain(job.stage)}. {outlook}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", key=f"cancel-{name}", on_click=jobs.cancel, args=(project, name))
        st.caption("You can close this tab: the work goes on.")
    details(job)
