"""The SQLite file of a project: its schema, its version and its transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

from sudowoodo.errors import InputError

FILE_NAME = "project.sqlite"
FORMAT = 1
BUSY_SECONDS = 60

SCHEMA = (
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE tables (
        name TEXT PRIMARY KEY, digest TEXT NOT NULL, source TEXT NOT NULL, row_count INTEGER NOT NULL)""",
    """CREATE TABLE answers (
        number INTEGER PRIMARY KEY AUTOINCREMENT, left_id TEXT NOT NULL, right_id TEXT NOT NULL,
        label INTEGER NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL, origin TEXT NOT NULL,
        given_left TEXT NOT NULL, given_right TEXT NOT NULL, orphan TEXT)""",
    "CREATE INDEX answers_by_pair ON answers (left_id, right_id)",
    """CREATE TABLE decisions (
        number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, body TEXT NOT NULL,
        author TEXT NOT NULL, time TEXT NOT NULL)""",
    """CREATE TABLE jobs (
        name TEXT PRIMARY KEY, state TEXT NOT NULL, pid INTEGER NOT NULL, started REAL NOT NULL,
        report TEXT NOT NULL)""",
    f"PRAGMA user_version = {FORMAT}",
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """Connects anew for each transaction, so that any thread of any process may use it."""

    # By file, so that two objects for one project do not wait for each other within a thread.
    _open: ClassVar[dict[Path, threading.local]] = {}

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._local = self._open.setdefault(self.path, threading.local())

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends. A transaction inside another is part of the outer one."""
        if outer := getattr(self._local, "connection", None):
            yield outer
            return
        try:
            uri = f"file:{quote(bytes(self.path))}?mode=rw"  # SQLite refuses `as_uri()` of a network share.
            with closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
                # A rollback journal, unlike a write-ahead log, works on network drives and leaves one file to copy.
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._local.connection, self._local.afterwards = connection, []
                yield connection
                connection.execute("COMMIT")
        except sqlite3.OperationalError as error:
            failure = "nothing was saved to" if write else "cannot read"
            raise OSError(f"{failure} the project {self.path.parent}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is damaged or is not a Sudowoodo project: {error}") from error
        finally:
            self._local.connection = None
        for action in self._local.afterwards:
            action()

    def after_commit(self, action: Callable[[], object]) -> None:
        """Run `action` once the outermost transaction is on disk, or now if none is open."""
        with self.transaction(write=False):
            self._local.afterwards.append(action)

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self.transaction(write=False) as connection:
            return connection.execute(query, values).fetchall()

    def change(self, statement: str, *values: object) -> None:
        with self.transaction() as connection:
            connection.execute(statement, values)

    def stored_format(self) -> int:
        """The format that the file was written in, or 0 while it is still empty."""
        return self.rows("PRAGMA user_version")[0][0]

    def lay_out(self) -> None:
        for statement in SCHEMA:
            self.change(statement)
