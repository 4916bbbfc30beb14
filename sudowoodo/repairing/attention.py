"""Where a person's time is best spent: rows worth checking, and odd cells for which there is no repair."""

import numpy as np
import pandas as pd
from scipy import sparse

from sudowoodo.repairing.codes import sizes
from sudowoodo.repairing.shapes import is_placeholder, outline

GAP = "gap"
RARE = 0.02
USUAL = 0.9
FEWEST_CELLS = 50
UNREADABLE = "\ufffd"
SHOWN_AGAIN = 0.3  # what a trait is still worth after each checked row that has it


def outlines(table: pd.DataFrame) -> pd.DataFrame:
    def of_column(cells: pd.Series) -> pd.Series:
        return cells.map({value: GAP if is_placeholder(value) else outline(value) for value in cells.unique()})

    return table.apply(of_column)


def informative_rows(forms: pd.DataFrame, proposals: pd.DataFrame, checked: np.ndarray, count: int) -> np.ndarray:
    """Rows, from 0, that between them show the most forms of value and patterns of repair not yet checked."""
    rows, traits = [], []
    worth: list[float] = []
    for _, column in forms.items():
        codes = pd.factorize(column)[0]
        rows.append(np.arange(len(forms)))
        traits.append(len(worth) + codes)
        worth += np.log(np.bincount(codes)).tolist()
    patterns = proposals.groupby(["column", "pattern"]).ngroup().to_numpy()
    rows.append(proposals.row.to_numpy() - 1)
    traits.append(len(worth) + patterns)
    doubt = 4 * proposals.probability * (1 - proposals.probability)
    worth += (2 * np.log1p(np.bincount(patterns, doubt))).tolist()

    places = np.concatenate(rows), np.concatenate(traits)
    has = sparse.csr_array((np.ones(len(places[0])), places), shape=(len(forms), len(worth)))
    left = np.array(worth) * SHOWN_AGAIN ** has[checked].sum(axis=0)
    open_, chosen = ~np.isin(np.arange(len(forms)), checked), []
    for _ in range(min(count, int(open_.sum()))):
        chosen.append(int(np.where(open_, has @ left, -1).argmax()))
        open_[chosen[-1]] = False
        left[has[[chosen[-1]]].indices] *= SHOWN_AGAIN
    return np.array(chosen, dtype=np.int64)


def odd_cells(table: pd.DataFrame, forms: pd.DataFrame) -> pd.DataFrame:
    """`row` (from 1), `column`, `value` and `reason` for the cells that stand out from their column."""
    found = []
    for name, cells in table.items():
        codes, is_gap = pd.factorize(forms[name])[0], (forms[name] == GAP).to_numpy()
        filled = (~is_gap).sum()
        rare = (sizes(codes) <= RARE * filled) & (filled >= FEWEST_CELLS)
        uniform = np.bincount(codes[~is_gap], minlength=1).max() >= USUAL * filled
        reason = np.select(
            [cells.str.contains(UNREADABLE, regex=False), rare & is_gap, rare & uniform],
            [
                "holds a character that could not be read",
                f"{filled:,} of {len(cells):,} rows have a value here",
                "holds other kinds of character than nearly all of its column",
            ],
            "",
        )
        odd = pd.DataFrame({"row": cells.index + 1, "column": name, "value": cells, "reason": reason})
        found.append(odd[reason != ""])
    return pd.concat(found).sort_values("row", kind="stable", ignore_index=True)
