"""Candidates from single fields. In whole rows, a long column outweighs the short name that identifies the record."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import ranges
from sudowoodo.encoding.sparse_search import nearest_sparse
from sudowoodo.encoding.tfidf import term_counts, tfidf
from sudowoodo.matching.fields import Field
from sudowoodo.matching.records import Records
from sudowoodo.pairing.pairs import NO_PAIRS

MAX_FIELD_COUNT = 4
# A field with fewer distinct values is a category.
MIN_DISTINCT_VALUES, MIN_DISTINCT_SHARE = 8, 0.02
# A field with more of the rows' characters already decides the search by whole rows.
MAX_CHARACTER_SHARE = 0.6
VALUE_NEIGHBOURS = 3
# Budgets per field. Past the first, only equal values are paired.
MAX_SEARCHED_VALUES, MAX_PAIR_COUNT = 8_000, 15_000


def find_field_pairs(records: Records, fields: Sequence[Field], value_types: Sequence[str]) -> np.ndarray:
    """Pairs of items with equal or similar values in one of the most distinctive fields."""
    items, corpus, ranked = records.distinct_items, records.corpus, []
    characters = np.bincount(corpus.columns, corpus.vocabulary.lengths[corpus.tokens], len(corpus.headers))
    for field, value_type in zip(fields, value_types, strict=True):
        share = characters[records.chosen(field)].sum() / characters.sum().clip(1)
        if share <= MAX_CHARACTER_SHARE:
            encoded = records.joined(field).take(items).dictionary_encode()
            is_filled = encoded.indices.to_numpy() != encoded.dictionary.index("").as_py()
            if len(encoded.dictionary) >= max(MIN_DISTINCT_VALUES, MIN_DISTINCT_SHARE * len(items)):
                ranked.append(
                    (
                        len(encoded.dictionary),
                        field,
                        value_type,
                        items[is_filled],
                        encoded.indices.to_numpy()[is_filled],
                    )
                )
    ranked.sort(key=lambda entry: -entry[0])
    return np.concatenate([NO_PAIRS, *(_pair_by_value(records, *entry[1:]) for entry in ranked[:MAX_FIELD_COUNT])])


def _pair_by_value(
    records: Records, field: Field, value_type: str, items: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """A group is the items of one table that have one value. Pairs of rare values come first within the budget."""
    is_linking = records.left_count is not None
    groups, group_keys = pd.factorize(2 * values + (items >= (records.left_count or len(records))))
    members, sizes = items[np.argsort(groups, kind="stable")], np.bincount(groups)
    starts = sizes.cumsum() - sizes
    # The key of the same value differs in the last bit between two tables.
    equal = np.column_stack([np.arange(len(sizes)), pd.Index(group_keys).get_indexer(group_keys ^ is_linking)])
    equal = equal[(equal[:, 1] >= 0) & (sizes > (not is_linking))]
    equal = equal[np.argsort(sizes[equal].max(axis=1), kind="stable")]
    # Each member meets one member of the other group, or the next member of its own.
    first, second = equal.repeat(sizes[equal[:, 0]], axis=0).T
    offsets = ranges(np.zeros(len(equal), int), sizes[equal[:, 0]])
    pairs = members[np.column_stack([starts[first] + offsets, starts[second] + (offsets + 1) % sizes[second]])]
    if len(sizes) > MAX_SEARCHED_VALUES or value_type in ("number", "coordinate", "date"):
        return pairs[:MAX_PAIR_COUNT]
    return np.concatenate([pairs[:MAX_PAIR_COUNT], _pair_similar_values(records, field, members[starts])])


def _pair_similar_values(records: Records, field: Field, items: np.ndarray) -> np.ndarray:
    corpus = records.corpus.take(items)
    corpus = corpus.pick_tokens(np.flatnonzero(records.chosen(field)[corpus.columns]))
    vectors, rows = tfidf(term_counts(corpus, corpus.vocabulary.grams)), np.arange(len(items))
    queries, targets = rows, rows
    if records.left_count is not None:
        queries, targets = sorted([rows[items < records.left_count], rows[items >= records.left_count]], key=len)
    if not len(queries):
        return NO_PAIRS
    hits = nearest_sparse(vectors[queries], vectors[targets], VALUE_NEIGHBOURS + (records.left_count is None))
    pairs = np.column_stack([items[queries[hits.queries]], items[targets[hits.items]]])
    return pairs[pairs[:, 0] != pairs[:, 1]]
