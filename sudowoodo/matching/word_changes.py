"""What the other pairs of a job say about the words in which a pair differs.

Two spellings of one record differ in ways that recur in one direction: "Lane" on the left, "Ln" on the right. Two
records differ in ways that recur in both directions and within one table: "North" and "South".
"""

import numpy as np
import pandas as pd

from sudowoodo.encoding.tfidf import bags_of, with_values
from sudowoodo.encoding.vocabulary import Terms
from sudowoodo.matching.census import Census
from sudowoodo.matching.features import Features
from sudowoodo.matching.records import Records
from sudowoodo.pairing.pairs import sum_shared_terms

_SIDE_FEATURES = ("expected_missing", "one_sided_words", "side_bias")


def compare_word_changes(
    records: Records, pairs: np.ndarray, is_leading: np.ndarray, negatives: np.ndarray, census: Census, new: np.ndarray
) -> Features:
    """`is_leading` marks the pairs that beat all their rivals. `negatives` are neighbours within a linked table."""
    bags = bags_of(records.corpus, records.corpus.vocabulary.word_parts[0])
    bags = Terms(with_values(bags.counts, np.ones(bags.counts.nnz, np.float32)), bags.keys)
    # The shared words cancel out of the difference of two sums, which leaves a hash of the change.
    sums = (bags.counts.astype(np.uint64) @ bags.keys).view(np.int64)
    changes, own_changes = (sums[some[:, 0]] - sums[some[:, 1]] for some in (pairs, negatives))
    codes, distinct_keys = pd.factorize(np.abs(np.concatenate([changes, own_changes])))
    codes, own_codes = np.split(codes, [len(pairs)])

    def count_changes(name: str, counted_codes: np.ndarray) -> np.ndarray:
        """Most changes occur once, and the census stores only the others."""
        counts = np.bincount(counted_codes, minlength=len(distinct_keys)).astype(np.float32)
        return (census.per_key(name, distinct_keys, counts * (counts > 1)) + (counts == 1))[codes]

    is_forward = (changes >= 0) | (records.left_count is None)
    forward, backward = count_changes("changes", codes[is_forward]), count_changes("reversed", codes[~is_forward])
    other_leading = count_changes("leading changes", codes[is_leading]) - is_leading
    features = {
        "same_changes": np.log(np.where(is_forward, forward, backward)),
        "leading_changes": (other_leading + 0.5) / (forward + backward),
        "reversed_changes": np.log1p(np.where(is_forward, backward, forward)),
        "own_changes": np.log1p(count_changes("own changes", own_codes)),
    }
    if records.left_count is None:
        return features | dict.fromkeys(_SIDE_FEATURES, np.full((2, len(pairs)), np.nan, np.float32))
    return features | _compare_table_frequencies(bags, records.left_count, pairs, census, new)


def _compare_table_frequencies(
    bags: Terms, left_count: int, pairs: np.ndarray, census: Census, new: np.ndarray
) -> Features:
    """[2, pairs], of either item's unshared words. A word that the other table seldom uses is not missed there."""
    is_left = np.arange(len(new)) < left_count
    counted = [new & is_left, new & ~is_left]
    frequency = np.array([census.count_rows(f"table words {side}", bags, rows) for side, rows in enumerate(counted)])
    sizes = census.total("table rows", np.sum(counted, axis=1)).clip(1)[:, None]
    bias = np.log((frequency[::-1] + 0.5) / ((frequency - 1).clip(0) * sizes[::-1] / sizes + 0.5))
    expected = census.compute_idf(frequency.sum(axis=0)) * np.exp(bias.clip(max=0))
    # [words, features, sides].
    weights = np.array([expected, frequency[::-1] == 0, bias], np.float32).transpose(2, 0, 1)
    flat_weights, shape = weights.reshape(len(weights), 2 * len(_SIDE_FEATURES)), (-1, len(_SIDE_FEATURES), 2)
    totals, shared = (
        sums.reshape(shape) for sums in (bags.counts @ flat_weights, sum_shared_terms(bags.counts, pairs, flat_weights))
    )
    unshared = np.stack([(totals[pairs[:, side], :, side] - shared[:, :, side]).T for side in (0, 1)], axis=1)
    return dict(zip(_SIDE_FEATURES, np.arcsinh(unshared), strict=True))
