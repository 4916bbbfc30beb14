"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from zipfile import is_zipfile

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from sudowoodo.errors import InputError, some_of
from sudowoodo.tables import grid, limits, screening
from sudowoodo.tables.archive import open_zip
from sudowoodo.tables.layout import Row, filled
from sudowoodo.tables.text import cell_text

EXCEL_DIGITS = 15  # Excel shows no more, so 0.1 + 0.2 is 0.3 to its user.


def table_sheets(data: bytes) -> list[str]:
    """The names of the visible sheets that hold a table."""
    with _opened(data) as book:
        return list(_tables(book))


def read_workbook(data: bytes, sheet: str | None, header_row: int | None, every_row: bool) -> pd.DataFrame:
    """Read one sheet as a table indexed by row number. `sheet` is needed only if several hold a table."""
    with _opened(data, sheet) as book:
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"has no sheet {sheet!r}; its sheets are {some_of(book.sheet_names)}")
        tables = _tables(book) if sheet is None else {sheet: book.get_sheet_by_name(sheet, load_merged_cells=False)}
        if not tables:
            raise InputError("is empty")
        if len(tables) > 1:
            raise InputError(
                f"has tables on sheets {some_of(tables)}; choose one, as in 'FILE#sheet={next(iter(tables))}'"
            )
        (chosen,) = tables.values()
        limits.check_shape(chosen.height - 1, chosen.width)
        return grid.to_table(_rows(chosen), header_row, every_row)


@contextmanager
def _opened(data: bytes, sheet: str | None = None) -> Iterator[CalamineWorkbook]:
    if is_zipfile(io.BytesIO(data)):
        with open_zip(data) as archive:
            widths = screening.sheet_widths(archive)
        # With no sheet chosen, a narrow one may yet be the table.
        width = min(widths.values(), default=0) if sheet is None else widths.get(sheet, 0)
        limits.refuse_above(limits.MAX_COLUMNS, width, "columns")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            yield book
    except PasswordError:
        raise InputError("is protected by a password; save a copy without one") from None
    except CalamineError as error:
        raise InputError(f"is not a workbook that can be read ({error})") from None


def _tables(book: CalamineWorkbook) -> dict[str, CalamineSheet]:
    """Sheets with several rows and columns, which leaves out notes; failing those, any sheet with a value."""
    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    used = {name: sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height}
    return {name: sheet for name, sheet in used.items() if _holds_table(sheet)} or used


def _holds_table(sheet: CalamineSheet) -> bool:
    return sum(filled(cells) > 1 for _, cells in islice(_rows(sheet), grid.HEAD_ROWS)) > 1


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.height:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, values in enumerate(rows, 1):
            yield line, [value if isinstance(value, str) else _shown(value) for value in values]


def _shown(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.{EXCEL_DIGITS}g}"
    return cell_text(value)
