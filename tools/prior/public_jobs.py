"""Jobs from public data sets with known answers, in the directory layout that docs/figures.md describes."""

from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from sudowoodo.pairing.clusters import components
from tools.prior.jobs import Job
from tools.prior.words import draw_log_uniform, misspell_word

FAMILIES = ("link", "dedupe", "cases", "names", "pairs")
MIN_ROWS, MAX_ROWS = 60, 7_000


def list_data_sets(directory: Path) -> list[Path]:
    return [path for family in FAMILIES for path in sorted((directory / family).glob("*/"))]


@cache
def load_job(data_set: Path) -> Job:
    def read_file(name: str) -> pd.DataFrame:
        return pd.read_csv(data_set / f"{name}.csv", dtype=str, keep_default_na=False)

    if (data_set / "records.csv").exists():
        records = read_file("records").set_index("id")
        return Job([records], pd.factorize(read_file("clusters").set_index("id").cluster[records.index])[0])
    left, right = (read_file(side).set_index("id") for side in ("left", "right"))
    is_complete = (data_set / "matches.csv").exists()
    listed = read_file("matches").assign(label="1") if is_complete else pd.concat(map(read_file, ("train", "test")))
    pairs = np.column_stack(
        [left.index.get_indexer(listed.left_id), len(left) + right.index.get_indexer(listed.right_id)]
    )
    entities = components(len(left) + len(right), pairs[(listed.label == "1").to_numpy()])
    return Job([left, right], entities, labelled_pairs=None if is_complete else pairs)


def sample_job(data_set: Path, rng: Random) -> Job:
    """Some whole entities of a data set, with their share of matches and their arrangement in tables varied."""
    job, generator = load_job(data_set), np.random.default_rng(rng.getrandbits(32))
    if job.labelled_pairs is not None:
        return job
    row_count = min(MAX_ROWS, draw_log_uniform(rng, MIN_ROWS, len(job.entities) * 4))
    job = job.select_rows((generator.random(job.entities.max() + 1) < row_count / len(job.entities))[job.entities])
    if rng.random() < 0.5:
        job = _remove_matches(job, 1 - draw_log_uniform(rng, 0.03, 0.9), generator)
    if len(job.tables) == 2 and job.can_stack and rng.random() < 0.5:
        job = Job([pd.concat(job.tables)], job.entities) if rng.random() < 0.6 else _move_unmatched_rows(job, generator)
    elif len(job.tables) == 1 and rng.random() < 0.3:
        job = _split_table(job, generator.random(len(job.entities)) < rng.uniform(0.1, 0.5), rng.random() < 0.7)
    if rng.random() < 0.3 and all(map(len, job.tables)):
        job = _add_copies(job, draw_log_uniform(rng, 0.01, 0.4), rng.choice([0, 0, rng.random(), 1]), rng)
    return job


def _remove_matches(job: Job, share: float, generator: np.random.Generator) -> Job:
    """Reduce a `share` of the entities to one random row, or to their rows in one table."""
    is_reduced = (generator.random(job.entities.max() + 1) < share)[job.entities]
    order, is_kept = generator.permutation(len(job.entities)), np.zeros(len(job.entities), bool)
    is_kept[order[np.unique(job.entities[order], return_index=True)[1]]] = True
    if len(job.tables) == 2 and generator.random() < 0.6:
        is_right = np.arange(len(job.entities)) >= len(job.tables[0])
        is_kept = is_right | ~np.isin(job.entities, job.entities[is_right])
    return job.select_rows(is_kept | ~is_reduced)


def _move_unmatched_rows(job: Job, generator: np.random.Generator) -> Job:
    """Move unmatched left rows to the right table, where they are hard negatives of their former neighbours."""
    is_right = np.arange(len(job.entities)) >= len(job.tables[0])
    is_single = np.bincount(job.entities)[job.entities] == 1
    is_moved = is_single & (generator.random(len(is_right)) < generator.uniform(0.05, 0.5))
    is_dropped = is_single & is_right & (generator.random() < 0.6)
    stacked = Job([pd.concat(job.tables)], job.entities).select_rows(~is_dropped)
    return _split_table(stacked, (is_right | is_moved)[~is_dropped], is_left_distinct=False)


def _split_table(job: Job, is_right: np.ndarray, is_left_distinct: bool) -> Job:
    is_left = ~is_right & ~(pd.Series(job.entities).mask(is_right).duplicated().to_numpy() & is_left_distinct)
    return Job(
        [job.tables[0][is_left], job.tables[0][is_right]], np.append(job.entities[is_left], job.entities[is_right])
    )


def _add_copies(job: Job, share: float, typo_share: float, rng: Random) -> Job:
    """Append copies of rows of the first table to the last one, a `typo_share` of them with a typo in a letter."""
    if not job.can_stack:
        return job
    rows = rng.sample(range(len(job.tables[0])), int(share * min(map(len, job.tables))))
    copies = job.tables[0].iloc[rows].to_numpy(object, copy=True)
    for cells in copies:
        column = rng.randrange(len(cells))
        words = cells[column].split(" ")
        index = rng.randrange(len(words))
        if rng.random() < typo_share and words[index].isalpha() and len(words[index]) > 3:
            cells[column] = " ".join([*words[:index], misspell_word(rng, words[index]), *words[index + 1 :]])
    last = pd.concat([job.tables[-1], pd.DataFrame(copies, columns=job.tables[0].columns, dtype=str)])
    return Job([*job.tables[:-1], last], np.append(job.entities, job.entities[rows]))
