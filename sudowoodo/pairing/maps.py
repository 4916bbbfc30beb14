"""Items as points in a plane, near when the encoder finds them alike: at once by PCA, or more truly by UMAP."""

import numpy as np
import pandas as pd
lazy from umap import UMAP

from sudowoodo.encoding.search import unpacked
from sudowoodo.pairing.clusters import components
from sudowoodo.pairing.exploring import summaries
from sudowoodo.pairing.task import PairTask
from sudowoodo.progress import Progress, Step, silent

MOST_POINTS = 2_000
UMAP_NEIGHBOURS = 15
FEWEST_FOR_UMAP = 2 * UMAP_NEIGHBOURS


def shown_items(task: PairTask) -> np.ndarray:
    """Every item or, of too many, a sample in which items come with their most similar candidates."""
    count, prepared = len(task.ids), task.prepared
    if count <= MOST_POINTS:
        return np.arange(count)
    closest = prepared.pairs[np.argsort(-prepared.features.similarity.to_numpy())[: count // 2]]
    groups = components(count, closest)
    turns = np.random.default_rng(task.seed).permutation(count)[groups]
    return np.sort(np.argsort(turns, kind="stable")[:MOST_POINTS])


def pca_layout(task: PairTask) -> pd.DataFrame:
    """`item`, `x` and `y` of the shown items, after pre-training."""
    items = shown_items(task)
    return _layout(items, _pca(unpacked(task.prepared.embeddings[items])))


def umap_layouts(task: PairTask, progress: Progress = silent) -> pd.DataFrame:
    """`item`, `x` and `y` of the shown items twice over: as the encoder sees them `trained`, and not."""
    items, layouts = shown_items(task), []
    for done, trained in enumerate((True, False)):
        progress(Step("Drawing the map", done, 2))
        vectors = unpacked((task.prepared.embeddings if trained else task.untrained_embeddings)[items])
        points = _umap(vectors, task.seed) if len(items) >= FEWEST_FOR_UMAP else _pca(vectors)
        layouts.append(_layout(items, points).assign(trained=trained))
    return pd.concat(layouts, ignore_index=True)


def described(task: PairTask, layout: pd.DataFrame, match: np.ndarray) -> pd.DataFrame:
    """A layout with each item's `side`, `id`, `text` and `cluster`, which is -1 for an item that matches nothing.

    `match` is the task's `decisions()`.
    """
    clusters = components(len(task.ids), task.scores.pairs[match])
    clusters = np.where(np.bincount(clusters)[clusters] > 1, clusters, -1)
    on_right = task.linking & (layout.item >= len(task.left_ids))
    parts = []
    for side, part in (("left", layout[~on_right]), ("right", layout[on_right])):
        ids = task.ids.of_side(side)[part.item - task.ids.first_item(side)]
        parts.append(part.assign(side=side, id=ids, text=summaries(task, ids, side).array, cluster=clusters[part.item]))
    return pd.concat(parts).set_index("item")


def _umap(vectors: np.ndarray, seed: int) -> np.ndarray:
    distances = np.clip(1 - vectors @ vectors.T, 0, None)
    np.fill_diagonal(distances, 0)
    umap = UMAP(UMAP_NEIGHBOURS, metric="precomputed", init=_pca(vectors), random_state=seed, n_jobs=1)
    return umap.fit_transform(distances)


def _pca(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, [-1, -2]]


def _layout(items: np.ndarray, points: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"item": items, "x": points[:, 0], "y": points[:, 1]})
