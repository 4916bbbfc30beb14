"""Levels of agreement between two values, and their log-likelihood ratios (Fellegi and Sunter)."""

import numpy as np

from sudowoodo.matching.features import Features

# Levels 0 to 4 are bands of similarity. The others are kinds of difference.
_SIMILARITY_EDGES = np.array([0.3, 0.45, 0.6, 0.75], np.float32)
OTHER_NUMBER, SUBSET, VARIANT, EQUAL, BLANK = range(5, 10)
# Pseudo-counts per level, which decide in small tables: matches mostly agree, and random pairs do not.
MATCH_PSEUDO_COUNTS = np.array([0.3, 0.1, 0.1, 0.1, 0.1, 0.05, 0.3, 0.6, 3.0])
RANDOM_PSEUDO_COUNTS = np.array([3.0, 1.0, 0.5, 0.3, 0.2, 0.2, 0.2, 0.2, 0.3])
# Ten units of `field_features._DISTANCE_UNITS`: ten days, a kilometre or 2%.
_MAX_NEAR_DISTANCE = np.log1p(10)
_MIN_MISTYPED_LENGTH = np.log(4.5)


def compute_similarity(features: Features) -> np.ndarray:
    """By edit distance or by shared n-grams, whichever is higher."""
    return np.maximum(features["edit"], features["grams"], dtype=np.float32)


def assign_levels(features: Features) -> np.ndarray:
    """One level per pair of values. Later assignments take precedence."""
    levels = np.searchsorted(_SIMILARITY_EDGES, compute_similarity(features), "right").astype(np.int8)
    has_shared_word = features["shared"] > 0
    levels[(features["unexplained_words_low"] == 0) & (features["unexplained_share_low"] < 0.3)] = SUBSET
    levels[features["distance"] <= _MAX_NEAR_DISTANCE] = SUBSET
    is_one_edit = (features["edit_count"] < 1) & (features["length_high"] > _MIN_MISTYPED_LENGTH)
    levels[is_one_edit | (features["unexplained_words_high"] == 0)] = VARIANT
    is_text = np.isnan(features["distance"])
    levels[(features["unexplained_numbers_low"] > 0) & has_shared_word & is_text & (levels >= 3)] = OTHER_NUMBER
    levels[(features["unexplained_words_high"] == 0) & (features["distance"] > _MAX_NEAR_DISTANCE)] = OTHER_NUMBER
    levels[features["equal"] == 1] = EQUAL
    return levels


def count_levels(levels: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """[fields, levels], blanks aside. `levels` is [fields, pairs], and `weights` broadcast to that."""
    by_field = zip(levels, np.broadcast_to(weights, levels.shape), strict=True)
    return np.array([np.bincount(field, counts, BLANK + 1)[:BLANK] for field, counts in by_field], float)


def compute_evidence(
    field_indices: np.ndarray, levels: np.ndarray, rarity: np.ndarray, matches: np.ndarray, random_pairs: np.ndarray
) -> np.ndarray:
    """For each pair of values, from the `count_levels` of matches and of random pairs.

    Two equal values weigh by their `rarity`: sharing a rare surname says more than sharing a common one.
    """
    ratios = compute_log_shares(matches + MATCH_PSEUDO_COUNTS)
    ratios[:, :EQUAL] -= compute_log_shares(random_pairs + RANDOM_PSEUDO_COUNTS)[:, :EQUAL]
    return ratios[field_indices, levels] + (levels == EQUAL) * rarity.astype(np.float32)


def compute_log_shares(counts: np.ndarray) -> np.ndarray:
    return np.log(counts / counts.sum(axis=-1, keepdims=True)).astype(np.float32)
