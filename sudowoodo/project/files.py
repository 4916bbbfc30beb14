"""The files beside a project's database. Each appears whole or not at all, under a name made from its content."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors import SafetensorError

from sudowoodo.errors import InputError

DIGEST_LENGTH = 24
UNFINISHED = ".unfinished-"


def digest(content: object) -> str:
    """A short name for some bytes, or for anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def table_path(folder: Path, table_digest: str) -> Path:
    # The digest comes from the database, which may have come from someone else.
    if not re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", table_digest):
        raise InputError(f"the project is damaged: {table_digest!r} does not name one of its tables")
    return folder / f"{table_digest}.parquet"


def parquet_bytes(frame: pd.DataFrame) -> bytes:
    """The same bytes for the same cells, however the frame was put together."""
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata().combine_chunks()
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return sink.getvalue().to_pybytes()


def table_digest(frame: pd.DataFrame) -> str:
    return digest(parquet_bytes(frame))


def first_rows(path: Path, count: int) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        return next(file.iter_batches(count), file.schema_arrow.empty_table()).to_pandas()


@contextmanager
def appearing(path: Path) -> Iterator[Path]:
    """Give a path at which to make a file or a folder, then flush that to disk and move it to `path`."""
    try:
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=UNFINISHED) as scratch:
            draft = Path(scratch, path.name)
            yield draft
            for part in Path(scratch).rglob("*"):
                _flush(part)
            move(draft, path)
    except (OSError, SafetensorError) as error:  # The second is that library's word for a full disk.
        raise OSError(f"nothing was saved to {path.parent}, and the project is as it was: {error}") from error


def move(source: Path, target: Path) -> None:
    source.replace(target)
    _flush(target.parent)


def keep_only(folder: Path, names: set[str]) -> None:
    """Remove what else is in the folder, such as the draft of a process that was killed."""
    for entry in folder.glob("*"):
        if entry.name in names:
            continue
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink()


def _flush(path: Path) -> None:
    if path.is_dir() and os.name == "nt":  # Windows cannot open a folder.
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
