"""Serialization: items as sequences of tokens, each of which remembers its column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sudowoodo.encoding.cells import Cells
from sudowoodo.encoding.vocabulary import Vocabulary
from sudowoodo.values.text import fold_texts

NO_PAIRS = np.empty((0, 2), np.int64)  # of items


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges `start : start + length`, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


@dataclass(frozen=True)
class Corpus:
    """Items, tokenised once. A batch is a corpus too, and shares its vocabulary with the whole."""

    headers: tuple[str, ...]
    vocabulary: Vocabulary
    tokens: np.ndarray  # every item's tokens, end to end, as places in the vocabulary
    columns: np.ndarray  # each token's place in `headers`
    lengths: np.ndarray  # tokens per item

    @classmethod
    def from_cells(cls, *frames: pd.DataFrame) -> Corpus:
        """One item per row of text cells. The frames' rows follow one another, and each keeps its own columns."""
        cells = Cells.of([[column for _, column in frame.items()] for frame in frames])
        return cls.of([str(header) for frame in frames for header in frame], cells.rewritten(fold_texts))

    @classmethod
    def of(cls, headers: Sequence[str], cells: Cells) -> Corpus:
        """From cells that are folded already, and the headers of one table after the other."""
        split = pc.utf8_split_whitespace(pc.if_else(pc.equal(cells.texts, ""), None, cells.texts))
        encoded, counts = pc.list_flatten(split).dictionary_encode(), np.diff(split.offsets.to_numpy())
        codes = np.concatenate([table.ravel() for table in cells.codes])
        places = np.split(np.arange(len(headers), dtype=np.int32), np.cumsum([table.shape[1] for table in cells.codes]))
        columns = np.concatenate([np.tile(own, len(table)) for own, table in zip(places, cells.codes, strict=False)])
        return cls(
            tuple(headers),
            Vocabulary(encoded.dictionary),
            encoded.indices.to_numpy()[ranges(split.offsets.to_numpy()[codes], counts[codes])],
            np.repeat(columns, counts[codes]),
            np.concatenate([counts[table].sum(axis=1) for table in cells.codes]),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each item's tokens begin."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def items(self) -> np.ndarray:
        """The item of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def positions(self) -> np.ndarray:
        """Each token's place within its item."""
        return np.arange(len(self.tokens)) - self.starts[self.items]

    @cached_property
    def cell_starts(self) -> np.ndarray:
        """True at the first token of each cell."""
        return (self.positions == 0) | (self.columns != np.roll(self.columns, 1))

    def character_counts(self) -> np.ndarray:
        return np.bincount(self.items, self.vocabulary.lengths[self.tokens], len(self))

    def squeezed(self, length: int) -> np.ndarray:
        """The start of each item's text without spaces and punctuation, as Python strings."""
        ends = np.append(0, np.cumsum(self.lengths))
        tokens = pa.LargeListArray.from_arrays(ends, self.vocabulary.squeezed.take(self.tokens))
        texts = pc.binary_join(tokens, pa.scalar("", pa.large_string()))
        return pc.utf8_slice_codeunits(texts, 0, length).to_numpy(zero_copy_only=False)

    def take(self, items: np.ndarray | Sequence[int]) -> Corpus:
        """These items, in this order."""
        lengths = self.lengths[items]
        places = ranges(self.starts[items], lengths)
        return replace(self, tokens=self.tokens[places], columns=self.columns[places], lengths=lengths)

    def pick_tokens(self, places: np.ndarray) -> Corpus:
        """The same items with only the tokens at `places`, which may repeat or move within an item."""
        lengths = np.bincount(self.items[places], minlength=len(self))
        return replace(self, tokens=self.tokens[places], columns=self.columns[places], lengths=lengths)

    def serialize(self, item: int) -> str:
        """The item as the paper writes it. Blank cells are left out, and so is `[COL]` before a blank header.

        >>> Corpus.from_cells(pd.DataFrame({"title": ["Red Fox"], "note": [""], "": ["9"]})).serialize(0)
        '[COL] title [VAL] red fox [VAL] 9'
        """
        one, words = self.take([item]), []
        for token, column, opens_cell in zip(one.tokens, one.columns, one.cell_starts, strict=True):
            if opens_cell:
                words.append(self.cell_marker(column))
            words.append(self.vocabulary.texts[token].as_py())
        return " ".join(words).lstrip()

    def cell_marker(self, column: int) -> str:
        """What stands before a cell's tokens: nothing, if the item is one bare value."""
        if self.headers == ("",):
            return ""
        return f"[COL] {self.headers[column]} [VAL]" if self.headers[column] else "[VAL]"
