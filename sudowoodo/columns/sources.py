"""Files, folders, zips and workbooks as named tables. One that cannot be read is reported, and the rest go on."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd

from sudowoodo.columns.samples import sample_columns
from sudowoodo.errors import InputError
from sudowoodo.progress import Progress, Step, silent
from sudowoodo.tables.archive import zipped_files
from sudowoodo.tables.header import UnsureHeader
from sudowoodo.tables.read import SUFFIXES, read_table, sheet_names, split_settings
from sudowoodo.tables.text import as_text

ZIP = ".zip"

Source = str | os.PathLike[str] | tuple[str, bytes | pd.DataFrame]
"""A path, or a name with a file's bytes or a table."""
Sources = str | os.PathLike[str] | Mapping[str, pd.DataFrame] | Iterable[Source | pd.DataFrame]
type Content = Path | bytes | pd.DataFrame


class Collection(NamedTuple):
    columns: pd.DataFrame
    """As `sample_columns` gives them."""
    skipped: list[str]
    """For each file that was left out, a line that names it and the cause."""


def read_collection(sources: Sources, progress: Progress = silent) -> Collection:
    """Sample every column of every table, holding one table in memory at a time.

    A table is named by its path as given, or as inside its zip. Each sheet of a workbook that has several is
    `book.xlsx#sheet=Orders`. A name that is already taken gets its zip's name in front, or else a number behind.
    """
    reader = _Reader(progress)
    columns = sample_columns(table for source in _listed(sources) for table in reader.tables(source))
    if columns.empty:
        cause = f": {reader.skipped[0]}" if reader.skipped else f"; tables end in {', '.join(SUFFIXES)}"
        raise InputError(f"no table could be read{cause}")
    return Collection(columns, reader.skipped)


def files_in(path: str | os.PathLike[str]) -> list[str]:
    """The file itself or, for a folder, the tables and zips anywhere in it that are not hidden."""
    folder = Path(path)
    if not folder.is_dir():
        if not split_settings(path)[0].exists():
            raise InputError(f"{path} does not exist")
        return [os.fspath(path)]
    return [
        file.as_posix()
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (*SUFFIXES, ZIP)
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.is_file()
    ]


def _listed(sources: Sources) -> list[Source]:
    if isinstance(sources, Mapping):
        return [(str(name), table) for name, table in sources.items()]
    listed = [sources] if isinstance(sources, str | os.PathLike | pd.DataFrame) else sources
    return [(f"table {n}", one) if isinstance(one, pd.DataFrame) else one for n, one in enumerate(listed, 1)]


def _read(content: Path | bytes, name: str, sheet: str | None) -> pd.DataFrame:
    try:
        return read_table(content, name, sheet=sheet)
    except UnsureHeader as doubt:  # A column's type does not hang on one value, and nobody can be asked about a zip.
        return read_table(content, name, sheet=sheet, header_row=doubt.line)


class _Reader:
    def __init__(self, progress: Progress) -> None:
        self.skipped: list[str] = []
        self._progress = progress
        self._names: set[str] = set()
        self._paths: set[Path] = set()

    def tables(self, source: Source) -> Iterator[tuple[str, pd.DataFrame]]:
        if isinstance(source, tuple):
            yield from self._unpack(*source)
            return
        files = files_in(source)
        for done, name in enumerate(files):
            self._progress(Step("Reading tables", done, len(files)))
            if (path := Path(name).resolve()) not in self._paths:
                self._paths.add(path)
                yield from self._unpack(name, Path(name))

    def _unpack(self, name: str, content: Content) -> Iterator[tuple[str, pd.DataFrame]]:
        if isinstance(content, pd.DataFrame):
            yield self._claim(name), as_text(content)
        elif name.lower().endswith(ZIP):
            try:
                for member, data in zipped_files(content, name):
                    if (suffix := PurePosixPath(member).suffix.lower()) in SUFFIXES:
                        yield from self._sheets(f"{name}/{member}" if member in self._names else member, data)
                    elif suffix == ZIP:
                        self.skipped.append(f"{member} is a zip inside {name}; unpack it first")
            except InputError as error:
                self.skipped.append(str(error))
        else:
            yield from self._sheets(name, content)

    def _sheets(self, name: str, content: Path | bytes) -> Iterator[tuple[str, pd.DataFrame]]:
        name = self._claim(name)
        try:
            # A path that carries reading settings names one table.
            sheets = [] if isinstance(content, Path) and not content.exists() else sheet_names(content, name)
        except InputError as error:
            self.skipped.append(str(error))
            return
        named = {f"{name}#sheet={sheet}": sheet for sheet in sheets} if len(sheets) > 1 else {name: None}
        for title, sheet in named.items():
            try:
                yield title, _read(content, name if sheet is None else title, sheet)
            except InputError as error:
                self.skipped.append(str(error))

    def _claim(self, name: str) -> str:
        free, copies = name, 1
        while free in self._names:
            copies += 1
            free = str(PurePosixPath(name).with_stem(f"{PurePosixPath(name).stem} ({copies})"))
        self._names.add(free)
        return free
