"""Schema matching: pair the columns whose values agree in rows that evidently match, whatever their headers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from rapidfuzz import fuzz
from scipy import sparse

from sudowoodo.columns.odds import chance
from sudowoodo.columns.schema import column_affinity
from sudowoodo.encoding.tfidf import inverse_frequency, term_counts, unit_rows, with_values
from sudowoodo.matching.features import LONGEST_SEARCHED_TEXT, compute_string_scores
from sudowoodo.matching.fields import Field
from sudowoodo.matching.records import Records
from sudowoodo.pairing.pairs import dot_products
from sudowoodo.values.text import fold
from sudowoodo.values.types import compute_closeness, parse_magnitudes

# Further columns still count in the comparison of whole records.
MOST_FIELDS = 40
ANCHORS = 500
LEAST_AGREEMENT = 0.1
SAME_HEADER_BONUS, SAME_TYPE_BONUS = 0.3, 0.2
TYPED_ROWS, FEW_ANCHORS = 1_000, 10
# A column left over joins a field if it raises the field's agreement by this much.
LEAST_GAIN = 0.08
# An unpaired column is kept if this share of its text is in the other row, or this share of the other rows equal it.
MIN_CONTAINED_SHARE, MIN_ALIAS_SHARE = 0.08, 0.02


class Schema(NamedTuple):
    fields: list[Field]
    columns: list[list[str]]
    """The columns of each table that count in the comparison of whole rows."""


def infer_schema(records: Records, leading: np.ndarray) -> Schema:
    """`leading` pairs beat their rivals, the clearest first.

    A column with no counterpart in the other table is left out, since it could only make matches look less alike.
    """
    all_columns = [list(names) for names in records.spellings]
    columns = [_most_varied(names, codes) for names, codes in zip(all_columns, records.cells.codes, strict=True)]
    if records.left_count is None:
        return Schema([Field((name,), (name,)) for name in columns[0]], all_columns)
    anchors = _Anchors(records, leading[:ANCHORS])
    fields = _pair_columns(records, columns, anchors)

    def is_useful(side: int, name: str) -> bool:
        return (
            len(anchors) < FEW_ANCHORS
            or any(name in field[side] for field in fields)
            or anchors.measure_containment(side, name) >= MIN_CONTAINED_SHARE
        )

    return Schema(fields, [[name for name in names if is_useful(side, name)] for side, names in enumerate(all_columns)])


def _pair_columns(records: Records, columns: list[list[str]], anchors: _Anchors) -> list[Field]:
    columns[1] += [name for name in columns[0] if name in records.spellings[1] and name not in columns[1]]
    scores = {field: anchors.agreement(field) + bonus for field, bonus in _resemblance(records, columns, len(anchors))}
    fields: list[Field] = []
    for field in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[field] >= LEAST_AGREEMENT and not any(field.left == f.left or field.right == f.right for f in fields):
            fields.append(field)
    for side, names in enumerate(columns):
        for name in names:
            if fields and not any(name in field[side] for field in fields):
                wider = [anchors.widen_field(field, side, name) for field in fields]
                gains = [
                    0 if records.holds_numbers(old) else anchors.agreement(new) - anchors.agreement(old)
                    for new, old in zip(wider, fields, strict=True)
                ]
                if max(gains) >= LEAST_GAIN:
                    fields[np.argmax(gains)] = wider[np.argmax(gains)]
                elif (
                    max(shares := [_measure_aliases(records, field, side, name) for field in fields]) >= MIN_ALIAS_SHARE
                ):
                    fields[np.argmax(shares)] = wider[np.argmax(shares)]
    # With nothing to tell the columns apart, each record is one text.
    return sorted(fields) or [Field(*map(tuple, columns))]


def _resemblance(records: Records, columns: list[list[str]], anchor_count: int) -> Iterator[tuple[Field, float]]:
    """What two columns show without any rows in common: one header, or values of one type.

    Type cannot tell a first name from a surname, so it decides only ties and where anchors are few.
    """
    affinity = column_affinity(
        *(
            pd.DataFrame(
                {
                    name: records.text(side, [name])[:: 1 + records.sizes[side] // TYPED_ROWS].to_pandas()
                    for name in names
                }
            )
            for side, names in enumerate(columns)
        )
    )
    same_type = SAME_TYPE_BONUS * (0.2 + FEW_ANCHORS / (FEW_ANCHORS + anchor_count)) * chance(affinity.to_numpy())
    same_header = np.equal.outer(*(fold(pd.Series(names, dtype=str)).to_numpy() for names in columns))
    fields = (Field((left,), (right,)) for left, right in product(*columns))
    return zip(fields, (same_type + SAME_HEADER_BONUS * same_header).ravel(), strict=True)


def _most_varied(names: list[str], codes: np.ndarray) -> list[str]:
    if len(names) <= MOST_FIELDS:
        return names
    return [names[place] for place in sorted(pd.DataFrame(codes).nunique().nlargest(MOST_FIELDS).index)]


def _measure_aliases(records: Records, field: Field, side: int, name: str) -> float:
    """The share of the other table's rows whose value in `field` is one of this column's, such as a country's code."""
    values = records.text(side, [name])
    if records.spellings[side][name].kind != "text" or 2 * pc.count_distinct(values).as_py() < len(values):
        return 0
    return pc.mean(pc.is_in(records.text(1 - side, field[1 - side]), values.filter(pc.not_equal(values, "")))).as_py()


def _compute_date_closeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Related dates, such as an invoice's and its payment's, are within about a month."""
    return np.exp(-np.abs(first - second) / 30)


class _Anchors:
    """The pairs of rows that beat their rivals most clearly."""

    def __init__(self, records: Records, anchors: np.ndarray) -> None:
        self._records, self._corpus = records, records.corpus.take(anchors.T.ravel())
        self._rarity = inverse_frequency(term_counts(self._corpus, self._corpus.vocabulary.grams))
        self._rows = [anchors[:, 0], anchors[:, 1] - records.left_count]
        codes = [table[rows] for table, rows in zip(records.cells.codes, self._rows, strict=True)]
        self._anchored = replace(records, cells=records.cells._replace(codes=codes))
        self._vectors: dict[tuple[int, tuple[str, ...]], sparse.csr_array] = {}

    def __len__(self) -> int:
        return len(self._rows[0])

    def agreement(self, field: Field) -> float:
        """How much more alike the field's values are within the anchors than between strangers, at most 1."""
        left, right = (self._text_vectors(side, names) for side, names in enumerate(field))
        rows = np.flatnonzero((np.diff(left.indptr) > 0) & (np.diff(right.indptr) > 0))
        if not len(rows):
            return 0.0
        partners, strangers = (np.column_stack([rows, np.roll(rows, shift)]) for shift in (0, len(rows) // 2))
        if (kinds := self._records.kinds(field)) in (["number"] * 2, ["date"] * 2):
            first, second = (
                parse_magnitudes(self._anchored.text(side, names), kinds[0]) for side, names in enumerate(field)
            )
            compare = compute_closeness if kinds[0] == "number" else _compute_date_closeness
            alike, by_luck = (np.nan_to_num(compare(first[a], second[b])) for a, b in (partners.T, strangers.T))
        else:
            alike, by_luck = (dot_products(left, pairs, right) for pairs in (partners, strangers))
        # A column that is seldom filled has shown less.
        support = np.sqrt(len(rows) / left.shape[0])
        return float(support * (alike.mean() - by_luck.mean()) / max(0.5, 1 - by_luck.mean()))

    def widen_field(self, field: Field, side: int, name: str) -> Field:
        """The field with one more column, at the position where the joined text is most like the other table's."""

        def read_texts(table: int, names: tuple[str, ...]) -> np.ndarray:
            texts = self._anchored.text(table, names)
            return pc.utf8_slice_codeunits(texts, 0, LONGEST_SEARCHED_TEXT).to_numpy(zero_copy_only=False)

        names, others = field[side], read_texts(1 - side, field[1 - side])
        orders = [(*names[:index], name, *names[index:]) for index in range(len(names), -1, -1)]
        best = max(orders, key=lambda order: compute_string_scores(fuzz.ratio, read_texts(side, order), others).sum())
        return field._replace(**{field._fields[side]: best})

    def measure_containment(self, side: int, name: str) -> float:
        """How much more of a column's text is anywhere in the anchor's other row than in a random one."""
        own, others = (
            self._text_vectors(side, (name,)),
            self._text_vectors(1 - side, tuple(self._records.spellings[1 - side])),
        )
        rows = np.flatnonzero(np.diff(own.indptr))
        weights, present = with_values(own, own.data**2), with_values(others, np.ones(others.nnz))
        partners, shifted = (np.column_stack([rows, (rows + shift) % len(self)]) for shift in (0, len(self) // 2))
        excess = dot_products(weights, partners, present) - dot_products(weights, shifted, present)
        return float(excess.sum() / np.sqrt(max(1, len(rows)) * len(self)))

    def _text_vectors(self, side: int, names: tuple[str, ...]) -> sparse.csr_array:
        if (side, names) not in self._vectors:
            chosen = self._records.chosen([names, ()] if side == 0 else [(), names])
            part = self._corpus.pick_tokens(np.flatnonzero(chosen[self._corpus.columns]))
            count = len(self._rows[side])
            counts = term_counts(part, part.vocabulary.grams)[side * count : (side + 1) * count]
            self._vectors[side, names] = unit_rows(with_values(counts, self._rarity[counts.indices]))
        return self._vectors[side, names]
