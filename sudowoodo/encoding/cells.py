"""The cells of one or more tables, with each distinct text held, and so worked on, only once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


class Cells(NamedTuple):
    texts: pa.Array
    codes: Sequence[np.ndarray]
    """For each table, [rows, columns]: places in `texts`."""

    @classmethod
    def of(cls, tables: Sequence[Sequence[pd.Series]]) -> Cells:
        """From each table's columns of text."""
        columns = [pa.chunked_array(pa.array(column, pa.large_string())) for table in tables for column in table]
        chunks = [chunk for column in columns for chunk in column.chunks]
        encoded = pa.chunked_array(chunks, pa.large_string()).combine_chunks().dictionary_encode()
        shapes = [(len(table), len(table[0])) for table in tables]
        parts = np.split(encoded.indices.to_numpy(), np.cumsum([width * rows for width, rows in shapes]))
        codes = [np.ascontiguousarray(part.reshape(shape).T) for part, shape in zip(parts, shapes, strict=False)]
        return cls(encoded.dictionary, codes)

    def rewritten(self, rewrite: Callable[[pa.Array], pa.Array]) -> Cells:
        encoded = rewrite(self.texts).dictionary_encode()
        places = encoded.indices.to_numpy()
        return Cells(encoded.dictionary, [places[table] for table in self.codes])

    def take(self, rows: Sequence[np.ndarray]) -> Cells:
        """Some rows of each table."""
        tables = [table[some] for table, some in zip(self.codes, rows, strict=True)]
        used = np.unique(np.concatenate([table.ravel() for table in tables]))
        return Cells(self.texts.take(used), [np.searchsorted(used, table).astype(np.int32) for table in tables])

    def sort_rows(self) -> tuple[Cells, list[np.ndarray]]:
        """The same cells with the texts and each table's rows sorted, and each table's original row indices."""
        order = pc.sort_indices(self.texts).to_numpy()
        ranks = np.argsort(order).astype(np.int32)
        rows = [np.lexsort(ranks[table].T[::-1]) for table in self.codes]
        return Cells(
            self.texts.take(order), [ranks[table[some]] for table, some in zip(self.codes, rows, strict=True)]
        ), rows

    def with_rows(self, others: Cells, rows: Sequence[np.ndarray]) -> Cells:
        codes = [
            placed(own, more + len(self.texts), at)
            for own, more, at in zip(self.codes, others.codes, rows, strict=True)
        ]
        return Cells(pa.concat_arrays([self.texts, others.texts]), codes).rewritten(lambda texts: texts)


def placed(array: np.ndarray, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A copy of the array with the values at these rows, which may lie just past its end.

    >>> placed(np.array([1, 2]), np.array([7, 8]), np.array([0, 2])).tolist()
    [7, 2, 8]
    """
    grown = np.concatenate([array, values[rows >= len(array)]])
    grown[rows] = values
    return grown
