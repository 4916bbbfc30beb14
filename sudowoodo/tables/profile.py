"""What a person wants to know of each column before working with a table."""

import pandas as pd

from sudowoodo.values.spelling import canonical, unsettled_date

EXAMPLES = 3
EXAMPLE_LENGTH = 40


def profile(table: pd.DataFrame) -> pd.DataFrame:
    """One row per column of a table of text: kind, share of cells filled, distinct values, commonest values, a note.

    >>> profile(pd.DataFrame({"price": ["$5", "5.00", "7", ""]})).to_dict("records")
    [{'column': 'price', 'kind': 'number', 'filled': 0.75, 'distinct': 2, 'examples': '$5, 5.00, 7', 'note': ''}]
    """
    rows = [_describe(str(name), column) for name, column in table.items()]
    return pd.DataFrame(rows, columns=["column", "kind", "filled", "distinct", "examples", "note"])


def _describe(name: str, column: pd.Series) -> tuple[str, str, float, int, str, str]:
    cells = column[column.str.strip() != ""]
    kind, values = canonical(cells)
    commonest = cells.value_counts(sort=False).nlargest(EXAMPLES).index
    examples = ", ".join(text if len(text) <= EXAMPLE_LENGTH else f"{text[:EXAMPLE_LENGTH]}…" for text in commonest)
    date = unsettled_date(cells)
    note = f"Day and month could be either way round, so dates like {date} are compared as written." if date else ""
    return name, kind, len(cells) / max(len(column), 1), values.nunique(), examples, note
