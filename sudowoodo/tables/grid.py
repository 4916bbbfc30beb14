"""From rows of cells, as a text file or a worksheet holds them, to a table."""

from array import array
from collections.abc import Iterator
from itertools import dropwhile, islice, tee

import numpy as np
import pandas as pd
import pyarrow as pa

from sudowoodo.errors import InputError
from sudowoodo.tables import layout, limits
from sudowoodo.tables.header import DATA, UNDECIDED, UnsureHeader, judge
from sudowoodo.tables.layout import Row, filled
from sudowoodo.tables.text import unique_headers

HEAD_ROWS = 100  # Rows from which the layout is judged.
CELLS_PER_BATCH = 100_000  # Python strings are packed into Arrow this often, which keeps memory near the file's size.
NO_HEADER = 0


def take_head(rows: Iterator[Row], header_row: int | None) -> list[Row]:
    """Consume the first rows that hold anything, and return them from the header on."""
    start = header_row or 0
    head = list(islice((row for row in rows if row[0] >= start and "".join(row[1]).strip()), HEAD_ROWS))
    return head[layout.find_header(head) :] if head and header_row is None else head


def to_table(rows: Iterator[Row], header_row: int | None, every_row: bool) -> pd.DataFrame:
    """The table, indexed by line. Columns with no name and no value go.

    So do empty rows, units and a total, unless `every_row` is wanted. Under a given `header_row`, only empty rows do.
    """
    rows, ahead = tee(rows)
    head = take_head(ahead, header_row)
    del ahead  # Or `tee` would keep every row for it.
    if not head:
        raise InputError(f"has nothing on or after line {header_row}" if header_row else "is empty")
    (start, header), body, tidy = head[0], head[1:], header_row is None and not every_row
    limits.refuse_above(limits.MAX_COLUMNS, len(header), "columns")
    verdict = judge(header, [cells for _, cells in body]) if header_row is None else None
    if verdict == UNDECIDED:
        raise UnsureHeader(start)
    if header_row == NO_HEADER or verdict == DATA:
        start, header = start - 1, [""] * len(header)
    elif tidy and body and layout.is_decoration(body[0][1], body[1:]):
        start = body[0][0]
    lines, columns = _pack(dropwhile(lambda row: row[0] <= start, rows), header, every_row)
    table = pa.table(columns, names=unique_headers(header)).to_pandas().set_axis(lines)
    unnamed = [name for name, given in zip(table.columns, header, strict=True) if not given.strip()]
    table = table.drop(columns=[name for name in unnamed if (table[name].str.strip() == "").all()])
    return table.iloc[:-1] if tidy and layout.ends_with_total(table) else table


def _pack(rows: Iterator[Row], header: list[str], every_row: bool) -> tuple[np.ndarray, list[pa.Array]]:
    width, lines = len(header), array("q")
    cells: list[str] = []
    columns: list[list[pa.Array]] = [[] for _ in header]

    def pack() -> None:
        for place, pieces in enumerate(columns):
            pieces.append(pa.array(cells[place::width], pa.large_string()))
        cells.clear()

    for line, row in rows:
        blank = not (row and row[0].strip()) and not "".join(row).strip()
        if blank and not (every_row and len(row) == width):
            continue
        lines.append(line)
        cells += row if len(row) == width else _fit(row, header, line)
        if len(cells) >= CELLS_PER_BATCH:
            pack()
    pack()
    joined = [pa.concat_arrays(columns.pop(0)) for _ in header]
    pa.default_memory_pool().release_unused()  # Or the pieces' memory would stay with the process.
    return np.array(lines), joined


def _fit(row: list[str], header: list[str], line: int) -> list[str]:
    """Allow a row to differ from the header by separators at its end. Any other difference may have shifted cells."""
    shared = min(len(row), len(header))
    if not filled(row[shared:]) and not filled(header[shared:]) and filled(header):
        return row[:shared] + [""] * (len(header) - shared)
    advice = "put quotes around a cell that holds the separator" if len(row) > shared else "complete or delete the line"
    raise InputError(
        f"line {line} has {len(row)} cell{'s' * (len(row) != 1)} where the header has {len(header)}; "
        f"{advice}, or set the separator or header row"
    )
