"""Keep a spreadsheet from running the cells of a CSV file as formulas, reversibly."""

import pandas as pd

# Apostrophes already in front count too, so that taking one off always restores the text.
_STARTS_FORMULA = r"'*\s*[=+\-@]"
# A signed number, or a dash that stands for a blank, can call nothing.
_HARMLESS = r"\s*(?:[+\-][$€£]?[0-9][0-9.,]*(?:[eE][+\-]?[0-9]+)?%?|-\.[0-9]+|-+)\s*"


def guard(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before each cell or header that would be taken for a formula.

    >>> guard(pd.DataFrame({"a": ["=1+1", "-3.5", "@ann"]})).a.tolist()
    ["'=1+1", '-3.5', "'@ann"]
    """
    guarded = {name: _guard(column) for name, column in table.items()}
    return pd.DataFrame(guarded, index=table.index).set_axis(_guard(pd.Series(table.columns, dtype="str")), axis=1)


def unguard(table: pd.DataFrame) -> pd.DataFrame:
    """Undo `guard`."""
    restored = {name: _unguard(column) for name, column in table.items()}
    return pd.DataFrame(restored, index=table.index).set_axis(_unguard(pd.Series(table.columns, dtype="str")), axis=1)


def _is_formula(cells: pd.Series) -> pd.Series:
    return cells.str.match(_STARTS_FORMULA) & ~cells.str.fullmatch(_HARMLESS)


def _guard(cells: pd.Series) -> pd.Series:
    return cells.mask(_is_formula(cells), "'" + cells)


def _unguard(cells: pd.Series) -> pd.Series:
    rest = cells.str.removeprefix("'")
    return cells.mask(_is_formula(rest), rest)
