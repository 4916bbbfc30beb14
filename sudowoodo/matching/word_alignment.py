"""Alignment of the words that two texts do not share.

A word is explained by a word of the other text that is a misspelling, abbreviation, initial or nickname of it, or the
same numeral. What stays unexplained distinguishes "Flat 1" from "Flat 2", and "Mary" from "Mark".
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA, LCSseq
from scipy import sparse

from sudowoodo.encoding.corpus import ranges
from sudowoodo.encoding.tfidf import with_values
from sudowoodo.matching.features import Features, compute_string_scores, either_side
from sudowoodo.pairing.pairs import keys, pairs_of
from sudowoodo.values.text import are_letter_designators
from sudowoodo.values.words import are_nicknames, index_given_names, parse_numerals

# Texts that differ in more word pairs than this are not variants of each other, and alignment is quadratic.
MAX_WORD_PAIRS = 30
MIN_TYPO_SIMILARITY = 0.6
# How far each relation explains a word, from 0 to 1.
INITIAL_SCORE, ABBREVIATION_SCORE, NICKNAME_SCORE = 0.55, 0.75, 0.85
MAX_WORD_LENGTH = 40


class WordAligner:
    """`counts` is [texts, words]. `frequency` is each word's number of rows, and `rarity` its IDF."""

    def __init__(self, counts: sparse.csr_array, words: pa.Array, frequency: np.ndarray, rarity: np.ndarray) -> None:
        self._present, self._rarity = with_values(counts, np.ones(counts.nnz, np.float32)), rarity
        self._commonness, self._mass = np.log(frequency.clip(1), dtype=np.float32), self._present @ rarity**2
        words = pc.utf8_slice_codeunits(words, 0, MAX_WORD_LENGTH)
        self._texts, self._lengths = words.to_numpy(zero_copy_only=False), pc.utf8_length(words).to_numpy()
        self._first_letters, self._last_letters = (
            pc.utf8_slice_codeunits(words, *span).dictionary_encode().indices.to_numpy() for span in ((0, 1), (-1,))
        )
        self._numerals, self._given_names = parse_numerals(words), index_given_names(words)
        self._is_digits = pc.utf8_is_numeric(words).to_numpy(zero_copy_only=False)
        is_letter = are_letter_designators(words).to_numpy(zero_copy_only=False)
        self._is_number = self._is_digits | ~np.isnan(self._numerals) | is_letter

    def compare_texts(self, pairs: np.ndarray) -> Features:
        """A feature of either text is given as its lower and its higher value."""
        difference = self._present[pairs[:, 0]] - self._present[pairs[:, 1]]
        pair_indices = np.repeat(np.arange(len(pairs)), np.diff(difference.indptr))
        # One entry per unshared word. Its group is its text: all the first texts, then all the second ones.
        groups = pair_indices + len(pairs) * (difference.data < 0)
        order = np.concatenate([np.flatnonzero(difference.data > 0), np.flatnonzero(difference.data < 0)])
        groups, words = groups[order], difference.indices[order]

        def sum_by_text(values: np.ndarray) -> np.ndarray:
            return np.bincount(groups, values, 2 * len(pairs)).astype(np.float32).reshape(2, -1)

        def find_maximum_by_text(values: np.ndarray) -> np.ndarray:
            maximum = np.zeros(2 * len(pairs), np.float32)
            np.maximum.at(maximum, groups, values.astype(np.float32))
            return maximum.reshape(2, -1)

        score, typo_commonness, is_abbreviated = self._align_words(groups, words, len(pairs))
        weights, mass, is_unexplained = self._rarity[words] ** 2, self._mass[pairs.T].clip(1e-6), score == 0
        shared = (mass[0] - sum_by_text(weights)[0]).clip(0)
        is_number = self._is_number[words]
        return {
            "words": shared / np.sqrt(mass[0] * mass[1]),
            "contained": shared / mass.min(axis=0),
            "shared": np.log1p(shared),
            "typo_commonness": find_maximum_by_text(typo_commonness).max(axis=0),
            "abbreviated": find_maximum_by_text(is_abbreviated).max(axis=0),
            **either_side("unexplained_share", sum_by_text(weights * (1 - score)) / mass),
            **either_side("unexplained_words", np.log1p(sum_by_text(is_unexplained))),
            **either_side("unexplained_numbers", np.log1p(sum_by_text(is_unexplained & is_number))),
            **either_side(
                "unexplained_commonness", find_maximum_by_text(is_unexplained * (1 + self._commonness[words]))
            ),
            **either_side("unexplained_rarity", find_maximum_by_text(is_unexplained * self._rarity[words])),
            **either_side("unexplained_length", np.log1p(find_maximum_by_text(is_unexplained * self._lengths[words]))),
        }

    def _align_words(self, groups: np.ndarray, words: np.ndarray, pair_count: int) -> np.ndarray:
        """[3, entries]: the results of `_score_word_pairs`, each at its maximum over the other text's words."""
        sizes = np.bincount(groups, minlength=2 * pair_count)
        starts, pair_indices = sizes.cumsum() - sizes, groups[groups < pair_count]
        partner_counts = np.where(sizes[:pair_count] * sizes[pair_count:] <= MAX_WORD_PAIRS, sizes[pair_count:], 0)
        first = np.repeat(np.arange(len(pair_indices)), partner_counts[pair_indices])
        second = ranges(starts[pair_count + pair_indices], partner_counts[pair_indices])
        is_related = self._screen_word_pairs(words[first], words[second])
        first, second = first[is_related], second[is_related]
        indices, distinct_keys = pd.factorize(keys(np.column_stack([words[first], words[second]])))
        results = np.array(self._score_word_pairs(*pairs_of(distinct_keys).T), np.float32)[:, indices]
        aligned, entries = np.zeros((3, len(words)), np.float32), np.array([first, second])
        # The "c" of "flat c" is no initial of a "ct" that "court" explains.
        is_better = results[0] > np.float32(INITIAL_SCORE)
        is_taken = np.bincount(entries[:, is_better].ravel(), minlength=len(words)) > 0
        is_valid = is_better | ~is_taken[entries].any(axis=0)
        for row, values in zip(aligned, results[:, is_valid], strict=True):
            np.maximum.at(row, entries[:, is_valid].ravel(), np.tile(values, 2))
        return aligned

    def _screen_word_pairs(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """A cheap necessary condition: one typo cannot change both the first and the last letter."""
        return (
            (self._first_letters[first] == self._first_letters[second])
            | (self._last_letters[first] == self._last_letters[second])
            | (self._numerals[first] == self._numerals[second])
            | are_nicknames(self._given_names[first], self._given_names[second])
        )

    def _score_word_pairs(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How far the words explain each other, the commonness of the rarer one if by a typo, and if by shortening.

        A typo is rare. Two similar words that are both common, such as "Mario" and "Maria", are different words.
        """
        texts, numerals = (self._texts[first], self._texts[second]), (self._numerals[first], self._numerals[second])
        is_spelled = ~self._is_digits[first] & ~self._is_digits[second] & np.isnan(numerals[0] + numerals[1])
        similarity = compute_string_scores(OSA.normalized_similarity, *texts)
        is_typo = is_spelled & (similarity >= MIN_TYPO_SIMILARITY)
        shorter = np.minimum(self._lengths[first], self._lengths[second])
        is_anchored = (self._first_letters[first] == self._first_letters[second]) | (shorter > 3)
        is_abbreviation = is_spelled & is_anchored & (compute_string_scores(LCSseq.similarity, *texts) == shorter)
        is_nickname = are_nicknames(self._given_names[first], self._given_names[second])
        scores = [
            is_typo * similarity,
            is_abbreviation * np.where(shorter == 1, INITIAL_SCORE, ABBREVIATION_SCORE),
            is_nickname * NICKNAME_SCORE,
        ]
        commonness = 1 + np.minimum(self._commonness[first], self._commonness[second])
        return (
            np.maximum.reduce([*scores, np.equal(*numerals)]),
            (is_typo & ~is_nickname) * commonness,
            (is_abbreviation & ~is_typo) | is_nickname,
        )
