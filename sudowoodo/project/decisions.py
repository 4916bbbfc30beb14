"""A log of what people decided, for whatever is not a label on a pair: a repair approved, a type named."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sudowoodo.project.database import now
from sudowoodo.project.store import Project


class Decisions:
    """The decisions of one kind, oldest first. Each is a mapping of JSON values, and has a number for undoing it."""

    def __init__(self, project: Project, kind: str) -> None:
        self._database, self._kind = project.database, kind

    def add(self, decisions: Iterable[Mapping[str, Any]], author: str) -> list[int]:
        """Keep all of them or none, and return their numbers."""
        insert = "INSERT INTO decisions (kind, body, author, time) VALUES (?, ?, ?, ?) RETURNING number"
        time = now()
        with self._database.transaction() as connection:
            rows = ((self._kind, json.dumps(decision), author, time) for decision in decisions)
            return [connection.execute(insert, row).fetchone()[0] for row in rows]

    def withdraw(self, numbers: Iterable[int]) -> None:
        with self._database.transaction() as connection:
            rows = ((self._kind, int(number)) for number in numbers)
            connection.executemany("DELETE FROM decisions WHERE kind = ? AND number = ?", rows)

    def history(self, *keys: str, after: int = 0) -> pd.DataFrame:
        """A row per decision past the number `after`, indexed by number: the values under `keys`, author and time."""
        query = "SELECT number, body, author, time FROM decisions WHERE kind = ? AND number > ? ORDER BY number"
        rows = [
            (number, *map(json.loads(body).get, keys), author, time)
            for number, body, author, time in self._database.rows(query, self._kind, after)
        ]
        return pd.DataFrame(rows, columns=["number", *keys, "author", "time"]).set_index("number")

    def revision(self) -> tuple:
        """Cheap to ask for, and different whenever the history is."""
        return self._database.rows("SELECT count(*), max(number) FROM decisions WHERE kind = ?", self._kind)[0]
