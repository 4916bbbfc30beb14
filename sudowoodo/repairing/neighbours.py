"""What the shared encoder finds: the rows nearest each row, and the values nearest each value."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sudowoodo.encoding.corpus import Corpus, ranges
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.encoding.search import nearest
from sudowoodo.progress import Progress, Step
from sudowoodo.repairing.codes import NO_GROUP, sizes
lazy from sudowoodo.encoding.pretrain import pretrain

RECIPE = Recipe(epochs=2, items=2000, learning_rate=0.25, hard_negatives=False)
NEAREST_ROWS = 5
NEAREST_VALUES = 3
MOST_TARGETS = 4000
MOST_CHARACTERS = 300
LEAST_AGREEMENT = 0.5


@dataclass(frozen=True)
class Neighbours:
    rows: pd.DataFrame  # row (in order), other, similarity
    values: pd.DataFrame  # column, value, other

    @classmethod
    def find(cls, table: pd.DataFrame, seed: int, progress: Progress) -> Neighbours:
        """Pre-train on cells in both serializations: within their rows, and each by itself."""
        contextual = Corpus.from_cells(table.apply(lambda cells: cells.str.slice(0, MOST_CHARACTERS)))
        encoder = pretrain(contextual, RECIPE, seed=seed, progress=progress)
        vectors = encoder.embed(contextual, progress)
        hits = nearest(vectors, vectors, NEAREST_ROWS + 1)
        rows = pd.DataFrame({"row": hits.queries, "other": hits.items, "similarity": hits.similarity})

        values = [pd.DataFrame({"column": [], "value": [], "other": []}, dtype=str)]
        for place, (column, cells) in enumerate(table.items()):
            progress(Step("Finding close values", place, table.shape[1]))
            counts = cells[cells.str.contains(r"[^\W\d_]{3}")].value_counts()
            targets = min((counts > 1).sum(), MOST_TARGETS)
            if targets:
                vectors = encoder.embed(_context_free(contextual, place, cells, counts.index))
                hits = nearest(vectors, vectors[:targets], NEAREST_VALUES + 1)
                found = {"value": counts.index[hits.queries], "other": counts.index[hits.items]}
                values.append(pd.DataFrame({"column": column, **found})[hits.items < hits.queries])
        return cls(rows[rows.row != rows.other].reset_index(drop=True), pd.concat(values, ignore_index=True))

    def save(self, folder: Path) -> None:
        self.rows.to_parquet(folder / "rows.parquet")
        self.values.to_parquet(folder / "values.parquet")

    @classmethod
    def load(cls, folder: Path) -> Neighbours:
        return cls(pd.read_parquet(folder / "rows.parquet"), pd.read_parquet(folder / "values.parquet"))

    def vote(self, rows: np.ndarray, values: np.ndarray, column: np.ndarray) -> np.ndarray:
        """How like each row its nearest neighbour with the given value is, or 0 if none has it."""
        first, last = (np.searchsorted(self.rows.row, rows, side) for side in ("left", "right"))
        asked, near = np.repeat(np.arange(len(rows)), last - first), ranges(first, last - first)
        agrees = column[self.rows.other.to_numpy()[near]] == values[asked]
        votes = np.zeros(len(rows))
        np.maximum.at(votes, asked, self.rows.similarity.to_numpy()[near] * agrees)
        return votes

    def close_values(self, column: str) -> list[tuple[str, str]]:
        found = self.values[self.values.column == column]
        return list(zip(found.value.tolist(), found.other.tolist(), strict=True))


def _context_free(rows: Corpus, place: int, cells: pd.Series, values: pd.Index) -> Corpus:
    """Each of a column's values as an item by itself: the first row that holds it, less the other cells."""
    first = cells.reset_index(drop=True).drop_duplicates()
    holders = rows.take(first.index.to_numpy()[pd.Index(first).get_indexer(values)])
    return holders.pick_tokens(np.flatnonzero(holders.columns == place))


class NearDuplicates:
    """Groups of neighbouring rows that agree on most of their cells, and on rare ones."""

    def __init__(self, neighbours: Neighbours, codes: Mapping[str, np.ndarray], eras: np.ndarray) -> None:
        pairs = neighbours.rows[["row", "other"]].to_numpy()
        self._first, self._second = pairs[eras[pairs[:, 0]] == eras[pairs[:, 1]]].T
        self._count = len(eras)
        self._signs: dict[str, np.ndarray] = {}
        for column, code in codes.items():
            compared = np.minimum(code[self._first], code[self._second]) != NO_GROUP
            equal = compared & (code[self._first] == code[self._second])
            surprise = np.log(self._count / sizes(code + 1))[self._first]
            self._signs[column] = np.stack([compared * surprise, equal * surprise, equal]).astype(np.float32)
        self._total = sum(self._signs.values(), np.zeros((3, len(self._first))))

    def groups(self, but: str) -> np.ndarray:
        """Each row's group, judged without the column that the groups are to predict."""
        possible, agreed, cells = self._total - self._signs.get(but, 0)
        same = (cells >= 2) & (agreed >= LEAST_AGREEMENT * possible) & (agreed >= 1.5 * np.log(self._count))
        links = sparse.coo_array((np.ones(same.sum()), (self._first[same], self._second[same])), (self._count,) * 2)
        return connected_components(links, directed=False)[1]
