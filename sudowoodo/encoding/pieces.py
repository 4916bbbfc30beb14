"""From items to a Transformer's inputs. Each distinct word is cut into pieces once, however often it is read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus, ranges
from sudowoodo.encoding.recipe import Build
from sudowoodo.values.text import fold

NO_TOKEN = -1
MOST_ROWS_STUDIED = 20_000


@dataclass(frozen=True)
class Inputs:
    """Each [sequences, longest], padded on the right."""

    ids: np.ndarray
    segments: np.ndarray
    """What the model expects for the first and for the second item of a pair."""
    tokens: np.ndarray
    """The token that a piece is of, counted through the first items and then the second ones, or `NO_TOKEN`."""
    lengths: np.ndarray


class Reader:
    def __init__(self, tokenizer: Any, build: Build, written: Mapping[str, str]) -> None:
        """`written` is as `written_forms` gives it."""
        self._tokenizer, self._build, self.written = tokenizer, build, written
        self._pieces: dict[str, list[int]] = {}
        self._frames = {count: _frame(tokenizer, count) for count in (1, 2)}

    def shortened(self, corpus: Corpus) -> Corpus:
        """Items that are too long lose their least informative tokens, and keep the start of every cell."""
        entries, _, sizes = self._table(corpus)
        costs = sizes[entries] + corpus.cell_starts * sizes[corpus.columns]
        if np.bincount(corpus.items, costs).max(initial=0) <= self._build.longest:
            return corpus
        rarity = np.log1p(len(corpus) / np.bincount(corpus.tokens)[corpus.tokens])
        depth = np.arange(len(costs)) - np.flatnonzero(corpus.cell_starts)[np.cumsum(corpus.cell_starts) - 1]
        order = np.lexsort((-rarity / np.log(2 + depth.clip(1)), ~corpus.cell_starts, corpus.items))
        spent = np.cumsum(costs[order])
        spent -= (spent - costs[order])[corpus.starts[corpus.items]]
        return corpus.pick_tokens(np.sort(order[(spent <= self._build.longest) | (corpus.positions == 0)]))

    def read(self, *sides: Corpus) -> Inputs:
        """One sequence for each item or, given two sides, for each pair of items."""
        frame, segment_ids = self._frames[len(sides)]
        count, parts, first_token = len(sides[0]), [], 0
        for place, specials in enumerate(frame):
            rows = np.repeat(np.arange(count), len(specials))
            segment = segment_ids[max(0, place - 1)]
            parts.append(np.broadcast_arrays(rows, np.tile(specials, count), segment, NO_TOKEN))
            if place < len(sides):
                rows, ids, tokens = self._spell(sides[place])
                tokens = np.where(tokens == NO_TOKEN, NO_TOKEN, tokens + first_token)
                parts.append(np.broadcast_arrays(rows, ids, segment_ids[place], tokens))
                first_token += len(sides[place].tokens)
        rows, *values = np.concatenate(parts, axis=1)
        lengths = np.bincount(rows, minlength=count)
        padded = np.zeros((3, count, lengths.max()), np.int64)
        padded[2] = NO_TOKEN
        padded[:, np.arange(lengths.max()) < lengths[:, None]] = np.array(values)[:, np.argsort(rows, kind="stable")]
        return Inputs(padded[0], padded[1], padded[2], lengths)

    def _spell(self, batch: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each piece, its item, its id and its token."""
        entries, pieces, sizes = self._table(batch)
        opening = np.flatnonzero(batch.cell_starts & (self._build.headers | (batch.positions > 0)))
        entries = np.insert(entries, opening, batch.columns[opening])
        items = np.repeat(np.insert(batch.items, opening, batch.items[opening]), sizes[entries])
        tokens = np.repeat(np.insert(np.arange(len(batch.tokens)), opening, NO_TOKEN), sizes[entries])
        ids = pieces[ranges((np.cumsum(sizes) - sizes)[entries], sizes[entries])]
        # What `shortened` could not mend, such as one endless word, is cut off.
        kept = np.arange(len(items)) - np.searchsorted(items, items) < self._build.longest
        return items[kept], ids[kept], tokens[kept]

    def _table(self, batch: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each token's entry in a table that starts with the columns' markers; all entries' pieces, and how many."""
        distinct, entries = np.unique(batch.tokens, return_inverse=True)
        markers = [batch.cell_marker(column) if self._build.headers else "," for column in range(len(batch.headers))]
        texts = [*markers, *batch.vocabulary.texts.take(distinct).to_pylist()]
        if unseen := [text for text in texts if text not in self._pieces]:
            # Some tokenizers cut a word one way after a space and another way without.
            spaced = [text and f" {self.written.get(text, text)}" for text in unseen]
            cut = self._tokenizer(spaced, add_special_tokens=False).input_ids
            self._pieces.update(zip(unseen, cut, strict=True))
        table = [self._pieces[text] for text in texts]
        pieces = np.array([piece for entry in table for piece in entry], np.int64)
        return entries + len(markers), pieces, np.array([len(entry) for entry in table])


def written_forms(tables: Iterable[pd.DataFrame]) -> dict[str, str]:
    """How the tables most often write each word that folding changes.

    A corpus is folded, but a model that tells cases apart hardly knows a German noun without its capital.

    >>> written_forms([pd.DataFrame({"name": ["Tür rot", "TÜR", "Tür"]})])
    {'tur': 'Tür'}
    """
    cells = (cell for table in tables for cell in table.head(MOST_ROWS_STUDIED).to_numpy().ravel())
    rarest_first = [word for word, _ in Counter(word for cell in cells for word in str(cell).split()).most_common()][
        ::-1
    ]
    commonest = dict(zip(fold(pd.Series(rarest_first, dtype=str)), rarest_first, strict=True))
    return {token: word for token, word in commonest.items() if token != word}


def _frame(tokenizer: Any, count: int) -> tuple[list[np.ndarray], list[int]]:
    """The special pieces that go before, between and after so many items, and each item's segment."""
    probe = tokenizer(*["a"] * count)
    ids, sides = np.array(probe.input_ids), np.array([-1 if side is None else side for side in probe.sequence_ids()])
    begun = np.maximum.accumulate(sides)
    segments = np.array(probe.get("token_type_ids", np.zeros_like(ids)))
    frame = [ids[(sides < 0) & (begun == side)] for side in range(-1, count)]
    return frame, [int(segments[sides == side][0]) for side in range(count)]
