"""The one writer. A file is written whole or not at all."""

import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pandas as pd
lazy from xlsxwriter import Workbook

from sudowoodo.errors import InputError
from sudowoodo.tables.formulas import guard
from sudowoodo.tables.read import split_settings
from sudowoodo.tables.text import as_text, cell_text, column_text

FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl")
EXCEL_ROWS = 1_048_575
EXCEL_CELL_LENGTH = 32_767
EXCEL_LARGEST_EXACT = 10**15
EXCEL_COLUMN_WIDTHS = (8, 50)

PathLike = str | os.PathLike[str]


def write_table(frame: pd.DataFrame, path: PathLike, *, for_spreadsheet: bool = False) -> None:
    """Write a table, less its index, in the format that the path's suffix names; with no suffix, as CSV.

    Text is exact. With `for_spreadsheet`, a CSV or TSV file is marked as UTF-8 for Excel and its cells are guarded
    against running as formulas. In a workbook, text is always stored as text.
    """
    file_format = format_of(path)
    with replacing(path) as temporary, temporary.open("wb") as file:
        _write(frame, file, file_format, for_spreadsheet)


def table_bytes(frame: pd.DataFrame, file_format: str = "csv", *, for_spreadsheet: bool = True) -> bytes:
    """A table as a download, which is taken to be meant for a spreadsheet."""
    file = io.BytesIO()
    _write(frame, file, format_of(f"table.{file_format.lstrip('.')}"), for_spreadsheet)
    return file.getvalue()


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in (*FORMATS, "txt", ""):
        raise InputError(f"cannot write {path}: end the name in one of .{', .'.join(FORMATS)}")
    return suffix if suffix in FORMATS else "csv"


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary path beside `path`, which takes its place, flushed to disk, if the block succeeds."""
    if Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir():
        yield Path(path)  # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        return
    target = Path(path).resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex[:12]}.partial{target.suffix}")
    try:
        temporary.touch()
        if target.exists():
            shutil.copymode(target, temporary)  # A private file stays private.
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def refuse_overwrite(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Before any work is done, refuse an output that is an input, is named twice or has no folder to go in."""
    sources = [split_settings(path)[0] for path in inputs if path is not None]
    targets: list[Path] = []
    for output in (Path(path) for path in outputs if path is not None):
        if any(_same_file(output, source) for source in sources):
            raise InputError(f"{output} is one of the inputs; write the result to another file")
        if any(_same_file(output, target) for target in targets):
            raise InputError(f"{output} is named for two results; give each its own file")
        if output.is_dir():
            raise InputError(f"cannot write {output}: it is a folder")
        if not output.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        targets.append(output)


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _write(frame: pd.DataFrame, file: BinaryIO, file_format: str, for_spreadsheet: bool) -> None:
    if file_format == "parquet":
        frame.to_parquet(file, index=False)
    elif file_format == "jsonl":
        for record in frame.astype(object).where(frame.notna(), None).to_dict("records"):
            file.write(json.dumps(record, ensure_ascii=False, default=cell_text).encode() + b"\n")
    elif file_format == "xlsx":
        file.write(_workbook(frame))
    else:
        table = guard(as_text(frame)) if for_spreadsheet else as_text(frame)
        table.to_csv(
            file,
            sep="," if file_format == "csv" else "\t",
            index=False,
            encoding="utf-8-sig" if for_spreadsheet else "utf-8",
            # The csv module quotes only the line ends that it writes, so a cell with "\r" needs both.
            lineterminator="\r\n" if for_spreadsheet or _holds_carriage_return(table) else "\n",
        )


def _holds_carriage_return(table: pd.DataFrame) -> bool:
    return any(column.str.contains("\r", regex=False).any() for _, column in table.items())


def _workbook(frame: pd.DataFrame) -> bytes:
    if len(frame) > EXCEL_ROWS:
        raise InputError(f"a worksheet holds {EXCEL_ROWS:,} rows, not {len(frame):,}; write CSV or Parquet")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, bold, text_format = book.add_worksheet(), book.add_format({"bold": True}), book.add_format()
        text_format.set_num_format("@")  # So that 00123 survives being edited, too.
        sheet.freeze_panes(1, 0)
        for position, (name, column) in enumerate(frame.items()):
            texts = column_text(column)
            longest = max(len(str(name)), texts.str.len().max() if len(texts) else 0)
            if longest > EXCEL_CELL_LENGTH:
                raise InputError(f"column {name!r} has a cell too long for a worksheet; write CSV or Parquet")
            numeric = column.dtype.kind in "iuf" and not (column.abs() >= EXCEL_LARGEST_EXACT).any()
            narrowest, widest = EXCEL_COLUMN_WIDTHS
            sheet.set_column(
                position, position, min(max(longest + 2, narrowest), widest), None if numeric else text_format
            )
            sheet.write_string(0, position, str(name), bold)
            for row, text in enumerate(texts.tolist(), 1):
                if text and numeric:
                    sheet.write_number(row, position, float(text))
                elif text:
                    sheet.write_string(row, position, text)
    return file.getvalue()
