"""Column types in one line."""

import warnings
from typing import Any

import pandas as pd

from sudowoodo.columns.finder import TypeFinder
from sudowoodo.columns.sources import Sources


def discover_types(tables: Sources, labels: pd.DataFrame | None = None, **settings: Any) -> pd.DataFrame:
    """Cluster the columns of many tables by the kind of thing that they hold.

    Gives one row for each column, in the order given: `table`, `column`, `cluster`, `name` and `origin`. A file that
    cannot be read is left out with a warning. `tables` and the `settings` are those of `TypeFinder`.

    >>> staff = pd.DataFrame({"born": [1984, 1990, 1975], "mail": ["ann@a.org", "raj@b.com", "li@a.org"]})
    >>> guests = pd.DataFrame({"e-mail": ["jo@c.com", "max@d.org", "eva@c.com"], "year": [1979, 1988, 1993]})
    >>> discover_types({"staff": staff, "guests": guests}, encoder="ngram").cluster.tolist()
    [1, 2, 2, 1]
    """
    finder = TypeFinder(tables, **settings)
    for cause in finder.skipped:
        warnings.warn(f"Left out: {cause}", stacklevel=2)
    return (finder if labels is None else finder.teach(labels)).clusters().reset_index(drop=True)
