"""Which rows of a sheet are the table: what is a title, a row of units or a total.

A row is passed over only on evidence.
"""

import math
import re
from collections.abc import Sequence

import pandas as pd

from sudowoodo.tables.header import DATA, DIGIT, LETTERS, YEAR, judge
from sudowoodo.values.spelling import canonical

Row = tuple[int, list[str]]  # The line it starts on, and its cells.

MOST_TITLE_ROWS = 30
REGULAR_SHARE = 0.9
TOTAL_ROUNDING = 0.005

_UNIT = re.compile(
    r"\s*(?:[(\[]\D{1,12}[)\]]|[-$€£¥%]|°[CF]|(?i:usd|eur|gbp|[kcm]?[gml]|lbs?|oz|pcs|units?|years|days))\s*"
)
_TOTAL = re.compile(r"(?i)\s*(?:(?:grand )?totals?|sum|summe|gesamt|totale|totaal|合计|合計|итого):?\s*")


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(head: Sequence[Row]) -> int:
    """The position, among the first rows, of the first that is not a title."""
    position = _below_titles(head)
    first, *body = (cells for _, cells in head[position:])
    if position and judge(first, body) == DATA:  # With no header under it, a row with blanks is no title.
        return [len(cells) for _, cells in head].index(len(first))
    return position


def _below_titles(head: Sequence[Row]) -> int:
    widths = [filled(cells) for _, cells in head[:MOST_TITLE_ROWS]]
    widest = widths.index(max(widths))
    for position in range(widest):
        wider = (later for later in range(position + 1, widest + 1) if widths[later] > widths[position])
        if not any(_is_title(head, position, later) for later in wider):
            return position
    return widest


def _is_title(head: Sequence[Row], upper: int, lower: int) -> bool:
    """Whether a row is a title, export details or group names above a wider row, and not a header with blanks."""
    title, (line, header), body = head[upper][1], head[lower], head[lower + 1 :]
    gap = line - head[lower - 1][0] > 1
    if 2 * sum(filled(cells) > filled(title) for _, cells in body) < len(body) or not (body or gap):
        return False  # The wider row is a row with a note beside it.
    words = all(LETTERS.search(cell) or YEAR.fullmatch(cell) for cell in header if cell.strip())
    if len(title) == 1:
        return _is_lone_title(title[0], header, body, gap, words)
    if words and (_names_figures(header, body) or (gap and filled(title) <= 2)):
        return True
    return filled(title) == 1 and (gap or filled(header) > 2)


def _is_lone_title(title: str, header: list[str], body: Sequence[Row], gap: bool, words: bool) -> bool:
    """A line with no separator may instead head one column whose values hold some, as "Smith, Ann" and "a;b" do."""
    regular = sum(len(cells) == len(header) for _, cells in body) >= REGULAR_SHARE * len(body)
    if words and regular and _names_figures(header, body):
        return True
    if header[1].startswith(" "):
        return False
    recurs = any(cell in header for _, cells in body for cell in cells if cell)
    return gap or (words and regular and not recurs and (" " in title.strip() or len(header) > 2))


def _names_figures(header: Sequence[str], body: Sequence[Row]) -> bool:
    """Whether a word stands above some column in which every value has a digit."""
    return any(name.strip() and not DIGIT.search(name) for name, _ in _figure_columns(header, body))


def is_decoration(row: Sequence[str], body: Sequence[Row]) -> bool:
    """Whether the row under the header is a rule of dashes, or only gives units for columns of figures."""
    if all(re.fullmatch(r"\s*(?::?-{3,}:?)?\s*", cell) for cell in row):
        return True
    units = sum(1 for cell, _ in _figure_columns(row, body) if _UNIT.fullmatch(cell))
    return units == filled(row) < len(row)


def ends_with_total(table: pd.DataFrame) -> bool:
    """Whether the last row holds only the word "Total" and figures, one of which is the sum of its column."""
    last = [(name, cell) for name, cell in table.iloc[-1].items() if cell.strip()] if len(table) > 2 else []
    if not last or not _TOTAL.fullmatch(last[0][1]) or not all(DIGIT.search(cell) for _, cell in last[1:]):
        return False
    columns = (pd.to_numeric(canonical(table[name])[1], errors="coerce") for name, _ in last[1:])
    return any(math.isclose(column.iloc[:-1].sum(), column.iloc[-1], abs_tol=TOTAL_ROUNDING) for column in columns)


def _figure_columns(row: Sequence[str], body: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """The row's cell and the values below it, for each column whose values all have a digit."""
    columns = ([cells[at] for _, cells in body if at < len(cells) and cells[at].strip()] for at in range(len(row)))
    return [(cell, below) for cell, below in zip(row, columns, strict=True) if below and all(map(DIGIT.search, below))]
