"""A matching result as it stood at one moment, kept with the tables that it was about."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sudowoodo.matching.inputs import InputTable
from sudowoodo.matching.numbering import Numbering, Standing
from sudowoodo.project.following import follow_table
from sudowoodo.project.store import StoredTable
lazy from sudowoodo.project.matching import MatchingProject

# The result as it last left the project, and as it was before the last addition.
HANDED_OUT, BEFORE_ADDING = "handed out", "before adding"
PARTS = ("numbers", "links", "corrected")


class Snapshot:
    def __init__(self, project: MatchingProject, name: str) -> None:
        self._project, self._name = project, name

    @property
    def exists(self) -> bool:
        return self._project.get(self._name) is not None

    def write(self, standing: Standing) -> None:
        """About the project's tables as they are now."""
        project, name = self._project, self._name
        with project.transaction():
            self.delete()
            for side, table in project.sides().items():
                project.name_table(f"{name}/{side}", table)
            for part, values in zip(
                PARTS, (standing.numbering.earlier, standing.links, standing.corrected), strict=True
            ):
                project.put_table(f"{name}/{part}", pd.DataFrame(values).rename(columns=str))
            project.update(**{name: {"highest": standing.numbering.highest, "id_columns": project.id_columns}})

    def delete(self) -> None:
        with self._project.transaction():
            self._project.drop_attachments(self._name)
            self._project.update(**{self._name: None})

    def sides(self) -> dict[str, StoredTable]:
        kept = self._project.attachments(self._name)
        return {side: kept[side] for side in ("left", "right") if side in kept}

    def read(self) -> Standing:
        """In the items of its own tables."""
        numbers, links, corrected = (self._project.table(f"{self._name}/{part}").to_numpy() for part in PARTS)
        return Standing(Numbering(numbers.ravel(), self._project.get(self._name)["highest"]), links, corrected.ravel())

    def extended(self) -> Standing:
        """In the items of the project's tables, which have only been added to since."""
        then, now = ([table.row_count for table in sides.values()] for sides in (self.sides(), self._project.sides()))
        return self.read().moved(_as_items([np.arange(count) for count in then], now), sum(now))

    def followed(self, tables: Sequence[InputTable]) -> Standing | None:
        """In the items of the project's `tables`, which may have been replaced since. None if it knows none of them."""
        project, sides = self._project, self.sides()
        if list(sides) != list(project.sides()):
            return None
        if _digests(sides) == _digests(project.sides()):
            return self.read()
        places = []
        for stored, id_column, new in zip(sides.values(), project.get(self._name)["id_columns"], tables, strict=False):
            old = InputTable.check(project.read(stored), id_column, "the old table")
            followed = follow_table(old.cells.set_axis(old.ids), id_column, new)
            places.append(new.ids.get_indexer(followed.reindex(old.ids)))
        counts = [len(table.ids) for table in tables]
        items = _as_items(places, counts)
        return self.read().moved(items, sum(counts)) if (items >= 0).any() else None


def _as_items(rows: list[np.ndarray], counts: list[int]) -> np.ndarray:
    """From the rows of tables of these lengths. A row of -1 stays so."""
    firsts = np.cumsum([0, *counts])
    return np.concatenate([np.where(part < 0, -1, part + first) for part, first in zip(rows, firsts, strict=False)])


def _digests(sides: dict[str, StoredTable]) -> list[str]:
    return [table.digest for table in sides.values()]
