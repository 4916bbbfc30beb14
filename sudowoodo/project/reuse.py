"""Next month's file: add its rows to a matching project, or judge it by the project's model. Neither trains."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError
from sudowoodo.matching.arrivals import Arrival, sort_rows
from sudowoodo.matching.changes import Changes, standing_of
from sudowoodo.matching.headers import Fitted, fit, likeness
from sudowoodo.matching.inputs import InputTable
from sudowoodo.matching.numbering import Numbering, Standing
from sudowoodo.progress import Progress, Step, silent
from sudowoodo.project import files, orphans, rules
from sudowoodo.project.additions import Addition
from sudowoodo.project.editions import next_edition
from sudowoodo.project.snapshots import BEFORE_ADDING, HANDED_OUT, Snapshot
lazy from sudowoodo.matching.matcher import Matcher
lazy from sudowoodo.project.matching import MatchingProject


class NewFile(NamedTuple):
    """`side` says which of two tables it belongs with. That is needed only for a lone file whose columns do not."""

    table: pd.DataFrame
    name: str = "the new table"
    side: str | None = None


class Added(NamedTuple):
    """`arrivals` tells what became of the rows of each file, in the files' order."""

    matcher: Matcher
    arrivals: list[Arrival]
    changes: Changes


class Reuse:
    """A project's tables, labels and model as they are now, set to work on one later file, or on one for each table.

    `matcher` is the project's, for a caller that has loaded it already.
    """

    def __init__(self, project: MatchingProject, progress: Progress = silent, matcher: Matcher | None = None) -> None:
        if "pairs" in project.tables():
            raise InputError(f"{project.folder} judges a given list of pairs, so it has no use for other rows")
        progress(Step("Opening the project"))
        self._project, self._progress, self._edition = project, progress, project.edition
        self._matcher = matcher or project.load(progress)
        self._tables = project.inputs(self._matcher)

    def sort(self, *new: NewFile, reused_ids: str | None = None) -> list[Arrival]:
        """What `add` would make of the rows of each file."""
        return list(self._sorted(self._fitted(new), reused_ids)[0].values())

    def add(self, *new: NewFile, reused_ids: str | None = None) -> Added:
        """Keep the new rows and the corrections, all or none.

        Changes count from the result that was last handed out. The files of the last addition, given again, add
        nothing and have the same changes as they had then.
        """
        project, matcher, fitted = self._project, self._matcher, self._fitted(new)
        arrivals, digests = self._sorted(fitted, reused_ids)
        before = Snapshot(project, HANDED_OUT).followed(list(self._tables.values())) or standing_of(matcher)
        if rows := {side: arrival.rows for side, arrival in arrivals.items() if len(arrival.rows)}:
            corrected = [
                matcher.ids.items(arrival.corrected[id_column], side)
                for side, arrival in arrivals.items()
                if (id_column := self._tables[side].id_column)
            ]
            before = replace(before, corrected=np.concatenate([before.corrected, *corrected]))
            matcher = matcher.add(rows.get("left"), rows.get("right"), progress=self._progress)
            with self._keeping(matcher, before):
                project.additions.record(arrivals, {side: file.table.title for side, file in fitted.items()}, digests)
            project.update_task(matcher)
        last = {(addition.side, addition.digest) for addition in project.additions.last()}
        if digests.items() <= last and project.additions.can_undo:
            before = Snapshot(project, BEFORE_ADDING).extended()
        if rows:
            matcher.numbering = before.numbering
        return Added(matcher, list(arrivals.values()), Changes(matcher, before))

    @contextmanager
    def _keeping(self, grown: Matcher, before: Standing) -> Iterator[None]:
        """One transaction, in which the block sees the old tables."""
        self._progress(Step("Saving"))
        project = self._project
        with next_edition(project, grown.save, after=self._edition):
            Snapshot(project, BEFORE_ADDING).write(before)
            yield
            for side, table in project.sides().items():
                project.put_table(side, getattr(grown, side), table.source)
            Snapshot(project, HANDED_OUT).write(Snapshot(project, BEFORE_ADDING).extended())
            project.close_audit()
            orphans.bring_back(project.answers, list(project.inputs(grown).values()))

    def apply(self, *new: NewFile) -> Matcher:
        """Match other rows and leave the project as it is. A lone file is linked with the project's other table."""
        cells = {side: file.table.cells for side, file in self._fitted(new).items()}
        matcher = self._matcher.apply(cells.get("left"), cells.get("right"), progress=self._progress)
        rules.give(self._project, matcher)
        return matcher

    def notes(self, *new: NewFile) -> list[str]:
        """What a user should know of the files' columns."""
        return [note for file in self._fitted(new).values() for note in file.notes]

    def _fitted(self, new: Sequence[NewFile]) -> dict[str, Fitted]:
        if len(new) > len(self._tables) or any(file.side not in (None, *self._tables) for file in new):
            raise InputError("this project finds the duplicates in one table: give one file at a time, and no side")
        sides = list(self._tables) if len(new) == len(self._tables) else [self._side_of(new[0])]
        ignored = self._project.get("ignore", ())
        return {
            file.side or side: fit(file.table, file.name, self._tables[file.side or side], ignored)
            for file, side in zip(new, sides, strict=True)
        }

    def _side_of(self, file: NewFile) -> str:
        left, right = (likeness(file.table, table) for table in self._tables.values())
        if left == right and not file.side:
            raise InputError(f"{file.name} could belong with either table: give its side, left or right")
        return file.side or ("left" if left > right else "right")

    def _sorted(self, fitted: dict[str, Fitted], reused_ids: str | None) -> tuple[dict[str, Arrival], dict[str, str]]:
        """Each side's rows, and the digest of its file. A file seen before must not take back later corrections."""
        digests = {side: files.table_digest(file.table.cells) for side, file in fitted.items()}
        return {
            side: Arrival.of(file, file.table.cells[:0])
            if self._project.additions.has_seen(side, digests[side])
            else sort_rows(file, self._tables[side], reused_ids)
            for side, file in fitted.items()
        }, digests


def last_changes(matcher: Matcher, project: MatchingProject) -> Changes:
    """From the result as it was handed out before the last addition to the matcher's. Needs `can_undo`."""
    return Changes(matcher, Snapshot(project, BEFORE_ADDING).extended())


def undo(project: MatchingProject) -> list[Addition]:
    """Take back the last addition, and return it. Answers about its rows are set aside until they are added again."""
    with project.transaction():
        if not project.additions.can_undo:
            raise InputError("there is nothing to take back: only the last addition can be, until a table is replaced")
        handed_out, before = Snapshot(project, HANDED_OUT), Snapshot(project, BEFORE_ADDING)
        last, stored, standing = project.additions.last(), before.sides().values(), before.read()
        tables = [
            InputTable.check(project.read(table), id_column, "the earlier table")
            for table, id_column in zip(stored, project.id_columns, strict=False)
        ]
        project.swap_tables(tables, [table.source for table in stored])
        project.additions.forget_last()
        # The numbers of the clusters that go may be in use elsewhere by now, so they are not given out again.
        numbering = Numbering(standing.numbering.earlier, handed_out.read().numbering.highest)
        handed_out.write(Standing(numbering, standing.links))
    return last
