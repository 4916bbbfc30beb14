"""The slow stages of matching: from tables to candidates with their features."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sudowoodo.encoding.recipe import Recipe
from sudowoodo.encoding.search import DenseIndex
from sudowoodo.encoding.sparse_search import SparseIndex
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.matching.blocking import find_group_pairs, find_own_neighbours, neighbour_pairs
from sudowoodo.matching.census import Census
from sudowoodo.matching.column_blocking import find_field_pairs
from sudowoodo.matching.comparison import Comparison, Verdict
from sudowoodo.matching.fields import Field
from sudowoodo.matching.memory import Memory
from sudowoodo.matching.records import Records
from sudowoodo.matching.schema import Schema, infer_schema
from sudowoodo.pairing.clusters import components
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.pairs import NO_PAIRS, distinct, dot_products
from sudowoodo.pairing.prepared import Prepared
from sudowoodo.pairing.rivals import leading_pairs
from sudowoodo.pairing.scale import Scale
from sudowoodo.pairing.twins import with_twins
from sudowoodo.progress import Progress, Step, silent
from sudowoodo.threads import run_concurrently
from sudowoodo.values.types import detect_value_type
lazy from sudowoodo.encoding.encoder import Encoder
lazy from sudowoodo.encoding.pretrain import pretrain

# Past this many pairs, a less probable one is kept only if a chain of pairs above `MIN_CHAIN_PRIOR` joins its rows.
MAX_KEPT_PAIRS = 300_000
MIN_CHAIN_PRIOR = 1e-3
# Schema matching searches with at most this many rows.
MAX_SCHEMA_QUERIES = 2_000


class _LexicalIndex(NamedTuple):
    """TF-IDF vectors of `records` in canonical order, with the `census` that has counted them."""

    records: Records
    original_items: np.ndarray
    census: Census
    vectors: Terms
    indexes: list[SparseIndex]

    @classmethod
    def build_index(cls, unsorted: Records) -> _LexicalIndex:
        (records, original_items), census = unsorted.sort_rows(), Census()
        vectors = records.lexical_vectors(census)
        indexes = [SparseIndex.of(vectors[table], rows) for table, rows in records.tables(records.distinct_items)]
        return cls(records, original_items, census, vectors, indexes)

    def find_pairs(self, items: np.ndarray) -> np.ndarray:
        return neighbour_pairs(self.indexes, self.records.starts, self.vectors[items], items)


class Preparation:
    """Each stage is computed once, when it is first needed. The tables hold only the columns that may be compared.

    The stages see the rows sorted by their content, so the order of the tables' rows has no effect. Pairs that are
    passed to `train` or `run`, and those that `run` returns, are in the original order.
    """

    def __init__(self, records: Records, fields: Sequence[Field] | None = None) -> None:
        self._given_records, self._given_fields = records, fields

    @property
    def fields(self) -> list[Field]:
        return list(self._given_fields or self._schema[0].fields)

    @cached_property
    def records(self) -> Records:
        """In their original order, without the columns that have no counterpart in the other table."""
        return self._given_records.select_columns(self._schema[0].columns)

    @cached_property
    def _schema(self) -> tuple[Schema, _LexicalIndex | None]:
        """The schema, and the index that it was inferred with if that still covers the right columns."""
        records, all_columns = self._given_records, [list(names) for names in self._given_records.spellings]
        if self._given_fields:
            return Schema(list(self._given_fields), all_columns), None
        if records.left_count is None:
            return infer_schema(records, NO_PAIRS), None
        index = _LexicalIndex.build_index(records)
        _, rows = min(enumerate(index.records.split_items(index.records.distinct_items)), key=lambda side: len(side[1]))
        pairs = index.find_pairs(rows[:: 1 + len(rows) // MAX_SCHEMA_QUERIES])
        schema = infer_schema(index.records, leading_pairs(pairs, dot_products(index.vectors.counts, pairs)))
        return schema, index if schema.columns == all_columns else None

    @cached_property
    def _index(self) -> _LexicalIndex:
        return self._schema[1] or _LexicalIndex.build_index(self.records)

    @cached_property
    def _lexical_pairs(self) -> np.ndarray:
        return self._index.find_pairs(self._index.records.distinct_items)

    @property
    def original_items(self) -> np.ndarray:
        """The original index of each item of the sorted records."""
        return self._index.original_items

    def train(
        self,
        recipe: Recipe,
        positives: np.ndarray = NO_PAIRS,
        negatives: np.ndarray = NO_PAIRS,
        seed: int = 0,
        progress: Progress = silent,
        tables: Sequence[pd.DataFrame] = (),
    ) -> Encoder:
        progress(Step("Reading records"))
        # Importing torch takes as long as the lexical search of tens of thousands of rows, and on one core.
        near, _ = run_concurrently([lambda: self._lexical_pairs, lambda: pretrain])
        records = self._index.records
        return pretrain(
            records.corpus,
            recipe,
            tables=tables,
            positives=distinct(np.argsort(self.original_items)[positives]),
            negatives=distinct(np.argsort(self.original_items)[negatives]),
            near=near,
            left_count=records.left_count,
            seed=seed,
            progress=progress,
        )

    def find_candidates(
        self, encoder: Encoder, progress: Progress = silent
    ) -> tuple[Comparison, list[DenseIndex], np.ndarray]:
        """Neighbours by the encoder, by rare terms and by single fields, as pairs of the sorted records."""
        records, items = self._index.records, self._index.records.distinct_items
        embeddings = encoder.embed(records.corpus, progress, pack=True)
        progress(Step("Finding candidates"))
        indexes = [DenseIndex(embeddings[table], rows) for table, rows in records.tables(items)]
        value_types = [detect_value_type(records.joined(field), records.kinds(field)) for field in self.fields]
        dense_pairs = neighbour_pairs(indexes, records.starts, embeddings[items], items)
        found = [dense_pairs, self._lexical_pairs, find_field_pairs(records, self.fields, value_types)]
        if records.left_count is None:
            found.append(find_group_pairs(embeddings, dense_pairs))
        own_similarity = np.zeros(len(records), np.float32)
        neighbours, own_similarity[items] = find_own_neighbours(indexes, records.starts, embeddings[items], items)
        comparison = Comparison(
            records,
            embeddings,
            own_similarity,
            self.fields,
            value_types,
            self._index.census,
            new=np.ones(len(records), bool),
            negatives=np.column_stack([items, neighbours])[neighbours >= 0],
            multilingual=encoder.multilingual,
        )
        return comparison, indexes, distinct(np.concatenate(found))

    def run(
        self, encoder: Encoder, given_pairs: np.ndarray | None, progress: Progress, scale: Scale | None = None
    ) -> tuple[Prepared, Memory]:
        """With `given_pairs` as the candidates, the nearest neighbours still serve as their rivals."""
        comparison, dense, pairs = self.find_candidates(encoder, progress)
        records, original, sorted_items = comparison.records, self.original_items, np.argsort(self.original_items)
        if given_pairs is not None:
            further = records.twins[sorted_items[given_pairs]]
            pairs = distinct(np.concatenate([pairs, further[further[:, 0] != further[:, 1]]]))

        progress(Step("Comparing candidates"))
        verdict = comparison.judge(pairs)
        scale = scale or verdict.fit_scale()
        pairs, twins = np.sort(original[pairs], axis=1), original[records.twins][sorted_items]
        judged = Judged(pairs, verdict.rivals)
        pairs, shown, inputs = select_kept_pairs(
            pairs, verdict, scale, MAX_KEPT_PAIRS if given_pairs is None else len(pairs)
        )
        if given_pairs is None:
            candidates = with_twins(pairs, shown.prior.to_numpy(), twins, records.left_count is not None)
        else:
            candidates = distinct(given_pairs)
        embeddings, lexical = comparison.embeddings[sorted_items], list(self._index.indexes)
        for side, (table, _) in enumerate(records.tables()):
            findable = original[table][dense[side].findable] - table.start
            dense[side] = DenseIndex(embeddings[table], findable, vars(dense[side]).get("lists"))
            lexical[side] = replace(lexical[side], vectors=lexical[side].vectors[sorted_items[table] - table.start])
        memory = Memory(
            self.records,
            self.fields,
            comparison.value_types,
            scale,
            comparison.census.closed(),
            judged,
            comparison.own_similarity[sorted_items],
            dense,
            lexical,
        )
        return Prepared(embeddings, twins, candidates, pairs, shown, inputs, {"fields": self.fields}), memory


def select_kept_pairs(
    pairs: np.ndarray, verdict: Verdict, scale: Scale, budget: int
) -> tuple[np.ndarray, pd.DataFrame, np.ndarray]:
    """The pairs, features and inputs of a `Prepared`: the `budget` most probable pairs, and those within chains."""
    rows = np.arange(len(pairs))
    if len(pairs) > budget:
        groups = components(pairs.max(initial=0) + 1, pairs[verdict.prior > MIN_CHAIN_PRIOR])
        cutoff = np.partition(verdict.prior, -budget - 1)[-budget - 1]
        rows = np.flatnonzero(np.equal(*groups[pairs.T]) | (verdict.prior > cutoff))
    shown = pd.DataFrame(
        {"similarity": verdict.similarity[rows], "salience": verdict.salience[rows], "prior": verdict.prior[rows]}
    )
    return pairs[rows], shown, verdict.encode_inputs(scale, rows)
