"""Field-by-field comparison of records. Values repeat, so each distinct pair of values is compared once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA, Postfix, Prefix

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.tfidf import bags_of
from sudowoodo.encoding.vocabulary import salted, text_keys
from sudowoodo.matching.census import Census
from sudowoodo.matching.features import Features, compute_string_scores, either_side
from sudowoodo.matching.fields import Field
from sudowoodo.matching.overlap import unit_vectors
from sudowoodo.matching.records import Records
from sudowoodo.matching.word_alignment import WordAligner
from sudowoodo.pairing.pairs import dot_products, keys, pairs_of
from sudowoodo.pairing.scale import blocks
from sudowoodo.values.types import compute_closeness, parse_magnitudes

# Edit distances take quadratic time, and say little about long prose anyway.
MAX_EDITED_LENGTH = 200
MAX_ACRONYM_LENGTH = 8
# The distance that counts as near: a day, and about 100 m. For other numbers it is a share of their size.
_DISTANCE_UNITS = {"date": 1, "coordinate": 0.001}
_RELATIVE_DISTANCE_UNIT = 0.002
_CELLS_PER_BLOCK, _VALUE_PAIRS_PER_BLOCK = 4_000_000, 100_000


@dataclass(frozen=True)
class FieldComparison:
    """`features` and `field_indices` have one entry per distinct pair of values."""

    indices: np.ndarray
    """[fields, pairs]: the entry for each pair of records, or -1 where a value is blank."""
    field_indices: np.ndarray
    features: Features

    def select_pairs(self, rows: slice | np.ndarray) -> FieldComparison:
        return replace(self, indices=self.indices[:, rows])

    def gather_values(self, values: np.ndarray, blank: float = np.nan) -> np.ndarray:
        """[fields, pairs], from one value per entry."""
        gathered = values[self.indices] if len(values) else np.empty(self.indices.shape, values.dtype)
        np.copyto(gathered, values.dtype.type(blank), where=self.indices < 0)
        return gathered


def compare_fields(
    records: Records,
    fields: Sequence[Field],
    value_types: Sequence[str],
    pairs: np.ndarray,
    census: Census,
    new: np.ndarray,
) -> FieldComparison:
    """`new` is true for the items that the `census` has yet to count."""
    values = _DistinctValues(records, fields, value_types, census, new)
    indices, parts, entry_count = np.full((len(fields), len(pairs)), -1, np.int32), [], 0
    for rows in blocks(len(pairs), _CELLS_PER_BLOCK // len(fields)):
        first, second = (values.of_items[:, items] for items in pairs[rows].T)
        is_filled = values.is_filled[first] & values.is_filled[second]
        first, second = np.minimum(first, second)[is_filled], np.maximum(first, second)[is_filled]
        codes, distinct_keys = pd.factorize(keys(np.column_stack([first, second])))
        indices[:, rows][is_filled] = entry_count + codes
        parts.append(pairs_of(distinct_keys).astype(np.int32))
        entry_count += len(distinct_keys)
    value_pairs, features = np.concatenate(parts), Features()
    for rows in blocks(max(1, entry_count), _VALUE_PAIRS_PER_BLOCK):
        for name, compared in values.compare_values(value_pairs[rows]).items():
            features.setdefault(name, np.empty(entry_count, np.float16))[rows] = compared
    return FieldComparison(indices, values.field_indices[value_pairs[:, 0]].astype(np.int16), features)


class _DistinctValues:
    """The distinct values of one field after another. `of_items` is [fields, items]."""

    def __init__(
        self, records: Records, fields: Sequence[Field], value_types: Sequence[str], census: Census, new: np.ndarray
    ) -> None:
        encoded = [records.joined(field).dictionary_encode() for field in fields]
        texts, counts = [field.dictionary for field in encoded], np.array([len(field.dictionary) for field in encoded])
        self.field_indices, all_texts = np.repeat(np.arange(len(fields)), counts), pa.concat_arrays(texts)
        starts = (counts.cumsum() - counts).astype(np.int32)
        self.of_items = np.array([field.indices.to_numpy() for field in encoded]) + starts[:, None]
        corpus, types = _tokenize_values(records, fields, self.of_items), np.array(value_types)

        self._magnitudes = np.concatenate([*map(parse_magnitudes, texts, value_types, strict=True)])
        self._units = np.array([_DISTANCE_UNITS.get(name, np.nan) for name in value_types])[self.field_indices]
        self.is_filled = (corpus.lengths > 0) & ~(
            (types == "coordinate")[self.field_indices] & np.isnan(self._magnitudes)
        )
        self._texts = corpus.squeezed(MAX_EDITED_LENGTH)
        # The sign and the decimal point are part of a number.
        numbers = np.flatnonzero(np.isin(types, ["number", "coordinate"])[self.field_indices])
        self._texts[numbers] = pc.utf8_slice_codeunits(all_texts.take(numbers), 0, MAX_EDITED_LENGTH).to_pylist()
        self._lengths = np.fromiter(map(len, self._texts), np.float32, len(corpus)).clip(1)
        self._heads, self._initials, self._codes = _encode_short_forms(all_texts)

        copies = np.bincount(self.of_items[:, new].ravel(), minlength=len(corpus))
        filled_rows = census.total("filled", np.bincount(self.field_indices, copies * self.is_filled, len(fields)))
        row_counts = census.per_key("values", salted(text_keys(all_texts), self.field_indices), copies)
        self._commonness = np.log(row_counts.clip(1))
        self._rarity = np.log(filled_rows.clip(1), dtype=np.float32)[self.field_indices] - self._commonness
        grams, _ = bags_of(corpus, corpus.vocabulary.grams).split_by_group(self.field_indices)
        self._grams = unit_vectors("field grams", grams, copies, census)
        parts, part_texts = corpus.vocabulary.word_parts
        words, part_indices = bags_of(corpus, parts).split_by_group(self.field_indices)
        frequency = census.count_rows("field words", words, copies)
        self._aligner = WordAligner(
            words.counts, part_texts.take(part_indices), frequency, census.compute_idf(frequency)
        )

    def compare_values(self, pairs: np.ndarray) -> Features:
        (first, second), lengths, magnitudes = self._texts[pairs.T], self._lengths[pairs.T], self._magnitudes[pairs.T]
        edits, gap = compute_string_scores(OSA.distance, first, second), np.abs(magnitudes[0] - magnitudes[1])
        relative_unit = (_RELATIVE_DISTANCE_UNIT * np.abs(magnitudes).max(axis=0)).clip(1e-12)
        unit = np.where(np.isnan(self._units[pairs[:, 0]]), relative_unit, self._units[pairs[:, 0]])
        initials, codes = self._initials[pairs.T], self._codes[pairs.T]
        return {
            "equal": edits == 0,
            "edit": 1 - edits / lengths.max(axis=0),
            "edit_count": np.log1p(edits),
            "prefix": compute_string_scores(Prefix.similarity, first, second) / lengths.min(axis=0),
            "suffix": compute_string_scores(Postfix.similarity, first, second) / lengths.min(axis=0),
            "grams": dot_products(self._grams, pairs),
            "same_head": np.equal(*self._heads[pairs.T]),
            "acronym": (initials == codes[::-1]).any(axis=0),
            "rarity": self._rarity[pairs.T].min(axis=0),
            "closeness": compute_closeness(*magnitudes),
            "distance": np.log1p(gap / unit),
            **either_side("commonness", self._commonness[pairs.T]),
            **either_side("length", np.log(lengths)),
            **self._aligner.compare_texts(pairs),
        }


def _encode_short_forms(texts: pa.Array) -> np.ndarray:
    """[3, texts] of codes in one dictionary: the text before any qualifier, its initials, and its letters.

    The head of "warsaw (poland)" is "warsaw". Only a short text of several words has initials.
    """
    heads = pc.replace_substring_regex(texts, r"(.)(?: ?[(\[]|[,:;] | - ).*", r"\1")
    short = pc.if_else(pc.less_equal(pc.binary_length(heads), 10 * MAX_ACRONYM_LENGTH), heads, "")
    # Connectives such as "of" and "de" have no initial.
    words = pc.replace_substring_regex(short, r" (?:[a-z]{2}|and|the|for) ", " ")
    initials = pc.replace_substring_regex(words, r"([^ ])[^ ]* ?", r"\1")
    initials = pc.if_else(pc.match_substring(words, " "), initials, " ")
    encoded = pa.concat_arrays([heads, initials, pc.replace_substring(short, ".", "")]).dictionary_encode()
    return encoded.indices.to_numpy().reshape(3, -1)


def _tokenize_values(records: Records, fields: Sequence[Field], of_items: np.ndarray) -> Corpus:
    """One item per value, with the tokens of the first record that has it."""
    corpus, parts = records.corpus, []
    for field, values in zip(fields, of_items, strict=True):
        # Values are numbered as they first appear.
        is_first = values > np.maximum.accumulate(np.append(-1, values[:-1]))
        indices = np.flatnonzero(records.chosen(field)[corpus.columns] & is_first[corpus.items])
        lengths = np.bincount(corpus.items[indices], minlength=len(corpus))[is_first]
        if any(len(names) > 1 for names in field):
            ranks = records.rank_columns(field)[corpus.columns[indices]]
            indices = indices[np.lexsort((ranks, corpus.items[indices]))]
        parts.append((indices, lengths))
    indices, lengths = map(np.concatenate, zip(*parts, strict=True))
    return replace(corpus, tokens=corpus.tokens[indices], columns=corpus.columns[indices], lengths=lengths)
