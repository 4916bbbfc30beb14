"""The pairs of columns that the pair model decides, and their features."""

import numpy as np
import pandas as pd
lazy from sklearn.utils.extmath import randomized_svd

from sudowoodo.columns.forest import Forest, blocks_of
from sudowoodo.columns.odds import EVEN_ODDS, SOFTNESS, chance
from sudowoodo.columns.shapes import unit
from sudowoodo.columns.views import Views
from sudowoodo.pairing.candidates import candidate_pairs
from sudowoodo.pairing.pairs import NO_PAIRS
from sudowoodo.pairing.prepared import Prepared, model_inputs
from sudowoodo.pairing.rivals import margins

NEIGHBOURS = 20
EMBEDDING_WIDTH = 256
# The affinity that is shown as a similarity of 1: that of two samples of one column, under one header.
FULL_AFFINITY = 1.35
GROUP_LEVELS = {"coarse": EVEN_ODDS - 2 * SOFTNESS, "usual": EVEN_ODDS, "fine": EVEN_ODDS + 2 * SOFTNESS}


def similarity(affinity: np.ndarray) -> np.ndarray:
    return np.clip(affinity / FULL_AFFINITY, 0, 1)


def embeddings_of(views: Views, seed: int) -> np.ndarray:
    """Short unit vectors that keep the columns' neighbours, for search and for maps."""
    vectors = unit(views.vectors[:, views.signs > 0])
    axes = randomized_svd(vectors, min(EMBEDDING_WIDTH, len(vectors)), n_iter=2, random_state=seed)[2]
    return np.pad(unit(vectors @ axes.T), ((0, 0), (0, EMBEDDING_WIDTH - len(axes))))


def prepare(views: Views, filled: np.ndarray, seed: int) -> Prepared:
    """Pair each of the `filled` columns with its nearest neighbours."""
    embeddings = embeddings_of(views, seed)
    pairs, blocks = candidate_pairs(embeddings, filled, k=NEIGHBOURS), blocks_of(embeddings, seed)
    features = _features(views, Forest.grow(views, blocks, NO_PAIRS), pairs)
    notes = {"widths": views.widths, "blocks": blocks.tolist()}
    inputs = model_inputs(features.to_numpy().T, features.prior.to_numpy())
    kept = features[["affinity", "similarity", "prior"]]
    return Prepared(embeddings.astype(np.float16), np.arange(len(views)), pairs, pairs, kept, inputs, notes)


def _features(views: Views, forest: Forest, pairs: np.ndarray) -> pd.DataFrame:
    features = views.compare(pairs)
    affinity = features.affinity.to_numpy()
    features[["least margin", "most margin"]] = np.sort(margins(pairs, affinity), axis=1)
    for name, level in GROUP_LEVELS.items():
        groups = forest.cut(level)
        between, places = np.unique(np.sort(groups[pairs], axis=1), axis=0, return_inverse=True)
        features[f"{name} affinity"] = views.pooled(groups).compare(between).affinity.to_numpy()[places]
        features[f"{name} together"] = np.equal(*groups[pairs].T)
    return features.assign(similarity=similarity(affinity), prior=chance(affinity)).astype(np.float32)
