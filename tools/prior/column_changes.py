"""Changes to a job's columns that keep its answers, so that the prior meets many more schemas."""

from dataclasses import replace
from random import Random

import numpy as np

from tools.prior import attributes
from tools.prior.jobs import Job

_ADDED_TYPES = (*[attributes.create_category] * 3, attributes.create_date, attributes.create_amount)
_NOISE_TYPES = (*_ADDED_TYPES, attributes.create_phrase, attributes.create_code, attributes.create_integer)


def vary_columns(job: Job, rng: Random) -> Job:
    if job.can_stack and job.tables[0].shape[1] > 3 and rng.random() < 0.2:
        dropped = rng.sample(list(job.tables[0].columns[1:]), rng.randint(1, job.tables[0].shape[1] // 3))
        job = replace(job, tables=[table.drop(columns=dropped) for table in job.tables])
    if rng.random() < 0.05:
        job = replace(
            job,
            tables=[
                table.iloc[:, 0].str.cat(table.iloc[:, 1:], " ").to_frame() if table.shape[1] > 1 else table
                for table in job.tables
            ],
        )
    for index in range(rng.choices([0, 1, 2, 3], [75, 15, 6, 4])[0]):
        job = _add_column(job, f"added {index}", rng)
    return job


def _add_column(job: Job, name: str, rng: Random) -> Job:
    """Either an attribute of the entity, on which all matches agree, or noise that is drawn for each row."""
    is_attribute = rng.random() < 0.4
    draw = rng.choice(_ADDED_TYPES if is_attribute else _NOISE_TYPES)(rng)
    groups = np.unique(job.entities, return_inverse=True)[1] if is_attribute else np.arange(len(job.entities))
    values = np.array([" ".join(draw()) for _ in range(groups.max(initial=0) + 1)], object)[groups]
    parts = np.split(values, [len(job.tables[0])])
    return replace(job, tables=[table.assign(**{name: part}) for table, part in zip(job.tables, parts, strict=False)])
