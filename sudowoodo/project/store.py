"""A project on disk, whatever its task: settings, tables and prepared state."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd
from filelock import FileLock

from sudowoodo import __version__
from sudowoodo.errors import InputError
from sudowoodo.project import files
from sudowoodo.project.database import FILE_NAME, FORMAT, Database, now
from sudowoodo.project.feature_version import compute_feature_fingerprint

# Part of format 1: stored audits, exports and fine-tuned scores name fingerprints that were made with it.
_FINGERPRINT_SALT = "0.1.0.dev0"
TABLES, PREPARED, LOCK = "tables", "prepared", "prepared.lock"


@dataclass(frozen=True)
class StoredTable:
    digest: str
    source: str  # the name of the file that it was read from
    row_count: int


class Project:
    """One folder that any number of threads and processes may share. A call that returned is on disk.

    Each task has a subclass, which sets `TASK`. This class itself opens a project of any task.
    """

    TASK: ClassVar[str | None] = None

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).resolve()
        self.database = Database(self.folder)
        stored_format = self.database.stored_format() if self.database.path.is_file() else 0
        if not stored_format:
            raise InputError(f"{folder} is not a Sudowoodo project")
        if stored_format > FORMAT:
            raise InputError(
                f"the project {folder} was saved by a newer Sudowoodo (format {stored_format}; "
                f"version {__version__} reads format {FORMAT}): upgrade Sudowoodo to open it"
            )
        self.task: str = self.get("task")
        if self.TASK not in (None, self.task):
            raise InputError(f"{folder} is a {self.task!r} project, not a {self.TASK!r} one: choose another folder")

    @classmethod
    def at(cls, folder: Path | str, name: str | None = None) -> Self:
        """Open the project in `folder`, making it first if the folder is new or empty."""
        path = Path(folder).resolve()
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = Database(path)
        entries = {entry.name for entry in path.glob("[!.]*")}
        if entries and not database.path.exists():
            raise InputError(f"{folder} holds other files: give the project a new or empty folder")
        if FILE_NAME not in entries:
            database.path.touch()
        if not database.stored_format():
            with database.transaction():
                if not database.stored_format():  # Another process may have got there first.
                    database.lay_out()
                    _write_settings(database, {"task": cls.TASK, "name": name or path.name, "created": now()})
        return cls(folder)

    @property
    def name(self) -> str:
        return self.get("name")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make several changes as one: after a crash, all of them are there or none."""
        with self.database.transaction() as connection:
            yield connection

    def get(self, key: str, default: Any = None) -> Any:
        rows = self.database.rows("SELECT value FROM settings WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def update(self, **settings: Any) -> None:
        """Keep settings, which are anything that JSON can hold. None puts a setting back to its default."""
        _write_settings(self.database, settings)

    def tables(self) -> dict[str, StoredTable]:
        """The tables that the task works on."""
        return {name: table for name, table in self.every_table().items() if "/" not in name}

    def attachments(self, group: str) -> dict[str, StoredTable]:
        """The tables named "GROUP/NAME", by NAME. They are kept like the others, but make no prepared state stale."""
        named = self.every_table().items()
        return {name.removeprefix(f"{group}/"): table for name, table in named if name.startswith(f"{group}/")}

    def every_table(self) -> dict[str, StoredTable]:
        rows = self.database.rows("SELECT name, digest, source, row_count FROM tables ORDER BY rowid")
        return {name: StoredTable(*details) for name, *details in rows}

    def table(self, name: str) -> pd.DataFrame:
        with self.database.transaction(write=False):  # Holds off whoever would replace the file.
            return self.read(self.every_table()[name])

    def read(self, table: StoredTable) -> pd.DataFrame:
        """A table that has been replaced can still be read until `tidy`."""
        return pd.read_parquet(files.table_path(self.folder / TABLES, table.digest))

    def head(self, table: StoredTable, rows: int) -> pd.DataFrame:
        return files.first_rows(files.table_path(self.folder / TABLES, table.digest), rows)

    def put_table(self, name: str, frame: pd.DataFrame | None, source: str = "") -> None:
        """Keep a table, without its index, in place of any other of that name. None removes it."""
        with self.transaction():
            if frame is None:
                self.database.change("DELETE FROM tables WHERE name = ?", name)
                return
            content = files.parquet_bytes(frame)
            stored = StoredTable(files.digest(content), source, len(frame))
            path = files.table_path(self.folder / TABLES, stored.digest)
            if not path.exists():
                with files.appearing(path) as draft:
                    draft.write_bytes(content)
            self.name_table(name, stored)

    def name_table(self, name: str, stored: StoredTable) -> None:
        """Give a stored table a further name, at no cost."""
        self.database.change(
            "INSERT INTO tables VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET "
            "digest = excluded.digest, source = excluded.source, row_count = excluded.row_count",
            *(name, stored.digest, stored.source, stored.row_count),
        )

    def drop_attachments(self, group: str) -> None:
        with self.transaction():
            for name in self.attachments(group):
                self.put_table(f"{group}/{name}", None)
            self.tidy()

    def tidy(self) -> None:
        """Delete the files of replaced tables. Inside a transaction, that waits until it is committed."""
        self.database.after_commit(self._delete_replaced)

    def _delete_replaced(self) -> None:
        with self.transaction():
            in_use = {f"{table.digest}.parquet" for table in self.every_table().values()}
            files.keep_only(self.folder / TABLES, in_use)

    def fingerprint(self, *keys: str) -> str:
        """Changes when a table or one of these settings does."""
        with self.database.transaction(write=False):
            digests = {name: table.digest for name, table in self.tables().items()}
            return files.digest([_FINGERPRINT_SALT, digests, [self.get(key) for key in keys]])

    def prepared_folder(self, fingerprint: str) -> Path:
        """The directory of the prepared state, for this feature version. It exists only when complete."""
        return self.folder / PREPARED / f"{fingerprint}-{compute_feature_fingerprint()}"

    def checkpoints(self, fingerprint: str) -> Path:
        """Where a long job on that prepared state keeps what it has done so far."""
        return self.prepared_folder(fingerprint) / "checkpoints"

    def prepare_once(self, fingerprint: str, save: Callable[[Path], object]) -> bool:
        """Have `save` fill the prepared folder, unless it is there already, and tell whether `save` ran."""
        folder = self.prepared_folder(fingerprint)
        if folder.is_dir():
            return False
        with FileLock(self.folder / LOCK):
            if folder.is_dir():
                return False
            with files.appearing(folder) as draft:
                draft.mkdir()
                save(draft)
            files.keep_only(folder.parent, {folder.name})
        return True


def _write_settings(database: Database, settings: dict[str, Any]) -> None:
    with database.transaction():
        for key, value in settings.items():
            if value is None:
                database.change("DELETE FROM settings WHERE key = ?", key)
            else:
                database.change(
                    "INSERT INTO settings VALUES (?, ?) "
                    "ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value != excluded.value",
                    *(key, json.dumps(value, sort_keys=True)),
                )
