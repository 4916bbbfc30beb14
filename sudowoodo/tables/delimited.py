"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from sudowoodo.errors import InputError
from sudowoodo.tables import grid, limits, screening
from sudowoodo.tables.layout import Row, filled

# In order of preference: a comma in every line is more often part of a value than a tab in every line is.
SEPARATORS = ("\t", ";", "|", ",")
HEAD_BYTES = limits.MAX_CELL_LENGTH  # So that no cell in the head is over the limit, however it is split.
NO_SEPARATOR = "\x1f"  # Splits nothing, for a file of one column.

_EXCEL_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])')

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_LENGTH))


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # A space follows each separator.
    quoted: bool = True

    def rows(self, data: bytes, *, strict: bool = True) -> Iterator[Row]:
        """Split UTF-8 text. Strictly, a stray quote is an error; otherwise it would swallow the rows after it."""
        reader = csv.reader(
            io.TextIOWrapper(io.BytesIO(data), "utf-8", "ignore", newline=""),
            delimiter=self.separator,
            skipinitialspace=self.spaced,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            strict=strict,
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise InputError(
                    f"line {line} has a cell of over {limits.MAX_CELL_LENGTH:,} characters, or an unclosed quote"
                ) from None
            raise StrayQuote(
                f'line {line} has a quote that does not close at the end of its cell; write a quote inside quotes as ""'
            ) from None


class StrayQuote(InputError):
    """A cell starts with a quote and does not end with one."""


def read_delimited(data: bytes, separator: str | None, header_row: int | None, every_row: bool) -> pd.DataFrame:
    """Read UTF-8 text as a table indexed by line."""
    if hint := _EXCEL_HINT.match(data):
        separator, data = separator or hint[1].decode(), data[hint.end() :]
    dialect, header = _choose_dialect(data[:HEAD_BYTES], separator, header_row)
    _check_size(iter(partial(io.BytesIO(data).read, screening.BLOCK_BYTES), b""), dialect, header)
    try:
        return grid.to_table(dialect.rows(data), header_row, every_row)
    except StrayQuote:
        # Databases write tab-separated text with no quoting at all: a quote there is part of the value.
        if dialect.separator != "\t" or data.startswith(b'"'):
            raise
        return grid.to_table(replace(dialect, quoted=False).rows(data), header_row, every_row)


def screen_delimited(start: bytes, blocks: Iterable[bytes]) -> None:
    """Apply the limits to a file, given its `start` and all its `blocks`."""
    _check_size(blocks, *_choose_dialect(start[:HEAD_BYTES], None, None))


def _check_size(blocks: Iterable[bytes], dialect: Dialect, header: list[str]) -> None:
    limits.check_shape(screening.count_lines(blocks, dialect.separator) - 1, len(header))


def _choose_dialect(start: bytes, separator: str | None, header_row: int | None) -> tuple[Dialect, list[str]]:
    """The dialect under which most of the first rows are as wide as their header, and that header."""
    best, best_header, most_fitting = Dialect(separator or NO_SEPARATOR), [""], 0
    for candidate in [separator] if separator else [one for one in SEPARATORS if one.encode() in start]:
        dialect = Dialect(candidate)
        head = _head(dialect, start, header_row)
        if not head and not header_row:
            return dialect, []
        if not head or len(head[0]) < 2:
            continue
        if all(cell.startswith(" ") for cell in head[0][1:]):
            dialect = replace(dialect, spaced=True)
            head = _head(dialect, start, header_row)
        fitting = sum(len(cells) == len(head[0]) or _ends_blank(cells, len(head[0])) for cells in head)
        if fitting > most_fitting:
            best, best_header, most_fitting = dialect, head[0], fitting
    return best, best_header


def _head(dialect: Dialect, start: bytes, header_row: int | None) -> list[list[str]]:
    return [cells for _, cells in grid.take_head(dialect.rows(start, strict=False), header_row)]


def _ends_blank(cells: list[str], width: int) -> bool:
    return len(cells) > width and not filled(cells[width:])
