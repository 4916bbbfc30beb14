"""A project on column types: a sample of every column, the labels, and the names that people have given."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import ClassVar

import pandas as pd

from sudowoodo.columns.settings import AVERAGE, RECIPE, check_count
from sudowoodo.encoding import cost
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.decisions import Decisions
from sudowoodo.project.pair_project import PairProject
lazy from sudowoodo.columns import finder, sources
lazy from sudowoodo.columns.finder import TypeFinder

COLUMNS = "columns"


class ColumnsProject(PairProject["TypeFinder"]):
    """Its settings are `TypeFinder`'s arguments. The tables themselves are not kept."""

    TASK = "columns"
    RECIPE = RECIPE
    PREPARED_FROM = ("values_only", *PairProject.PREPARED_FROM)
    DECIDED_BY: ClassVar[dict[str, object]] = {"rho": None, "detail": 0, "linkage": AVERAGE}

    def columns(self) -> pd.DataFrame:
        """As `sample_columns` gives them."""
        return self.table(COLUMNS).set_index("id")

    def add_tables(self, columns: pd.DataFrame) -> list[str]:
        """Keep these columns beside the others. A table takes the place of any of the same name: those are returned."""
        replaced = []
        with self.transaction():
            if self.tables():
                stored = self.columns()
                replaced = stored.table[stored.table.isin(columns.table)].unique().tolist()
                order = pd.Index(pd.concat([stored.table, columns.table]).unique())
                columns = pd.concat([stored[~stored.table.isin(columns.table)], columns])
                columns = columns.sort_values("table", key=order.get_indexer, kind="stable")
            check_count(len(columns))
            self._keep(columns)
        return replaced

    def remove_tables(self, names: Collection[str]) -> None:
        """Their labels are kept, and count again if the tables come back."""
        with self.transaction():
            stored = self.columns()
            self._keep(stored[~stored.table.isin(list(names))])

    def _keep(self, columns: pd.DataFrame) -> None:
        self._follow(self.columns() if self.tables() else columns, columns)
        self.put_table(COLUMNS, columns.reset_index() if len(columns) else None)
        self.tidy()

    def _follow(self, old: pd.DataFrame, new: pd.DataFrame) -> None:
        """A column without a real header is known by its values. If those change, its id may mean another column."""
        answers, before, after = self.answers, _identities(old), _identities(new)
        changed = {id for id in old.index[old.header == ""] if before[id] != after.get(id)}
        if unnamed := changed & set(self.names()):
            self.name_columns(dict.fromkeys(sorted(unnamed)), author="")
        for number, left, right in answers.history()[PAIR].itertuples():
            if changed & {left, right}:
                answers.set_aside(number, {"left": before.get(left, {}), "right": before.get(right, {})})
        for number, left, right, known in answers.orphans()[[*PAIR, "orphan"]].itertuples():
            if known == {"left": after.get(left), "right": after.get(right)}:
                answers.move(number, left, right)

    def build(self) -> TypeFinder:
        return finder.TypeFinder(
            sources.Collection(self.columns(), []),
            values_only=self.get("values_only", False),
            recipe=self.recipe,
            seed=self.get("seed", 0),
        )

    def pretraining_seconds(self, recipe: Recipe) -> float:
        halves = 2 * sum(table.row_count for table in self.tables().values())
        return cost.pretraining_seconds(replace(recipe, epochs=recipe.epochs or 0), halves)

    @property
    def edits(self) -> Decisions:
        return Decisions(self, "names")

    def name_columns(self, names: Mapping[str, str | None], author: str) -> list[int]:
        """Keep one edit, in which None takes a column's name away. `edits.withdraw` undoes it."""
        return self.edits.add([{"names": names}], author)

    def names(self) -> dict[str, str]:
        """The type that each named column was last put in."""
        latest = {id: name for edit in self.edits.history("names").names for id, name in edit.items()}
        return {id: name for id, name in latest.items() if name}

    def revision(self) -> tuple:
        with self.database.transaction(write=False):
            return (*super().revision(), *self.edits.revision())

    def update_task(self, task: TypeFinder) -> None:
        super().update_task(task)
        task.names = {id: name for id, name in self.names().items() if id in task.left_ids}


def _identities(columns: pd.DataFrame) -> dict[str, dict[str, str]]:
    rows = columns[["header", "values"]].itertuples()
    return {id: {"id": id, "values": "" if header else ", ".join(values)} for id, header, values in rows}
