"""Ways to look around a task: find an item by its text, and see how the candidates are spread."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from sudowoodo.pairing.task import PairTask
from sudowoodo.values.text import fold

BINS = 50
LARGEST_K = 10
SEPARATOR = " · "


def summaries(task: PairTask, ids: Iterable[str], side: str = "left") -> pd.Series:
    """Each item as one line of text, indexed by id."""
    described = task.describe(ids, side)
    lines = pd.Series("", described.index, dtype=str)
    for _, column in described.items():
        text = column.astype(str)
        lines += (text + SEPARATOR).where(text != "", "").array
    return lines.str.removesuffix(SEPARATOR)


def with_summaries(task: PairTask, pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs with `left` and `right`: their items as text."""
    return pairs.assign(**{side: summaries(task, pairs[f"{side}_id"], side).array for side in ("left", "right")})


def searchable(task: PairTask, side: str) -> pd.Series:
    """Each item's id and text, in the form that `search` takes."""
    ids = task.ids.of_side(side)
    return fold(summaries(task, ids, side) + " " + ids.array).set_axis(ids)


def search(texts: pd.Series, query: str) -> pd.Index:
    """The ids of `search_rows`."""
    return texts.index[search_rows(texts, query)]


def search_rows(texts: pd.Series, query: str) -> np.ndarray:
    """The rows of the items that hold every word of the query, whatever its case and accents. Its own id is first."""
    found = texts.reset_index(drop=True)
    for word in fold(pd.Series([query])).iloc[0].split():
        found = found[found.str.contains(word, regex=False)]
    rows, named = found.index.to_numpy(), texts.index.get_indexer([query.strip()])
    return np.concatenate([rows[rows == named], rows[rows != named]])


def neighbour_ranks(task: PairTask) -> np.ndarray:
    """For each of `candidates()`, the least k at which it is among the k most similar of an item.

    With two tables, that is an item of the smaller one.
    """
    pairs, similarity = task.scores.pairs, task.scores.similarity
    ends = pairs[:, [int(len(task.right_ids) < len(task.left_ids))]] if task.linking else pairs
    items = ends.ravel()
    # Similarity is between 0 and 1, so one sort orders by item and then from the most similar down.
    order = np.argsort(2.0 * items - np.repeat(similarity, ends.shape[1]))
    counts = np.bincount(items)
    ranks = np.empty(len(items), int)
    ranks[order] = np.arange(len(items)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    return ranks.reshape(ends.shape).min(axis=1)


def histogram(values: Iterable[float], groups: dict[str, np.ndarray]) -> pd.DataFrame:
    """Counts of values from 0 to 1: a row per bin, indexed by its middle, and a column per mask in `groups`."""
    bins = np.clip((np.asarray(values) * BINS).astype(int), 0, BINS - 1)
    counts = {name: np.bincount(bins[np.asarray(mask)], minlength=BINS) for name, mask in groups.items()}
    return pd.DataFrame(counts, index=(np.arange(BINS) + 0.5) / BINS)
