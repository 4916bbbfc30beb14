"""How large an input may be. Each limit is checked before the work that it bounds."""

from sudowoodo.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_FILES_IN_ZIP = 100_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_CELL_LENGTH = 1_000_000


def refuse_above(limit: int, found: int, what: str) -> None:
    if found > limit:
        raise InputError(f"has {found:,} {what}; the limit is {limit:,}")


def check_shape(rows: int, columns: int) -> None:
    refuse_above(MAX_ROWS, rows, "rows")
    refuse_above(MAX_COLUMNS, columns, "columns")
    refuse_above(MAX_CELLS, rows * columns, "cells")
