"""The prior for two tables in different languages, where matches share no spelling and only the encoder sees them."""

import numpy as np
from scipy.special import expit

from sudowoodo.matching.census import Census
from sudowoodo.matching.features import Features

COUNTS = "translations"
# A multilingual model puts a text and its translation above this cosine, and unrelated texts well below it.
TRANSLATION_COSINE, COSINE_SOFTNESS = 0.7, 0.04
LEAD_SOFTNESS = 0.02
# Below this cosine of their 3-grams, two records have next to no spelling in common.
FOREIGN_GRAMS = 0.3


def across_languages(belief: np.ndarray, of_pairs: Features, census: Census) -> np.ndarray:
    """The `belief`, raised for the encoder's best pairs as far as such pairs are spelt differently in these tables.

    Within one language most of them are spelt alike, and then the belief, which knows more, stands.
    """
    close = expit((of_pairs["encoder"] - TRANSLATION_COSINE) / COSINE_SOFTNESS)
    by_meaning = np.nan_to_num(close * expit(of_pairs["encoder_lead_low"] / LEAD_SOFTNESS))
    foreign, total = census.total(
        COUNTS, np.array([by_meaning @ (of_pairs["grams"] < FOREIGN_GRAMS), by_meaning.sum()])
    )
    # From nothing where a quarter of them are foreign, to all where three quarters are.
    weight = np.clip(2 * foreign / (total + 1) - 0.5, 0, 1)
    return np.maximum(belief, weight * by_meaning).astype(belief.dtype)
