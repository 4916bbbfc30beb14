"""The tasks that the app offers."""

from pathlib import Path

from sudowoodo.errors import InputError
from sudowoodo.project.store import Project
from sudowoodo.ui.columns import COLUMNS
from sudowoodo.ui.matching import MATCHING
from sudowoodo.ui.repairing import REPAIRING
from sudowoodo.ui.spec import TaskSpec

TASKS: list[TaskSpec] = [
    MATCHING,
    REPAIRING,
    COLUMNS,
]


def spec_of(project: Project) -> TaskSpec:
    for spec in TASKS:
        if project.task == spec.project.TASK:
            return spec
    raise InputError(f"the project {project.folder} is for {project.task!r}, which this Sudowoodo does not offer")


def opened(folder: Path) -> Project:
    """The project in a folder, as its task's own class."""
    return spec_of(Project(folder)).project(folder)
