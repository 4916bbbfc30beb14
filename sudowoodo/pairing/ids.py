"""The names by which users know items, and the checking of the pairs and labels that they give."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError, some_of
from sudowoodo.pairing.pairs import keys
from sudowoodo.tables.text import as_text

PAIR = ["left_id", "right_id"]
_ANSWERS = {
    **dict.fromkeys(["1", "1.0", "1,0", "yes", "y", "true", "t", "match"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "no", "n", "false", "f", "no match"], 0),
}
_NO_ANSWER = ["", "?", "unsure", "skip"]


@dataclass(frozen=True)
class Ids:
    """The ids of one table's items or, with `right`, of two tables' items."""

    left: pd.Index
    right: pd.Index | None = None

    def __len__(self) -> int:
        return len(self.left) + (0 if self.right is None else len(self.right))

    def of_side(self, side: str) -> pd.Index:
        return self.right if side == "right" and self.right is not None else self.left

    def first_item(self, side: str) -> int:
        return len(self.left) if side == "right" and self.right is not None else 0

    def items(self, ids: pd.Series, side: str, source: str = "") -> np.ndarray:
        """The items with these ids. With a `source`, the index of `ids` gives the lines to name in a message."""
        ids = ids.astype(str).str.strip()
        places = self.of_side(side).get_indexer(ids)
        if (places < 0).any():
            table = "the table" if self.right is None else f"the {side} table"
            _refuse(source, ids[places < 0], f"{table} has no id {some_of(ids[places < 0].unique())}")
        return places + self.first_item(side)

    def name(self, pairs: np.ndarray) -> pd.DataFrame:
        right = self.of_side("right")[pairs[:, 1] - self.first_item("right")]
        return pd.DataFrame({"left_id": self.left[pairs[:, 0]], "right_id": right})

    def read_pairs(self, table: pd.DataFrame, source: str = "pairs") -> np.ndarray:
        """The pairs in a table's `left_id` and `right_id`, each the way round it is given."""
        table = _columns(table, PAIR, source)
        pairs = np.column_stack([self.items(table[f"{side}_id"], side, source) for side in ("left", "right")])
        if (pairs[:, 0] == pairs[:, 1]).any():
            _refuse(source, table[pairs[:, 0] == pairs[:, 1]], "a record is paired with itself")
        return pairs

    def read_labels(self, table: pd.DataFrame) -> pd.DataFrame:
        """`first` and `second` item and `label` of each answered row, under the table's own index."""
        table = _columns(table, [*PAIR, "label"], "labels")
        answers = table.label.str.strip().str.lower()
        table, answers = table[~answers.isin(_NO_ANSWER)], answers[~answers.isin(_NO_ANSWER)]
        unclear = table.label[~answers.isin(_ANSWERS)]
        if len(unclear):
            _refuse("labels", unclear, f"{some_of(unclear.unique())} is not a label; use 1 or yes, and 0 or no")
        pairs = np.sort(self.read_pairs(table, "labels"), axis=1)
        labels = pd.DataFrame(pairs, table.index, ["first", "second"]).assign(label=answers.map(_ANSWERS).astype(int))
        torn = labels.label.groupby(keys(pairs)).transform("nunique") > 1
        if torn.any():
            _refuse("labels", labels[torn], "the same pair is labelled both yes and no")
        return labels.drop_duplicates()


def _columns(table: pd.DataFrame, names: list[str], source: str) -> pd.DataFrame:
    found = {"_".join(str(header).lower().split()): place for place, header in reversed(list(enumerate(table)))}
    if missing := [name for name in names if name not in found]:
        raise InputError(f"the {source} lack the column {some_of(missing)}; they have {some_of(table.columns)}")
    return as_text(table.iloc[:, [found[name] for name in names]].set_axis(names, axis=1))


def _refuse(source: str, rows: pd.Series | pd.DataFrame, cause: str) -> None:
    raise InputError(f"{source}, {lines(rows)}: {cause}" if source else cause)


def lines(rows: pd.Series | pd.DataFrame) -> str:
    """Name rows by their index, which for a file holds their lines.

    >>> lines(pd.Series(["a", "b"], index=[2, 5]))
    'lines 2, 5'
    """
    return f"line{'s' if len(rows) > 1 else ''} {some_of(rows.index.tolist())}"
