"""Every answer that anyone gave about a pair, with who and when. A pair's label is its latest answer."""

import json
from collections.abc import Iterable

import pandas as pd

from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.database import now
from sudowoodo.project.store import Project

Pair = tuple[str, str]
NO_MATCH, MATCH, UNSURE = 0, 1, -1
# Where an answer was given. Those of an audit are held out of the labels until it has been counted.
LABELLING, REVIEW, IMPORT, OPEN_AUDIT, AUDIT = "labelling", "review", "import", "open audit", "audit"

COLUMNS = {"number": int, "left_id": str, "right_id": str, "label": int, "author": str, "time": str, "origin": str}


class Answers:
    """With `linking` false both ids are of one table, and a pair is the same pair either way round."""

    def __init__(self, project: Project, linking: bool) -> None:
        self._database, self.linking = project.database, linking

    def key(self, left_id: str, right_id: str) -> Pair:
        """The one way round in which a pair is stored."""
        return (left_id, right_id) if self.linking or left_id <= right_id else (right_id, left_id)

    def keys(self, pairs: pd.DataFrame) -> list[Pair]:
        return list(map(self.key, pairs.left_id.tolist(), pairs.right_id.tolist(), strict=False))

    def add(self, labels: pd.DataFrame, author: str, origin: str) -> list[int]:
        """Keep all of these answers (left_id, right_id, label) or none, and return their numbers."""
        insert = (
            "INSERT INTO answers (left_id, right_id, given_left, given_right, label, author, time, origin) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING number"
        )
        time = now()
        with self._database.transaction() as connection:
            return [
                connection.execute(insert, (*pair, *pair, int(label), author, time, origin)).fetchone()[0]
                for pair, label in zip(self.keys(labels), labels.label, strict=True)
            ]

    def withdraw(self, numbers: Iterable[int]) -> None:
        """Undo answers. An earlier answer about the same pair counts again."""
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM answers WHERE number = ?", ((int(number),) for number in numbers))

    def has(self, left_id: str, right_id: str) -> bool:
        query = "SELECT 1 FROM answers WHERE left_id = ? AND right_id = ? AND orphan IS NULL LIMIT 1"
        return bool(self._database.rows(query, *self.key(left_id, right_id)))

    def count(self, origin: str | None = None) -> int:
        """How many pairs have been answered, in all or in one place."""
        pairs = "SELECT DISTINCT left_id, right_id FROM answers WHERE orphan IS NULL AND origin = coalesce(?, origin)"
        return self._database.rows(f"SELECT count(*) FROM ({pairs})", origin)[0][0]

    def forget(self, left_id: str, right_id: str) -> None:
        """Withdraw every answer about a pair, which may then be asked again."""
        statement = "DELETE FROM answers WHERE left_id = ? AND right_id = ? AND orphan IS NULL"
        self._database.change(statement, *self.key(left_id, right_id))

    def release_audit(self) -> None:
        self._database.change("UPDATE answers SET origin = ? WHERE origin = ?", AUDIT, OPEN_AUDIT)

    def history(self) -> pd.DataFrame:
        """The answers about items that are in the tables, oldest first, indexed by their numbers."""
        return self._select("orphan IS NULL")

    def latest(self) -> pd.DataFrame:
        """The answer that counts for each pair, "unsure" included."""
        history = self.history()
        return history[history.origin != OPEN_AUDIT].drop_duplicates(PAIR, keep="last")

    def labels(self) -> pd.DataFrame:
        latest = self.latest()
        return latest.loc[latest.label != UNSURE, [*PAIR, "label"]].reset_index(drop=True)

    def exported(self) -> pd.DataFrame:
        """The labels with who gave each and when, in a form that can be imported again."""
        latest = self.latest()
        return latest.loc[latest.label != UNSURE, [*PAIR, "label", "author", "time"]]

    def disagreements(self) -> pd.DataFrame:
        """Each person's last word on the pairs that one calls a match and another does not."""
        last_words = self.history().drop_duplicates([*PAIR, "author"], keep="last")
        sure = last_words[last_words.label != UNSURE]
        return sure[sure.groupby(PAIR).label.transform("nunique") > 1].sort_values(PAIR, kind="stable")

    def orphans(self) -> pd.DataFrame:
        """Answers set aside because an item left the tables, with `orphan`: what was known of both items."""
        orphans = self._select("orphan IS NOT NULL", "orphan")
        return orphans.assign(orphan=orphans.orphan.map(json.loads))

    def move(self, number: int, left_id: str, right_id: str) -> None:
        """Attach an answer to the ids that its items have now."""
        statement = "UPDATE answers SET left_id = ?, right_id = ?, orphan = NULL WHERE number = ?"
        self._database.change(statement, *self.key(left_id, right_id), int(number))

    def set_aside(self, number: int, known: dict) -> None:
        self._database.change("UPDATE answers SET orphan = ? WHERE number = ?", json.dumps(known), int(number))

    def moved(self) -> dict[Pair, Pair | None]:
        """For answers that have moved: from the ids that they were given with to their ids now, or None if orphaned."""
        rows = self._database.rows(
            "SELECT given_left, given_right, left_id, right_id, orphan IS NULL FROM answers "
            "WHERE orphan IS NOT NULL OR given_left != left_id OR given_right != right_id ORDER BY number"
        )
        return {(row[0], row[1]): (row[2], row[3]) if row[4] else None for row in rows}

    def revision(self) -> tuple:
        """Cheap to ask for, and different whenever the labels are."""
        query = "SELECT count(*), max(number) FROM answers WHERE origin != ? AND orphan IS NULL"
        return self._database.rows(query, OPEN_AUDIT)[0]

    def _select(self, condition: str, *more: str) -> pd.DataFrame:
        names = [*COLUMNS, *more]
        rows = self._database.rows(f"SELECT {', '.join(names)} FROM answers WHERE {condition} ORDER BY number")
        return pd.DataFrame(rows, columns=names).astype(COLUMNS).set_index("number")
