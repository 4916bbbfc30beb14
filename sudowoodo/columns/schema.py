"""Schema matching: which columns of two tables look alike. It needs no encoder, and no row in common."""

import pandas as pd

from sudowoodo.columns.samples import sample_columns
from sudowoodo.columns.views import Views


def column_affinity(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """A row for each left column and a column for each right one, from headers, characters, shapes and distribution.

    Both tables hold text. Unrelated columns score about 0.3 to 0.6, and columns of one type 0.8 or more.

    >>> left = pd.DataFrame({"dob": ["1984-02-11", "1990-07-30"], "name": ["Ann Lee", "Raj Patel"]})
    >>> right = pd.DataFrame({"who": ["Jo Marsh", "Li Wen"], "birth_date": ["1979-12-01", "2001-05-17"]})
    >>> column_affinity(left, right).idxmax(axis=1).to_dict()
    {'dob': 'birth_date', 'name': 'who'}
    """
    columns = sample_columns([("left", left), ("right", right)])
    views, on_left = Views.of(columns, {}), (columns.table == "left").to_numpy()
    return pd.DataFrame(views[on_left].affinity(views[~on_left]), left.columns, right.columns)
