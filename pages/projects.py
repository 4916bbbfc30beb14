"""Start a project or a sample, and reopen, rename, download, restore or delete one."""

from functools import partial
from pathlib import Path

import streamlit as st

from sudowoodo.project import workspace
from sudowoodo.project.store import Project
from sudowoodo.ui import notices, session
from sudowoodo.ui.navigation import LONGEST_NAME
from sudowoodo.ui.spec import TaskSpec
from sudowoodo.ui.tasks import TASKS, opened, spec_of
from sudowoodo.ui.text import plain, shortened

home = workspace.Workspace.from_environment()


@st.dialog("New project")
def start(spec: TaskSpec) -> None:
    with st.form("new", border=False):
        name = st.text_input("What shall it be called?", spec.title, max_chars=LONGEST_NAME)
        if st.form_submit_button("Create", type="primary"):
            with notices.errors():
                session.open_project(home.create(spec.project, name).folder, spec.steps[0].page)


@st.dialog("Rename")
def rename(project: Project) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", project.name, max_chars=LONGEST_NAME, required=True)
        if st.form_submit_button("Rename", type="primary") and name.strip():
            project.update(name=name.strip())
            st.rerun()


@st.dialog("Delete this project?")
def confirm_deletion(project: Project) -> None:
    st.write(
        f"**{plain(project.name)}** will be deleted, with its copy of the tables and every answer in it. "
        "This cannot be undone. The files that you uploaded stay where they are."
    )
    with st.container(horizontal=True):
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            workspace.delete(project)
            st.rerun()


def task_card(spec: TaskSpec) -> None:
    with st.card(spec.title, icon=spec.icon):
        st.write(spec.blurb)
        if st.button("Start with your own files", type="primary", key=f"start-{spec.project.TASK}"):
            start(spec)
        with st.container(gap=None):
            for sample in spec.samples:
                if st.button(f"Try a sample: {sample.title}", type="tertiary", icon=":material/play_arrow:"):
                    project = home.create(spec.project, f"Sample: {sample.title}")
                    sample.fill(project)
                    session.open_project(project.folder, sample.page)


def project_row(key: str, folder: Path) -> None:
    project = opened(folder)
    spec = spec_of(project)
    sources = ", ".join(table.source for table in project.tables().values() if table.source)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            st.write(f"**{plain(project.name)}**")
            st.caption(plain(shortened(f"{spec.title} · {project.get('created')[:10]} · {sources or 'no tables'}", 90)))
        if st.button("Open", key=f"open-{key}", type="primary"):
            session.open_project(folder, spec.resume_at(project).page)
        if st.button("Rename", key=f"rename-{key}"):
            rename(project)
        st.download_button(
            "Download",
            partial(workspace.pack, project),
            f"{key}.sudowoodo.zip",
            key=f"pack-{key}",
            help="The tables, settings and answers as one file, to keep or to pass on.",
            on_click="ignore",
        )
        if st.button("Delete", key=f"delete-{key}"):
            confirm_deletion(project)


st.title("What would you like to do?", anchor=False)
st.caption("Your data stays on the computer that runs this app, and your work is saved as you go.")
for spec, column in zip(TASKS, st.columns(len(TASKS)), strict=True):
    with column:
        task_card(spec)

if folders := home.folders():
    st.header("Your projects", anchor=False)
for key, folder in folders.items():
    with notices.errors():
        project_row(key, folder)

with st.expander("Restore a downloaded project"):
    packed = st.file_uploader("The .sudowoodo.zip file", type="zip")
    if st.button("Restore", disabled=not packed) and packed:
        with notices.errors():
            restored = opened(home.restore(packed.getvalue(), packed.name))
            session.open_project(restored.folder, spec_of(restored).resume_at(restored).page)
