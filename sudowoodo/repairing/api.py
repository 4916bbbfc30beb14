"""Repair in one call."""

import pandas as pd

from sudowoodo.repairing.repairer import Repairer


def repair(table: pd.DataFrame, examples: pd.DataFrame | None = None, *, seed: int = 0) -> pd.DataFrame:
    """A copy of the table, as text, with every repair made that is likelier right than not.

    `examples` are rows as they should be: the table's columns and `_row`, the row's position counted from 1. The
    result has the table's index, headers and order, and a cell that is not repaired keeps its exact text. For the
    reasons, or to choose among the repairs, use `Repairer`.

    >>> table = pd.DataFrame({"size": ["12 oz", "16 oz", "12 oz", "24 oz"]})
    >>> repair(table, pd.DataFrame({"_row": [1], "size": ["12"]}))["size"].tolist()
    ['12', '16', '12', '24']
    """
    repairer = Repairer(table, seed=seed)
    if examples is not None:
        repairer.teach(examples)
    return repairer.repaired().set_axis(table.index).set_axis(table.columns, axis=1)
