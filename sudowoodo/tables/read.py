"""The one reader. Whatever the file, the result is a table of text cells or an `InputError` that names the cause."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
lazy import chardet

from sudowoodo.errors import InputError
from sudowoodo.tables import limits, screening
from sudowoodo.tables.delimited import read_delimited, screen_delimited
from sudowoodo.tables.formulas import unguard
from sudowoodo.tables.records import read_json, read_parquet, screen_json
from sudowoodo.tables.workbook import read_workbook, table_sheets

Source = str | os.PathLike[str] | bytes

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", *JSON_SUFFIXES)
SLOW_TO_PARSE_BYTES = 5_000_000

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_START = b"PAR1\x15"
_MARKUP_START = re.compile(rb"(?i)\s*<(?:\?xml|!doctype|html|table|head|meta)\b")
_SETTING = re.compile(r"(.+)#(sheet|separator|encoding|header_row)=(.+)")


def read_table(
    source: Source,
    name: str | None = None,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    every_row: bool = False,
) -> pd.DataFrame:
    """Read a file, or its bytes, as a table. Cells are the exact text, blanks are "" and headers are unique.

    `name` stands for the file in messages. Settings left out are worked out from the file; a path may carry them
    too, as in "book.xlsx#sheet=Orders". `header_row` is a line number from 1, or 0 if there is no header.
    `every_row` keeps rows of blank cells, units and totals, for a result that must line up with the file.

    >>> read_table(b"Stock list\\n\\ncode;price\\n00123;1.234,50\\n").to_dict("list")
    {'code': ['00123'], 'price': ['1.234,50']}
    """
    settings = {"sheet": sheet, "separator": separator, "encoding": encoding, "header_row": header_row}
    return _read(source, name, settings | {"every_row": every_row}).reset_index(drop=True)


def read_numbered(source: Source, name: str | None = None, **settings: Any) -> pd.DataFrame:
    """Read a sheet that a person has filled in, such as labels, indexed by each row's line in the file.

    Takes the settings of `read_table`. Cells that were guarded against running as formulas get their text back.
    """
    return unguard(_read(source, name, settings))


def sheet_names(source: Source, name: str | None = None) -> list[str]:
    """The sheets of a workbook that hold a table; none for any other kind of file."""
    with _named(source, name) as shown:
        data = _load(source, Path(shown).suffix.lower())
        return table_sheets(data) if data.startswith(_WORKBOOK_STARTS) else []


def split_settings(path: str | os.PathLike[str]) -> tuple[Path, dict[str, str]]:
    """Separate a file's path from the settings written after it.

    >>> split_settings("list.csv#separator=;#header_row=3")[1]
    {'header_row': '3', 'separator': ';'}
    """
    rest, settings = os.fspath(path), {}
    while (setting := _SETTING.fullmatch(rest)) and not Path(rest).exists():
        rest, settings[setting[2]] = setting[1], setting[3]
    return Path(rest), settings


def _read(source: Source, name: str | None, settings: dict[str, Any]) -> pd.DataFrame:
    settings = {key: value for key, value in settings.items() if value is not None}
    if not isinstance(source, bytes):
        source, written = split_settings(source)
        settings = written | settings
    with _named(source, name) as shown:
        table = _parse(source, Path(shown).suffix.lower(), **settings)
        longest = max((column.str.len().max() for _, column in table.items() if len(column)), default=0)
        limits.refuse_above(limits.MAX_CELL_LENGTH, int(longest), "characters in one cell")
        return table


def _parse(
    source: Source,
    suffix: str,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | str | None = None,
    every_row: bool = False,
) -> pd.DataFrame:
    """Go by content before name: many systems export text and call it .xls."""
    if header_row is not None and not str(header_row).isdecimal():
        raise InputError(f"cannot have header row {header_row!r}; give a line number, or 0 for no header")
    header_line = None if header_row is None else int(header_row)
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"cannot have encoding {encoding!r}; give a name such as 'utf-8' or 'cp1252'") from None
    data = _load(source, suffix, encoding)
    if data.startswith(_PARQUET_START):
        return read_parquet(data)
    if data.startswith(_WORKBOOK_STARTS):
        return read_workbook(data, sheet, header_line, every_row)
    data = _as_utf8(data, encoding)
    if _is_json(data, suffix):
        return read_json(data)
    if _MARKUP_START.match(data):
        raise InputError("is a web page or XML; open it in a spreadsheet and save it as .xlsx or CSV")
    separator = "\t" if separator in ("tab", r"\t") else separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"cannot have separator {separator!r}; give one character, or 'tab'")
    return read_delimited(data, separator, header_line, every_row)


def _is_json(start: bytes, suffix: str) -> bool:
    return suffix in JSON_SUFFIXES or start.startswith((b'{"', b'[{"'))


def _encoding_of(data: bytes) -> str:
    encoding = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)["encoding"]
    if encoding is None:
        raise InputError("is not text, a workbook or Parquet; if it is text, set its encoding")
    return encoding


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    encoding = encoding or _encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {encoding} text; set the encoding, or save the file as UTF-8") from None


def _load(source: Source, suffix: str, encoding: str | None = None) -> bytes:
    try:
        size = len(source) if isinstance(source, bytes) else Path(source).stat().st_size
        limits.refuse_above(limits.MAX_FILE_BYTES, size, "bytes")
        with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
            if size > SLOW_TO_PARSE_BYTES:
                _screen(file, suffix, encoding)
                file.seek(0)
            return file.read()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _screen(file: BinaryIO, suffix: str, encoding: str | None) -> None:
    """Apply the limits to a long text file before it is held in memory."""
    start = file.read(screening.BLOCK_BYTES)
    if start.startswith((_PARQUET_START, *_WORKBOOK_STARTS)):
        return
    blocks: Iterator[bytes] = chain([start], iter(partial(file.read, screening.BLOCK_BYTES), b""))
    if b"\0" in start:  # Line ends, quotes and separators are ASCII in all but UTF-16 and UTF-32.
        encoding = encoding or _encoding_of(start)
        start, blocks = (
            start.decode(encoding, "ignore").encode(),
            map(str.encode, codecs.iterdecode(blocks, encoding, "ignore")),
        )
    start = start.removeprefix(codecs.BOM_UTF8)
    (screen_json if _is_json(start, suffix) else screen_delimited)(start, blocks)


@contextmanager
def _named(source: Source, name: str | None) -> Iterator[str]:
    """Start each message with the file's name, which the parsers do not know."""
    name = name or ("the file" if isinstance(source, bytes) else os.fspath(source))
    try:
        yield name
    except InputError as error:
        error.args = (f"{name} {error}",)
        raise
