"""A matching project: what the command and the app both call to keep two tables, or one, and the work on them."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import pandas as pd

from sudowoodo.errors import InputError
from sudowoodo.matching.inputs import InputTable
from sudowoodo.progress import Progress
from sudowoodo.project import retraining, rules
from sudowoodo.project.additions import Additions
from sudowoodo.project.orphans import SIDES, replace_tables
from sudowoodo.project.pair_project import PairProject
from sudowoodo.project.snapshots import BEFORE_ADDING, HANDED_OUT, Snapshot
from sudowoodo.project.store import StoredTable
lazy from sudowoodo.matching.changes import standing_of
lazy from sudowoodo.matching.fields import Field
lazy from sudowoodo.matching.matcher import Matcher
lazy from sudowoodo.pairing.ids import Ids

IdColumns = tuple[str | None, str | None]


def load_matcher(folder: Path | str) -> Matcher:
    """The matcher of a project, with its labels and settings: for `lookup`, `explain`, `clusters` and the rest."""
    return MatchingProject(folder).load()


class MatchingProject(PairProject["Matcher"]):
    """Its settings are `Matcher`'s arguments."""

    TASK = "match"
    PREPARED_FROM = ("id_columns", "ignore", "fields", *PairProject.PREPARED_FROM)
    DECIDED_BY: ClassVar[dict[str, object]] = {**PairProject.DECIDED_BY, "relation": None}

    @property
    def linking(self) -> bool:
        return "right" in self.tables()

    @property
    def id_columns(self) -> IdColumns:
        left, right = self.get("id_columns", (None, None))
        return left, right

    @property
    def additions(self) -> Additions:
        return Additions(self)

    def sides(self) -> dict[str, StoredTable]:
        """The left table, and the right one if there is one."""
        stored = self.tables()
        return {side: stored[side] for side in SIDES if side in stored}

    def inputs(self, matcher: Matcher) -> dict[str, InputTable]:
        """The same tables, from a matcher that has read them already."""
        return {
            side: InputTable(getattr(matcher, side), matcher.ids.of_side(side), id_column, table.source or "the table")
            for (side, table), id_column in zip(self.sides().items(), self.id_columns, strict=False)
        }

    def keep_tables(
        self,
        left: pd.DataFrame,
        right: pd.DataFrame | None = None,
        *,
        id_column: str | IdColumns | None = None,
        pairs: pd.DataFrame | None = None,
        sources: tuple[str, str] = ("", ""),
    ) -> None:
        """Make these the project's tables, with any rows that were added since they were made.

        Answers follow their records or are set aside, in the same transaction.
        """
        given = id_column if isinstance(id_column, tuple) else (id_column, id_column)
        checked = [
            InputTable.check(table, name, "the table" if right is None else f"the {side} table")
            for table, name, side in zip((left, right), given, SIDES, strict=True)
            if table is not None
        ]
        if pairs is not None:  # Here a bad pair can still be named by its line in the file.
            Ids(*(table.ids for table in checked)).read_pairs(pairs)
        with self.transaction():
            self.put_table("pairs", pairs)
            self.swap_tables(list(map(self.additions.carried_into, checked, SIDES, strict=False)), sources)

    def swap_tables(self, tables: Sequence[InputTable], sources: Sequence[str]) -> None:
        """The part of `keep_tables` that makes exactly these the tables. Needs a transaction."""
        new, before = [tables[0], tables[-1]], self.fingerprint("id_columns")
        old_tables, old_id_columns = list(self.sides().values()), self.id_columns
        self.put_table("left", new[0].cells, sources[0])
        self.put_table("right", new[1].cells if len(tables) == 2 else None, sources[-1])
        self.update(id_columns=[table.id_column for table in new])
        self.tidy()
        if self.fingerprint("id_columns") == before:
            return
        Snapshot(self, BEFORE_ADDING).delete()
        self._forget_missing_columns(*(table.cells.drop(columns=table.id_column or []) for table in new))
        if self.database.rows("SELECT 1 FROM answers LIMIT 1"):
            old = [
                InputTable.check(self.read(table), name, "the old table")
                for table, name in zip((old_tables[0], old_tables[-1]), old_id_columns, strict=True)
            ]
            replace_tables(self.answers, old, new, edition=before, was_linking=len(old_tables) == 2)

    def build(self) -> Matcher:
        stored, fields = self.tables(), self.get("fields")
        if not stored:
            raise InputError(f"the project {self.folder} has no tables yet")
        left, right, pairs = (self.table(name) if name in stored else None for name in (*SIDES, "pairs"))
        matcher = Matcher(
            left,
            right,
            id_column=self.id_columns,
            ignore=self.get("ignore", ()),
            fields=fields and [Field(*map(tuple, field)) for field in fields],
            pairs=pairs,
            recipe=self.recipe,
            seed=self.get("seed", 0),
        )
        self._recall_numbers(matcher)
        return matcher

    def hand_out(self, matcher: Matcher) -> None:
        """Say that this result leaves the project. Its clusters keep their numbers, and changes count from it."""
        matcher.decisions()  # Fitting can take seconds, for which other writers should not wait.
        with self.transaction():
            if len(matcher.ids) != sum(table.row_count for table in self.sides().values()):
                raise InputError("the tables were changed meanwhile: try again")
            self._recall_numbers(matcher)
            standing = standing_of(matcher)
            Snapshot(self, HANDED_OUT).write(standing)
        matcher.numbering = standing.numbering

    def _recall_numbers(self, matcher: Matcher) -> None:
        if standing := Snapshot(self, HANDED_OUT).followed(list(self.inputs(matcher).values())):
            matcher.numbering = standing.numbering

    def retrain(self, progress: Progress, label_count: int) -> None:
        """A job: train the encoder again, and keep the result if it is better."""
        retraining.run_round(self, label_count, progress)

    def revision(self) -> tuple:
        with self.database.transaction(write=False):
            return (*super().revision(), self.get(rules.SETTING), self.find_encoder_round(self.edition))

    def update_task(self, task: Matcher) -> None:
        super().update_task(task)
        rules.give(self, task)

    def fields(self, task: Matcher) -> Sequence[Field]:
        return task.fields

    def ignore(self, columns: Sequence[str]) -> None:
        """Leave these columns out of every comparison, and so out of any pairing of columns that was chosen."""
        sides = [
            [[name for name in names if name not in columns] for names in field] for field in self.get("fields", [])
        ]
        self.update(ignore=list(columns) or None, fields=[field for field in sides if all(field)] or None)

    def _forget_missing_columns(self, left: pd.DataFrame, right: pd.DataFrame) -> None:
        fields = self.get("fields", []) if self.linking else []
        fitting = all(set(on_left) <= set(left) and set(on_right) <= set(right) for on_left, on_right in fields)
        ignore = [column for column in self.get("ignore", []) if column in left or column in right]
        self.update(fields=fields if fields and fitting else None, ignore=ignore or None)
