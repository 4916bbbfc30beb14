"""A floor on what a match must have in common. The prior links a pair with no close rival on too little."""

import numpy as np

from sudowoodo.matching.context import PriorInputs
from sudowoodo.matching.evidence import compute_similarity

UNSUPPORTED_DISCOUNT = 0.1
# Among fewer items, a common word cannot be told from a rare one.
MIN_ITEMS_FOR_RARITY = 40
# Two names that are this many edits apart, or differ by a word this short, may be one name.
MAX_TYPO_LENGTH = 2


def discount_unsupported_pairs(belief: np.ndarray, inputs: PriorInputs) -> np.ndarray:
    """Lower the `belief` in pairs that share only a number, one common word, or one part of a person's name."""
    rows = np.flatnonzero(belief > 0.01)
    compared, of_pairs = inputs.compared.select_pairs(rows), inputs.of_pairs
    features, is_filled = compared.features, compared.indices >= 0
    has_similar_field = compared.gather_values(compute_similarity(features) >= 0.5, False).any(axis=0)
    is_small = np.expm1(inputs.of_tables["size"]).sum() < MIN_ITEMS_FOR_RARITY
    shares_little = (of_pairs["just_numbers"][rows] == 1) | is_small & (of_pairs["contained"][rows] < 0.5)
    is_partial_name = (
        inputs.of_levels["is_full_name"][compared.field_indices, 0]
        & (features["unexplained_length_high"] > np.log1p(MAX_TYPO_LENGTH + 0.5))
        & (features["contained"] < 1)
        & (features["edit_count"] > np.log1p(MAX_TYPO_LENGTH + 0.5))
    )
    is_partial_name |= inputs.of_levels["is_given_name"][compared.field_indices, 0] & (len(is_filled) > 2)
    # Within one table, the same amount with the other sign is a reversal. Two tables may differ in convention.
    is_reversal = (features["closeness"] == 0) & (features["grams"] > 0.99) & (not inputs.of_job["linking"])
    has_only_partial_names = (compared.gather_values(is_partial_name, False) == is_filled).all(axis=0) & is_filled.any(
        axis=0
    )
    is_unsupported = shares_little & ~has_similar_field & (of_pairs["same_code"][rows] != 1) | has_only_partial_names
    # In rows that are otherwise empty, one word may be a town or a category. A code or an e-mail address identifies.
    is_one_word = inputs.of_items["length"][:, rows].max(axis=0) < np.log1p(1.5)
    is_unsupported |= is_one_word & is_filled[inputs.of_levels["is_name"][:, 0]].any(axis=0) & (len(is_filled) > 2)
    is_unsupported |= compared.gather_values(is_reversal, False).any(axis=0)
    discounted = belief.copy()
    discounted[rows[is_unsupported]] *= UNSUPPORTED_DISCOUNT
    return discounted
