"""Move a project to its next edition without training, when the prepared state for it has been made already."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from sudowoodo.errors import InputError
from sudowoodo.project import files
from sudowoodo.project.pair_project import PairProject
from sudowoodo.project.store import LOCK

WAITING = "next"


@contextmanager
def next_edition(project: PairProject, save: Callable[[Path], object], after: str) -> Iterator[None]:
    """A transaction in which to change the tables. They and the state that `save` writes count together or not at all.

    Refused unless the project is still at the edition `after`, whose state is kept for going back.
    """
    waiting = project.prepared_folder(WAITING)
    with FileLock(project.folder / LOCK):
        _refuse_unless_at(project, after)
        files.keep_only(waiting.parent, {project.prepared_folder(after).name})
        with files.appearing(waiting) as draft:
            draft.mkdir()
            save(draft)
        with project.transaction():
            _refuse_unless_at(project, after)
            yield
            files.move(waiting, project.prepared_folder(project.edition))


def _refuse_unless_at(project: PairProject, edition: str) -> None:
    if project.edition != edition:
        raise InputError("the project was changed meanwhile, so nothing was added: try again")
