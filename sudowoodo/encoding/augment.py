"""The operators of the paper's Table I, and one more. Each makes one random edit to every item of a batch."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.sparse_search import nearest_sparse
from sudowoodo.encoding.tfidf import unit_rows

LONGEST_SPAN = 4
# The least cosine, over character n-grams, at which two tokens pass for spellings of one word.
SYNONYM_SIMILARITY = 0.5


def token_del(batch: Corpus, rng: Generator) -> Corpus:
    return _without(batch, _spans(batch, rng, longest=1))


def span_del(batch: Corpus, rng: Generator) -> Corpus:
    return _without(batch, _spans(batch, rng, LONGEST_SPAN))


def col_del(batch: Corpus, rng: Generator) -> Corpus:
    cells = _cells(batch)
    return _without(batch, np.isin(cells, _one_cell_each(batch, rng)))


def token_swap(batch: Corpus, rng: Generator) -> Corpus:
    tokens, first, second = batch.tokens.copy(), _one_token_each(batch, rng), _one_token_each(batch, rng)
    tokens[first], tokens[second] = tokens[second], tokens[first]
    return replace(batch, tokens=tokens)


def span_shuffle(batch: Corpus, rng: Generator) -> Corpus:
    tokens, places = batch.tokens.copy(), np.flatnonzero(_spans(batch, rng, LONGEST_SPAN))
    tokens[places] = tokens[places[np.argsort(batch.items[places] + rng.random(len(places)))]]
    return replace(batch, tokens=tokens)


def col_shuffle(batch: Corpus, rng: Generator) -> Corpus:
    rank, first, second = np.arange(batch.cell_starts.sum()), _one_cell_each(batch, rng), _one_cell_each(batch, rng)
    rank[first], rank[second] = rank[second], rank[first]
    return batch.pick_tokens(np.argsort(rank[_cells(batch)], kind="stable"))


def cell_shuffle(batch: Corpus, rng: Generator) -> Corpus:
    """Section V-B's operator for columns, whose cells have no order."""
    rank = batch.items[batch.cell_starts] + rng.random(batch.cell_starts.sum())
    return batch.pick_tokens(np.argsort(rank[_cells(batch)], kind="stable"))


def token_repl(batch: Corpus, rng: Generator) -> Corpus:
    tokens, places = batch.tokens.copy(), _one_token_each(batch, rng)
    tokens[places] = _synonyms(batch, tokens[places])
    return replace(batch, tokens=tokens)


def token_insert(batch: Corpus, rng: Generator) -> Corpus:
    places = _one_token_each(batch, rng)
    longer = batch.pick_tokens(np.sort(np.append(np.arange(len(batch.tokens)), places)))
    longer.tokens[places + np.arange(len(places)) + 1] = _synonyms(batch, batch.tokens[places])
    return longer


def span_repl(batch: Corpus, rng: Generator) -> Corpus:
    """Snippext's operator: a span gives way to one that the batch has somewhere in the same column."""
    places = np.flatnonzero(_spans(batch, rng, LONGEST_SPAN))
    by_column, sizes = np.argsort(batch.columns, kind="stable"), np.bincount(batch.columns)
    columns, firsts = batch.columns[places], np.cumsum(sizes) - sizes
    # One shift along the column for a whole span, so that its tokens still follow one another.
    shifted = np.argsort(by_column)[places] + rng.integers(2**31, size=len(batch))[batch.items[places]]
    tokens = batch.tokens.copy()
    tokens[places] = batch.tokens[by_column[firsts[columns] + shifted % sizes[columns]]]
    return replace(batch, tokens=tokens)


OPERATORS: dict[str, Callable[[Corpus, Generator], Corpus]] = {
    operator.__name__: operator
    for operator in (
        *(token_del, token_repl, token_swap, token_insert),
        *(span_del, span_shuffle, span_repl, col_shuffle, col_del, cell_shuffle),
    )
}


def _draw(counts: np.ndarray, rng: Generator) -> np.ndarray:
    """One place in each of the runs of these lengths that is not empty."""
    return (np.cumsum(counts) - counts)[counts > 0] + rng.integers(counts[counts > 0])


def _one_token_each(batch: Corpus, rng: Generator) -> np.ndarray:
    return _draw(batch.lengths, rng)


def _one_cell_each(batch: Corpus, rng: Generator) -> np.ndarray:
    return _draw(np.bincount(batch.items[batch.cell_starts]), rng)


def _cells(batch: Corpus) -> np.ndarray:
    """Each token's cell, numbered through the batch."""
    return np.cumsum(batch.cell_starts) - 1


def _spans(batch: Corpus, rng: Generator, longest: int) -> np.ndarray:
    """True over one run of tokens in each item."""
    size = np.minimum(rng.integers(min(2, longest), longest + 1, len(batch)), batch.lengths)
    offset = batch.positions - rng.integers(batch.lengths - size + 1)[batch.items]
    return (offset >= 0) & (offset < size[batch.items])


def _without(batch: Corpus, dropped: np.ndarray) -> Corpus:
    """Drop tokens, except from items that would be left with none."""
    emptied = np.bincount(batch.items[dropped], minlength=len(batch)) == batch.lengths
    return batch.pick_tokens(np.flatnonzero(~dropped | emptied[batch.items]))


def _synonyms(batch: Corpus, tokens: np.ndarray) -> np.ndarray:
    """The closest other token of the vocabulary, or the token itself where none is close."""
    spellings, synonyms = unit_rows(batch.vocabulary.grams.counts), tokens.copy()
    hits = nearest_sparse(spellings[tokens], spellings, k=2)
    close = (hits.items != tokens[hits.queries]) & (hits.similarity >= SYNONYM_SIMILARITY)
    synonyms[hits.queries[close]] = hits.items[close]
    return synonyms
