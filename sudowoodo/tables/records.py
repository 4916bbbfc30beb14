"""Formats that name their own columns: Parquet and JSON."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy import pyarrow.parquet as pq

from sudowoodo.errors import InputError
from sudowoodo.tables import limits, screening
from sudowoodo.tables.text import as_text, cell_text

MOST_WRAPPERS = 1  # Objects around the list of records.

# Numbers keep their spelling, so that a 19-digit id or 1.50 is not rounded through a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)


def read_parquet(data: bytes) -> pd.DataFrame:
    """Read a table indexed by row number, from 1."""
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        stored = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        limits.refuse_above(limits.MAX_UNPACKED_BYTES, stored, "bytes when unpacked")
        # A repeated text is stored once, so its full size is known only from the dictionary.
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=range(metadata.num_columns), pre_buffer=False)
        table = file.read(use_threads=False)  # A thread that still holds the bytes when Python exits aborts it.
        unpacked = sum(_unpacked_size(chunk) for column in table.columns for chunk in column.chunks)
        limits.refuse_above(limits.MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked")
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"is not a whole Parquet file ({str(error).splitlines()[0]})") from None
    kept = [field for field in table.schema if not field.name.startswith("__index_level_")]
    plain = [field.with_type(field.type.value_type) if pa.types.is_dictionary(field.type) else field for field in kept]
    table = table.select([field.name for field in kept]).cast(pa.schema(plain))
    frame = as_text(table.to_pandas(ignore_metadata=True, integer_object_nulls=True))
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _unpacked_size(chunk: pa.Array) -> int:
    if isinstance(chunk, pa.DictionaryArray) and "string" in str(chunk.type.value_type):
        return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
    return chunk.nbytes


def screen_json(start: bytes, blocks: Iterable[bytes]) -> None:
    """Apply the limits to a file, taking all its records to be like the largest of those at its `start`."""
    text, columns, most_objects = start.decode(errors="ignore"), set[str](), 0
    position = text.find("{")
    for _ in range(MOST_WRAPPERS + 1):
        with suppress(json.JSONDecodeError, RecursionError):
            while position >= 0:
                record, end = _DECODER.raw_decode(text, position)
                columns.update(key for key, _ in _flattened(record))
                most_objects, position = max(most_objects, text.count("{", position, end)), text.find("{", end)
        if most_objects:
            limits.check_shape(screening.count_objects(blocks) // most_objects, len(columns))
            return
        position = text.find("{", position + 1)


def read_json(data: bytes) -> pd.DataFrame:
    """Read JSON Lines, or a JSON list of objects, as a table indexed by line (in a list, by position from 1)."""
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    for line, record in _records(data.decode()):
        if not isinstance(record, dict):
            raise InputError(f'line {line} is not a JSON object, such as {{"name": "Ann"}}')
        for key, text in dict(_flattened(record)).items():
            cells = columns.setdefault(key, [])
            if len(cells) < len(lines):
                limits.check_shape(len(lines), len(columns))
                cells += [""] * (len(lines) - len(cells))
            cells.append(text)
        lines.append(line)
    if not columns:
        raise InputError("is empty")
    limits.check_shape(len(lines), len(columns))
    padded = {key: cells + [""] * (len(lines) - len(cells)) for key, cells in columns.items()}
    try:
        return as_text(pd.DataFrame(padded, index=lines, dtype="str"))
    except UnicodeEncodeError as error:
        raise InputError(f"has half of a character in {error.object[:40]!r}; it was cut short when written") from None


def _records(text: str) -> Iterator[tuple[int, Any]]:
    line, position = 1, 0
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
        except RecursionError:
            raise InputError(f"line {line} is nested too deeply") from None
        line += text.count("\n", position, start)
        if isinstance(value, dict) and position == 0 and end >= len(text.rstrip()):
            value = _wrapped_list(value) or value
        yield from enumerate(value, line) if isinstance(value, list) else [(line, value)]
        line, position = line + text.count("\n", start, end), end


def _wrapped_list(document: dict[str, Any]) -> list[Any] | None:
    """The rows of a file such as {"count": 2, "results": [{...}, {...}]}."""
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    return lists[0] if len(lists) == 1 else None


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, cell_text(value)
