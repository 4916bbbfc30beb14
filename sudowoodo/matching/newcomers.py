"""Rows that come after the first preparation. They are compared with their neighbours alone, and nothing is trained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sudowoodo.encoding.search import UNIT, unpacked
from sudowoodo.matching.blocking import find_own_neighbours, neighbour_count, neighbour_pairs
from sudowoodo.matching.comparison import Comparison
from sudowoodo.matching.memory import Memory
from sudowoodo.matching.preparation import MAX_KEPT_PAIRS, select_kept_pairs
from sudowoodo.matching.records import Records
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.pairs import distinct
from sudowoodo.pairing.prepared import FIRST_PAIRS, Prepared
from sudowoodo.pairing.twins import with_twins
from sudowoodo.progress import Progress, Step
lazy from sudowoodo.encoding.encoder import Encoder

# The cosine from which two rows of one table are taken for copies.
SAME_RECORD = 0.99


def moved(items: np.ndarray, old: Records, grown: Records) -> np.ndarray:
    """What the items of the `old` tables are in the `grown` ones."""
    if old.left_count is None or grown.left_count is None:
        return items
    return items + (items >= old.left_count) * (grown.left_count - old.left_count)


def add(
    prepared: Prepared,
    memory: Memory,
    encoder: Encoder,
    added: Records,
    rows: Sequence[np.ndarray],
    progress: Progress,
) -> tuple[Prepared, Memory]:
    """`rows` says where in each table the `added` ones go: in place of an old row, or past its end."""
    old, records = memory.records, memory.records.with_rows(added, rows)
    items = np.concatenate([start + own for start, own in zip(records.starts, rows, strict=True)])
    old_items, new = moved(np.arange(len(old)), old, records), np.isin(np.arange(len(records)), items)
    # The twins of a row that has changed need another to stand for them, so they count as new too.
    new[old_items[new[old_items[prepared.twins]]]] = True
    twins = np.arange(len(records))
    twins[old_items] = old_items[prepared.twins]
    twins[new] = records.twins[new]
    items = np.flatnonzero(new)
    added, census = records.take(items), memory.census.again()

    terms, vectors = added.lexical_vectors(census), encoder.embed(added.corpus, progress, pack=True)
    progress(Step("Finding candidates"))
    asking = (twins[items] == items) & (added.corpus.lengths > 0)
    embeddings = np.empty((len(records), vectors.shape[1]), vectors.dtype)
    embeddings[old_items], embeddings[items] = prepared.embeddings, vectors
    dense, lexical = [], []
    for side, ((table, changed), (some, _)) in enumerate(zip(records.tables(items), added.tables(), strict=True)):
        dense.append(memory.dense[side].with_rows(embeddings[table], changed, changed[asking[some]]))
        lexical.append(memory.lexical[side].with_rows(terms[some], changed, changed[asking[some]]))
    by_encoder = neighbour_pairs(dense, records.starts, vectors[asking], items[asking], adding=True)
    by_terms = neighbour_pairs(lexical, records.starts, terms[asking], items[asking], adding=True)
    pairs = distinct(np.concatenate([by_encoder, by_terms]))

    own_similarity = np.zeros(len(records), np.float32)
    own_similarity[old_items] = memory.own_similarity
    _, own_similarity[items[asking]] = find_own_neighbours(dense, records.starts, vectors[asking], items[asking])

    progress(Step("Comparing candidates"))
    judged = replace(memory.judged, pairs=old_items[memory.judged.pairs])
    judged = judged[~new[judged.pairs].any(axis=1)]
    near = np.union1d(items, pairs)
    comparison = Comparison(
        records.take(near),
        embeddings[near],
        own_similarity[near],
        memory.fields,
        memory.value_types,
        census,
        new[near],
        _renumber_pairs(judged.around(near), near),
    )
    verdict = comparison.judge(np.searchsorted(near, pairs))
    judged = judged.followed_by(Judged(pairs, verdict.rivals))
    pairs, shown, inputs = select_kept_pairs(
        pairs, verdict, memory.scale, MAX_KEPT_PAIRS * len(pairs) // max(1, len(judged.pairs))
    )

    # The pairs of a changed row stay among those that the model rests on, but are no longer candidates.
    old_pairs = old_items[prepared.pairs]
    live = prepared.live_places
    live = np.append(live[~new[old_pairs[live]].any(axis=1)], len(old_pairs) + np.arange(len(pairs)))
    pairs, shown = np.concatenate([old_pairs, pairs]), pd.concat([prepared.features, shown], ignore_index=True)
    candidates = with_twins(pairs[live], shown.prior.to_numpy()[live], twins, records.left_count is not None)
    inputs, notes = np.concatenate([prepared.inputs, inputs]), {FIRST_PAIRS: len(prepared.pairs)} | prepared.notes
    memory = replace(
        memory,
        records=records,
        census=census.closed(),
        judged=judged,
        own_similarity=own_similarity,
        dense=dense,
        lexical=lexical,
    )
    return Prepared(embeddings, twins, candidates, pairs, shown, inputs, notes), memory


def look_up(
    memory: Memory, embeddings: np.ndarray, encoder: Encoder, side: int, record: dict[str, str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The items near one further record of a table. For each, the pair's inputs and prior, and whether it is a twin."""
    records, census, query = memory.records, memory.census.again(), memory.records.single(side, record)
    terms, vector = query.lexical_vectors(census), encoder.embed(query.corpus, pack=True)
    other, k = len(memory.dense) - 1 - side, neighbour_count(len(records))
    hits = (memory.dense[other].search(vector, k), memory.lexical[other].search(terms, k))
    near = records.starts[other] + np.union1d(*(found.items for found in hits))[: None if vector.any() else 0]

    # The record comes last in its table, and so before all its neighbours if it is the left one of two.
    place, neighbours = 0 if side < other else len(near), records.take(near)
    both = neighbours.with_rows(
        query, [size + np.arange(more) for size, more in zip(neighbours.sizes, query.sizes, strict=True)]
    )
    items = np.insert(near, place, -1 if side < other else len(records))
    new, vectors = np.arange(len(items)) == place, np.insert(embeddings[near], place, vector, axis=0)
    rivals = memory.judged.around(near)
    own_similarity = np.insert(memory.own_similarity[near], place, 0)
    if side != other:  # The record may be in its table already, and is no rival to itself.
        cosines = memory.dense[side].search(vector, 2).similarity / UNIT**2
        own_similarity[place] = cosines[cosines < SAME_RECORD].max(initial=0)
        rivals = rivals[unpacked(embeddings[rivals.pairs[:, side]]) @ unpacked(vector[0]) < SAME_RECORD]
    comparison = Comparison(
        both, vectors, own_similarity, memory.fields, memory.value_types, census, new, _renumber_pairs(rivals, items)
    )
    verdict = comparison.judge(np.sort(np.column_stack([np.flatnonzero(~new), np.full(len(near), place)])))
    return (
        near,
        verdict.encode_inputs(memory.scale, np.arange(len(near))),
        verdict.prior,
        both.twins[~new] == both.twins[place],
    )


def _renumber_pairs(judged: Judged, items: np.ndarray) -> Judged:
    """The pairs as indices into `items`. One more index stands for all the other items that they reach."""
    indices = np.searchsorted(items, judged.pairs)
    indices[np.append(items, -1)[indices] != judged.pairs] = len(items)
    return replace(judged, pairs=indices)
