"""Values of any type as text cells, which is all that the rest of the package sees."""

import datetime as dt
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError

# Past this a float no longer holds every whole number, so its last digits would be invented.
LARGEST_EXACT_FLOAT = 2**53


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Give a table text cells and unique, non-blank headers. Missing values become "". The index is kept.

    >>> as_text(pd.DataFrame({"year": [1995.0, None], 7: [True, False]})).to_dict("list")
    {'year': ['1995', ''], '7': ['true', 'false']}
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = unique_headers(map(_header_text, frame.columns))
    columns = {name: column_text(column).array for name, (_, column) in zip(names, frame.items(), strict=True)}
    return pd.DataFrame(columns, index=frame.index, copy=False)


def column_text(column: pd.Series) -> pd.Series:
    """One column as text. Typed columns are converted once per distinct value."""
    if column.dtype.kind in "iu" or pd.api.types.infer_dtype(column) == "string":
        return column.astype("str").fillna("")
    if column.dtype.kind == "O":  # May hold lists, which have no hash, or 1 and True, which have the same.
        return pd.Series([cell_text(value) for value in column], index=column.index, name=column.name, dtype="str")
    codes, distinct = pd.factorize(column.array)
    texts = pd.array([*map(cell_text, distinct), ""], dtype="str")  # A missing value has code -1, the last.
    return pd.Series(texts.take(codes), index=column.index, name=column.name)


def cell_text(value: object) -> str:
    """One value as a person would type it.

    >>> [cell_text(value) for value in (7.0, 0.25, dt.datetime(2020, 2, 3), ["a", 1], None)]
    ['7', '0.25', '2020-02-03', 'a; 1', '']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {text}" for key, part in value.items() if (text := cell_text(part)))
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(filter(None, map(cell_text, value)))
    if value is None or pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) <= LARGEST_EXACT_FLOAT:
        return str(int(value))
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


def unique_headers(headers: Iterable[str]) -> list[str]:
    """Trim headers, name blank ones by position and number repeats. A header that is unique keeps its name.

    >>> unique_headers(["name ", "", "name", "name_2"])
    ['name', 'column_2', 'name_3', 'name_2']
    """
    trimmed = [" ".join(header.split()) for header in headers]
    reserved, names = set(trimmed), dict[str, None]()
    for position, header in enumerate(trimmed, 1):
        name = stem = header or f"column_{position}"
        repeat = 1
        while name in names or (name != header and name in reserved):
            repeat += 1
            name = f"{stem}_{repeat}"
        names[name] = None
    return list(names)


def _header_text(header: object) -> str:
    return " ".join(map(cell_text, header)) if isinstance(header, tuple) else cell_text(header)
