"""What values look like, whatever they mean: their characters, their shapes and their distribution.

Each function gives one unit vector per sample of values, and zeros for an empty sample. A vector depends on its own
sample alone.
"""

import re
from collections.abc import Callable, Sequence
from functools import wraps

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

Samples = Sequence[Sequence[str]]

CHARACTERS_WIDTH = 384
SHAPES_WIDTH = 192
_SAMPLES_AT_ONCE = 2_000
_GRAM_BITS = 32
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_CLASSES = ((r"[\p{Ll}\p{Lo}\pM]", "a"), (r"\p{Lu}", "A"), (r"\pN", "9"))
_LEADING_NUMBER = r"^\D{0,4}(\d{1,15}(?:\.\d{1,6})?)"


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one. Rows of zeros stay so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)


def _over_samples(describe: Callable[[pd.Series, sparse.csr_array], np.ndarray]) -> Callable[[Samples], np.ndarray]:
    """Call `describe` with distinct values and how often each sample holds each, a block of samples at a time."""

    def block(samples: Samples) -> np.ndarray:
        codes, values = pd.factorize(pd.Series([value for sample in samples for value in sample], dtype="str"))
        ends = np.cumsum([0, *map(len, samples)])
        held = sparse.csr_array((np.ones(len(codes), np.float32), codes, ends), shape=(len(samples), len(values)))
        return unit(describe(pd.Series(values), held))

    @wraps(describe)
    def vectors(samples: Samples) -> np.ndarray:
        starts = range(0, max(1, len(samples)), _SAMPLES_AT_ONCE)
        return np.concatenate([block(samples[start : start + _SAMPLES_AT_ONCE]) for start in starts])

    return vectors


def shape_of(values: pd.Series) -> pd.Series:
    """Each value with its letters and digits replaced by their class.

    >>> shape_of(pd.Series(["SW1 4ab", "$12.50"])).tolist()
    ['AA9 9aa', '$99.99']
    """
    return _replace(values, *_CLASSES)


@_over_samples
def characters(values: pd.Series, held: sparse.csr_array) -> np.ndarray:
    """Runs of one to three characters, punctuation included."""
    return _sketch(held, [(values.str.lower(), size) for size in (1, 2, 3)], CHARACTERS_WIDTH)


@_over_samples
def shapes(values: pd.Series, held: sparse.csr_array) -> np.ndarray:
    """Runs of character classes, with the number of digits (`Aaaa 9999`) and without (`Aa 9`)."""
    exact = _replace(shape_of(values), ("a{4,}", "aaa"), ("A{4,}", "AAA"))
    rough = _replace(exact, ("a+", "a"), ("A+", "A"), ("9+", "9"))
    return _sketch(held, [(rough, 2), (rough, 3), (exact, 3), (exact, 6)], SHAPES_WIDTH)


@_over_samples
def distribution(values: pd.Series, held: sparse.csr_array) -> np.ndarray:
    """Histograms of length, word count, the share of each class of character, magnitude and repetition."""
    shape, length = shape_of(values), np.maximum(1, values.str.len().to_numpy())
    number = values.str.replace(",", "").str.extract(_LEADING_NUMBER, flags=re.ASCII)[0].astype(float).to_numpy()
    per_value = [
        _bins(np.log2(length), 0, 8, 17),
        _bins(np.log2(shape.str.count(" ").to_numpy() + 1), 0, 5, 8),
        *(_bins(shape.str.count(symbol).to_numpy() / length, 0, 1, 6) / 2 for _, symbol in _CLASSES),
        np.nan_to_num(_bins(np.log10(number + 0.01), -2, 10, 37)),
        np.isnan(number)[:, None],
    ]
    sizes = held.sum(axis=1)[:, None]
    held.sum_duplicates()
    # The chance that two cells agree, which unlike the share of distinct values does not drift with the sample's size.
    repeats = (held.power(2).sum(axis=1)[:, None] - sizes) / np.maximum(1, sizes * (sizes - 1))
    return np.sqrt(np.hstack([held @ np.hstack(per_value), sizes * _bins(np.sqrt(repeats[:, 0]), 0, 1, 4) / 2]))


def _replace(values: pd.Series, *replacements: tuple[str, str]) -> pd.Series:
    text = pa.array(values, pa.large_string())
    for pattern, replacement in replacements:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return pd.Series(pd.array(text, dtype="str"))


def _bins(measures: np.ndarray, low: float, high: float, count: int) -> np.ndarray:
    """Each measure spread over the bins around it, so that near measures overlap."""
    centres, step = np.linspace(low, high, count, retstep=True)
    weights = np.exp(-0.5 * ((np.clip(measures, low, high)[:, None] - centres) / step) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)


def _sketch(held: sparse.csr_array, runs: list[tuple[pd.Series, int]], width: int) -> np.ndarray:
    """The square roots of each sample's counts of n-grams, hashed with random signs into `width` places."""
    found = [_grams(texts, size, salt) for salt, (texts, size) in enumerate(runs, 1)]
    owners, keys = (np.concatenate(parts) for parts in zip(*found, strict=True))
    grams, distinct = pd.factorize(keys)
    counts = held @ sparse.csr_array((np.ones(len(grams), np.float32), (owners, grams)), (held.shape[1], len(distinct)))
    signs, places = (distinct & 1).astype(np.float32) * 2 - 1, (distinct >> 1) % width
    projection = sparse.csr_array((signs, places, np.arange(len(distinct) + 1)), (len(distinct), width))
    return (counts.sqrt() @ projection).toarray()


def _grams(texts: pd.Series, size: int, salt: int) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each run of `size` characters, and the text that it is in. Runs overhang a text's ends."""
    edge = "\n" * (size > 1)
    padded = [f"{edge}{text}{edge}".ljust(size, "\n") for text in texts.tolist()]
    codes = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(padded)), np.array(list(map(len, padded)), int))
    starts = np.flatnonzero(owners[: max(0, len(owners) - size + 1)] == owners[size - 1 :])
    keys = np.full(len(starts), salt << _GRAM_BITS, np.uint64)
    for offset in range(size):
        keys = (keys ^ codes[starts + offset]) * _GOLDEN_RATIO
    return owners[starts], (keys >> np.uint64(_GRAM_BITS)).astype(np.int64)
