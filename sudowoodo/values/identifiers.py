"""Detection of id columns, which name the rows and say nothing about the records."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

# With fewer rows, a column of real values could count the rows by chance.
MIN_COUNTER_ROWS = 20
# "id", "Customer ID", "order_id", "customerId" and "rowid", but not "paid".
_ID_HEADER = re.compile(r"(?i:(?:^|[\W_])(?:(?:row|rec|record|unique|u|uu|gu)?id|key)$|^id[\W_])|[a-z]I[dD]$")
# "17" or "A-017", but not "Flat 17": a word and a space make a name.
_COUNTER = r"[^0-9 ]*[0-9]{1,15}"


def find_id_columns(table: pd.DataFrame) -> list[str]:
    """The columns that never repeat and either are headed as ids or count the rows. Those headed so come first.

    >>> find_id_columns(pd.DataFrame({"sku": ["a", "b"], "shop_id": ["1", "1"], "Item ID": ["7", "9"]}))
    ['Item ID']
    """
    named = [name for name in table if _ID_HEADER.search(name) and _is_unique(table[name])]
    return named + [name for name in table if name not in named and _is_counter(table[name])]


def is_shared_key(column: pd.Series, others: Sequence[pd.Series]) -> bool:
    """Whether an id column has values in common with another table's, such as tax ids. Counters do so by chance."""
    if len(column) < MIN_COUNTER_ROWS or _is_counter(column):
        return False
    return any(column.isin(other).any() and not _is_counter(other) for other in others)


def _is_unique(column: pd.Series) -> bool:
    values = column.str.strip()
    return values.is_unique and bool((values != "").all())


def _is_counter(column: pd.Series) -> bool:
    if len(column) < MIN_COUNTER_ROWS or not all(part.str.fullmatch(_COUNTER).all() for part in (column[:9], column)):
        return False
    numbers = column.str.replace(r"[^0-9]", "", regex=True).astype(np.int64)
    has_one_prefix = column.str.replace(r"[0-9]", "", regex=True).nunique() == 1
    return has_one_prefix and numbers.is_unique and np.ptp(numbers) < 2 * len(numbers)
