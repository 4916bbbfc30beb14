"""How alike two records are as wholes, which also catches values that sit in the wrong column.

A feature of either record is [2, pairs]. A feature is NaN where there is nothing to compare.
"""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.tfidf import bags_of
from sudowoodo.encoding.vocabulary import Terms, text_keys
from sudowoodo.matching.census import Census
from sudowoodo.matching.overlap import WordOverlap, unit_vectors
from sudowoodo.matching.records import Records
from sudowoodo.pairing.pairs import dot_products
from sudowoodo.threads import get_thread_count

LONGEST_SEARCHED_TEXT = 500
SHORTEST_CODE = 4
# For fewer pairs, starting threads takes longer than the work.
_FEWEST_FOR_THREADS = 2_000

Features = dict[str, np.ndarray]


def compare_records(
    records: Records, pairs: np.ndarray, evident: np.ndarray, census: Census, new: np.ndarray
) -> Features:
    """`evident` are pairs that surely match. `new` is true for the items that the census has yet to count."""
    corpus, vocabulary = records.corpus, records.corpus.vocabulary
    grams = dot_products(unit_vectors("grams", bags_of(corpus, vocabulary.grams), new, census), pairs)
    overlap = WordOverlap("words", bags_of(corpus, vocabulary.words), new, census)
    shared, words, contained = overlap.compare(pairs)
    lost, lost_share = overlap.losses(pairs, evident, linking=records.left_count is not None)

    figures = _figures_in_prose(records)
    overlap = WordOverlap("figures", bags_of(figures, vocabulary.words), new, census)
    shared_numbers, numbers, numbers_contained = overlap.compare(pairs)
    code_found = _find_codes(_best_codes(figures, census, new), corpus.squeezed(LONGEST_SEARCHED_TEXT), pairs)
    return {
        "grams": grams,
        "words": words,
        "contained": contained,
        "shared": np.log1p(shared),
        "numbers": numbers,
        "numbers_contained": numbers_contained,
        "same_code": np.floor(np.fmax(*code_found)),
        "just_numbers": (shared <= 1.01 * shared_numbers).astype(np.float32),
        "code": code_found,
        "lost": np.log1p(lost),
        "kept": 1 - lost_share,
        "shared_cells": _compute_shared_cells(records, pairs, census, new),
        "length": np.log1p(corpus.lengths, dtype=np.float32)[pairs.T],
        "copies": np.log(np.bincount(records.twins, minlength=len(records)).clip(1), dtype=np.float32)[pairs.T],
    }


def either_side(name: str, values: np.ndarray) -> Features:
    """A feature of each of a pair's items, [2, pairs], as two that do not depend on which item comes first."""
    return {f"{name}_low": np.fmin(*values), f"{name}_high": np.fmax(*values)}


def compute_string_scores(scorer: Callable[..., float], first: np.ndarray, second: np.ndarray) -> np.ndarray:
    workers = get_thread_count() if len(first) >= _FEWEST_FOR_THREADS else 1
    return process.cpdist(first, second, scorer=scorer, dtype=np.float32, workers=workers)


def _compute_shared_cells(records: Records, pairs: np.ndarray, census: Census, new: np.ndarray) -> np.ndarray:
    """[2, pairs]: the share of either record's cells, weighted by rarity, that the other has in any column."""
    texts = pc.replace_substring_regex(records.cells.texts, r"[ .]", "")
    is_filled, codes = pc.binary_length(texts).to_numpy() > 0, np.concatenate([*map(np.ravel, records.cells.codes)])
    items = np.arange(len(records)).repeat(np.repeat([table.shape[1] for table in records.cells.codes], records.sizes))
    cells = Terms.tally(items[is_filled[codes]], text_keys(texts)[codes[is_filled[codes]]], len(records))
    overlap = WordOverlap("cells", cells, new, census)
    return np.nan_to_num(overlap.compare(pairs)[0] / overlap.mass[pairs.T])


def _figures_in_prose(records: Records) -> Corpus:
    """The tokens that have digits, in the columns that hold neither numbers nor dates."""
    corpus = records.corpus
    is_prose = np.array(records.kinds([list(columns) for columns in records.spellings])) == "text"
    has_digit = pc.match_substring_regex(corpus.vocabulary.squeezed, r"\pN").to_numpy(zero_copy_only=False)
    return corpus.pick_tokens(np.flatnonzero(is_prose[corpus.columns] & has_digit[corpus.tokens]))


def _best_codes(figures: Corpus, census: Census, new: np.ndarray) -> np.ndarray:
    """Of each item's tokens with digits, the one most like a model or part number: long, rare and with letters."""
    vocabulary = figures.vocabulary
    long = figures.pick_tokens(
        np.flatnonzero(pc.utf8_length(vocabulary.squeezed).to_numpy()[figures.tokens] >= SHORTEST_CODE)
    )
    tokens, places = np.unique(long.tokens, return_inverse=True)
    squeezed, counts = vocabulary.squeezed.take(tokens), np.bincount(places, new[long.items])
    frequency = census.per_key("codes", text_keys(vocabulary.texts.take(tokens)), counts)
    has_letter = ~pc.utf8_is_numeric(squeezed).to_numpy(zero_copy_only=False)
    merit = np.minimum(pc.utf8_length(squeezed).to_numpy(), 8) + 2 * has_letter - 2 * np.log1p(frequency)
    best_last = np.argsort(merit[places], kind="stable")
    best = np.full(len(figures), -1)
    best[long.items[best_last]] = places[best_last]
    return np.append(squeezed.to_numpy(zero_copy_only=False), np.array("", object))[best]


def _find_codes(codes: np.ndarray, texts: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """[2, pairs]: how nearly either record's code occurs anywhere in the other."""
    found, has_code = np.full((2, len(pairs)), np.nan, np.float32), codes != ""
    for side, (owners, others) in enumerate([pairs.T, pairs.T[::-1]]):
        coded = np.flatnonzero(has_code[owners])
        found[side, coded] = compute_string_scores(fuzz.partial_ratio, codes[owners[coded]], texts[others[coded]])
    return found / 100
