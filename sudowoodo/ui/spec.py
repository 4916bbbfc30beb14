"""How a task tells the app about itself: its project, its pages in order and its samples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sudowoodo.project.store import Project

State = Literal["done", "out of date", "running"] | None
# The setting that holds the project's edition and revision as they were at the last download.
EXPORTED = "exported"


def export_state(project: Any) -> State:
    if not (exported := project.get(EXPORTED)):
        return None
    return "done" if exported == [project.edition, *project.revision()] else "out of date"


@dataclass(frozen=True)
class Step:
    """A page, pages/<page>.py. `state` is given the project on every run, so it reads the store and no more."""

    page: str
    title: str
    icon: str
    state: Callable[[Any], State] = lambda project: None
    optional: bool = False


@dataclass(frozen=True)
class Sample:
    """`fill` puts the sample into a new project, which then opens at `page`."""

    title: str
    fill: Callable[[Any], object]
    page: str


@dataclass(frozen=True)
class TaskSpec:
    """`item` and `question` are the words in which the pages that tasks share speak of this one."""

    project: type[Project]
    title: str
    blurb: str
    icon: str
    steps: tuple[Step, ...]
    samples: tuple[Sample, ...]
    item: str = "record"
    question: str = "Are these two the same thing?"
    highlights: bool = True
    """False where two items that match need share no text, so that marking differences would mark it all."""

    def after(self, page: str) -> Step:
        """The next step that is not optional."""
        position = [step.page for step in self.steps].index(page)
        return next(step for step in self.steps[position + 1 :] if not step.optional)

    def resume_at(self, project: Project) -> Step:
        """The first step that is still to be done, or else the last that is not optional."""
        steps = [step for step in self.steps if not step.optional]
        return next((step for step in steps if step.state(project) != "done"), steps[-1])
