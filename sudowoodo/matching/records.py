"""The rows of one or two tables, made ready to compare."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sudowoodo.encoding.cells import Cells
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.tfidf import bags_of
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.matching.census import Census
from sudowoodo.matching.overlap import unit_vectors
from sudowoodo.values.contacts import normalize_contacts
from sudowoodo.values.missing import blank_missing_values
from sudowoodo.values.spelling import Spelling
from sudowoodo.values.text import fold_texts, spell_out_symbols

Columns = Sequence[Sequence[str]]
"""Some columns of each table, such as a `Field`."""
NO_ITEMS = np.arange(0)


@dataclass(frozen=True)
class Records:
    """Items are the left table's rows and then the right one's. The tables hold only the columns to compare."""

    spellings: Sequence[dict[str, Spelling]]
    """For each table, its columns and how they write their values."""
    cells: Cells

    @classmethod
    def read(cls, tables: Sequence[pd.DataFrame], earlier: Records | None = None) -> Records:
        """Columns are sorted by name. Tables that follow `earlier` ones have their columns and kinds of value."""
        spellings, columns = [], []
        for side, table in enumerate(tables):
            before = earlier.spellings[side] if earlier else dict.fromkeys(sorted(table))
            spellings.append({name: Spelling.of(table[name], known) for name, known in before.items()})
            columns.append([spelling.respell(table[name]) for name, spelling in spellings[-1].items()])
        return cls(spellings, Cells.of(columns).rewritten(_normalize_texts))

    def single(self, side: int, record: dict[str, str]) -> Records:
        """One further row of a table. The same as `read`, without the cost of a DataFrame."""
        texts = [spelling.respell_alone(record[name]) for name, spelling in self.spellings[side].items()]
        codes = [table[:0] for table in self.cells.codes]
        codes[side] = np.arange(len(texts), dtype=np.int32)[None]
        return replace(self, cells=Cells(pa.array(texts, pa.large_string()), codes).rewritten(_normalize_texts))

    def take(self, items: np.ndarray) -> Records:
        """These items, which must be in order."""
        return replace(self, cells=self.cells.take([rows for _, rows in self.tables(items)]))

    def select_columns(self, columns: Columns) -> Records:
        if list(map(list, columns)) == list(map(list, self.spellings)):
            return self
        spellings = [{name: own[name] for name in names} for own, names in zip(self.spellings, columns, strict=True)]
        codes = [
            table[:, [list(own).index(name) for name in names]]
            for table, own, names in zip(self.cells.codes, self.spellings, columns, strict=True)
        ]
        return Records(spellings, Cells(self.cells.texts, codes).take([np.arange(size) for size in self.sizes]))

    def sort_rows(self) -> tuple[Records, np.ndarray]:
        """The records in an order that depends only on their cells, and each item's original index."""
        cells, rows = self.cells.sort_rows()
        return replace(self, cells=cells), np.concatenate(
            [start + own for start, own in zip(self.starts, rows, strict=True)]
        )

    def with_rows(self, others: Records, rows: Sequence[np.ndarray]) -> Records:
        """With the others' rows at these places in each table, in place of its own or past its end."""
        return replace(self, cells=self.cells.with_rows(others.cells, rows))

    def __len__(self) -> int:
        return sum(self.sizes)

    @property
    def sizes(self) -> list[int]:
        return [len(table) for table in self.cells.codes]

    @property
    def starts(self) -> list[int]:
        """Each table's first item."""
        return [0, *self.sizes[:-1]]

    @property
    def left_count(self) -> int | None:
        return self.sizes[0] if len(self.sizes) == 2 else None

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.of([name for columns in self.spellings for name in columns], self.cells)

    @cached_property
    def twins(self) -> np.ndarray:
        """For each item, the first of its table with the same cells. That one stands for all of them.

        Rows that are mostly blank have no twins: there is too little to say that they are the same.
        """
        twins, is_filled = [], pc.binary_length(self.cells.texts).to_numpy() > 0
        for start, codes in zip(self.starts, self.cells.codes, strict=True):
            rows = np.ascontiguousarray(codes).view(f"S{codes.itemsize * codes.shape[1]}").ravel()
            groups = (
                pa.chunked_array(pa.array(rows, pa.binary(rows.itemsize)))
                .combine_chunks()
                .dictionary_encode()
                .indices.to_numpy()
            )
            firsts = np.unique(groups, return_index=True)[1]
            filled = is_filled[codes].sum(axis=1)
            telling = filled >= max(1, np.median(filled) / 2 if len(filled) else 0)
            twins.append(start + np.where(telling, firsts[groups], np.arange(len(codes))))
        return np.concatenate(twins)

    @cached_property
    def is_representative(self) -> np.ndarray:
        """Statistics count only these items, so that exact copies do not make a value look common."""
        return self.twins == np.arange(len(self))

    @cached_property
    def distinct_items(self) -> np.ndarray:
        """The items that stand for their twins, blank ones aside."""
        return np.flatnonzero(self.is_representative & (self.corpus.lengths > 0))

    def split_items(self, items: np.ndarray) -> list[np.ndarray]:
        """The sorted `items`, table by table."""
        return np.split(items, np.searchsorted(items, self.starts[1:]))

    def tables(self, items: np.ndarray = NO_ITEMS) -> list[tuple[slice, np.ndarray]]:
        """For each table, the span of its items, and which of its rows are among the given ones, which are in order."""
        parts = zip(self.starts, self.sizes, self.split_items(items), strict=True)
        return [(slice(start, start + size), part - start) for start, size, part in parts]

    def lexical_vectors(self, census: Census) -> Terms:
        """TF-IDF vectors of words and n-grams. The census counts these rows from here on."""
        census.total("rows", self.is_representative.sum())
        bags = bags_of(self.corpus, self.corpus.vocabulary.terms)
        return Terms(unit_vectors("terms", bags, self.is_representative, census), bags.keys)

    def text(self, side: int, names: Sequence[str]) -> pa.Array:
        """For each row of one table, the text of the given columns."""
        places = list(self.spellings[side])
        parts = [self.cells.texts.take(self.cells.codes[side][:, places.index(name)]) for name in names]
        if len(parts) == 1:
            return parts[0]
        filled = (pc.if_else(pc.equal(part, ""), None, part) for part in parts[1:])
        space = pa.scalar(" ", pa.large_string())
        return pc.utf8_trim_whitespace(pc.binary_join_element_wise(parts[0], *filled, space, null_handling="skip"))

    def joined(self, columns: Columns) -> pa.Array:
        """For each item, the text of the given columns of its table."""
        return pa.concat_arrays([self.text(side, columns[side]) for side in range(len(self.spellings))])

    def kinds(self, columns: Columns) -> list[str]:
        return [own[name].kind for own, names in zip(self.spellings, columns, strict=False) for name in names]

    def holds_numbers(self, columns: Columns) -> bool:
        """Whether the given columns are one column of numbers in each table."""
        return self.kinds(columns) == ["number"] * len(self.spellings)

    def rank_columns(self, columns: Columns) -> np.ndarray:
        """For each of the corpus's headers, its position among the given columns of its table, or -1."""
        sides = zip(self.spellings, columns, strict=False)
        return np.array([names.index(name) if name in names else -1 for own, names in sides for name in own])

    def chosen(self, columns: Columns) -> np.ndarray:
        """True for each of the corpus's headers that is among the given columns."""
        return self.rank_columns(columns) >= 0


def _normalize_texts(texts: pa.Array) -> pa.Array:
    return spell_out_symbols(normalize_contacts(blank_missing_values(fold_texts(texts))))
