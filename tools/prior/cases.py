"""Training cases: jobs taken through the same stages as a user's tables, up to the prior."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from sudowoodo.encoding.recipe import Recipe
from sudowoodo.matching.context import Context
from sudowoodo.matching.inputs import InputTable, drop_uninformative_columns
from sudowoodo.matching.preparation import Preparation
from sudowoodo.matching.records import Records
from sudowoodo.pairing.pairs import distinct, locate
from tools.prior.column_changes import vary_columns
from tools.prior.jobs import simulate_job
from tools.prior.public_jobs import sample_job


@dataclass(frozen=True)
class Case:
    context: Context
    truth: np.ndarray
    is_known: np.ndarray
    row_count: int
    data_set: Path | None
    """`None` for a simulated job."""


def has_evidence(context: Context) -> np.ndarray:
    averages = context.agreement.averages
    return (averages["field_similarity"] > 0.35) & (averages["filled"] > 0.22)


def build_case(seed: int, data_set: Path | None = None) -> Case | None:
    """A job sampled from `data_set`, or a simulated one. `None` if it has no candidates."""
    rng = Random(seed)
    job = vary_columns(sample_job(data_set, rng) if data_set else simulate_job(rng), rng)
    if not all(map(len, job.tables)):
        return None
    tables = [InputTable.check(table, None, "the table").select_columns(ignore=()) for table in job.tables]
    preparation = Preparation(Records.read(drop_uninformative_columns(tables)))
    comparison, _, pairs = preparation.find_candidates(preparation.train(Recipe(), seed=seed))
    if not len(pairs):
        return None
    context = comparison.build_context(pairs)
    original = np.sort(preparation.original_items[pairs], axis=1)
    truth, twins = np.equal(*job.entities[original.T]), comparison.records.twins
    # Identical rows may be of several entities, and only one of them is in the pair.
    is_mixed = (
        np.bincount(
            twins,
            job.entities[preparation.original_items] != job.entities[preparation.original_items[twins]],
            len(twins),
        )
        > 0
    )
    is_known = truth | ~is_mixed[pairs].any(axis=1)
    if job.labelled_pairs is not None:
        is_known &= locate(original, distinct(job.labelled_pairs)) >= 0
    return Case(context, truth, is_known, len(comparison.records.distinct_items), data_set)
