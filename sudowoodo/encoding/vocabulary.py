"""The distinct tokens of a corpus, and the terms (words and character n-grams) that each is made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

_BITS_PER_CHARACTER = 21
# Chinese and Japanese put no spaces between words, and most of their words are two characters long.
_IDEOGRAPHS = (0x3040, 0x9FFF)
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def text_keys(texts: pa.Array) -> np.ndarray:
    """A number for each text, the same in every run."""
    return pd.util.hash_array(texts.to_numpy(zero_copy_only=False), categorize=False)


def _hash_words(words: pa.Array) -> np.ndarray:
    """The top bit, which no n-gram's key reaches, keeps the two kinds of term apart."""
    return text_keys(words) | np.uint64(1 << 63)


def salted(keys: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Keys that differ from one group to the next."""
    return keys + groups.astype(np.uint64) * GOLDEN_RATIO


@dataclass(frozen=True)
class Terms:
    """`counts[row, term]` says how much of a term a token, or an item, holds. A term has one key in all corpora."""

    counts: sparse.csr_array
    keys: np.ndarray

    @classmethod
    def tally(cls, tokens: np.ndarray, keys: np.ndarray, token_count: int) -> Terms:
        terms, distinct = pd.factorize(keys)
        entries = (np.ones(len(terms), np.float32), (tokens.astype(np.int32), terms.astype(np.int32)))
        return cls(sparse.csr_array(entries, shape=(token_count, len(distinct))), distinct)

    def __getitem__(self, rows: np.ndarray | slice) -> Terms:
        """These rows. Asking for all of them copies nothing."""
        every = np.arange(self.counts.shape[0])
        return self if np.array_equal(every[rows], every) else Terms(self.counts[rows], self.keys)

    def split_by_group(self, groups: np.ndarray) -> tuple[Terms, np.ndarray]:
        """A term counts as another one in each group of rows. Also gives each new term's index among the old ones."""
        counts, width = self.counts, max(1, len(self.keys))
        columns = np.repeat(groups * width, np.diff(counts.indptr)) + counts.indices
        used = np.zeros((groups.max(initial=0) + 1) * width, bool)
        used[columns] = True
        group, term = np.divmod(np.flatnonzero(used), width)
        entries = (counts.data, np.cumsum(used, dtype=np.int32)[columns] - 1, counts.indptr)
        return Terms(sparse.csr_array(entries, shape=(len(groups), len(term))), salted(self.keys[term], group)), term


@dataclass(frozen=True)
class Vocabulary:
    texts: pa.Array

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def squeezed(self) -> pa.Array:
        """Each token without its punctuation."""
        return pc.replace_substring(self._spaced, " ", "")

    @cached_property
    def _spaced(self) -> pa.Array:
        # Compiling the classes of all scripts takes longer than the rest of a lookup's tokenising.
        is_ascii = pc.all(pc.string_is_ascii(self.texts)).as_py()
        return pc.replace_substring_regex(self.texts, r"[^a-zA-Z0-9]+" if is_ascii else r"[^\pL\pN\pM]+", " ")

    @cached_property
    def lengths(self) -> np.ndarray:
        return pc.utf8_length(self.texts).to_numpy()

    @cached_property
    def word_parts(self) -> tuple[Terms, pa.Array]:
        """The runs of letters and of digits in each token, and their texts: `kx100` holds `kx` and `100`."""
        spaced = pc.replace_substring_regex(self._spaced, r"\pN+", r" \0 ")
        split = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(spaced))
        parts, tokens = pc.list_flatten(split), pc.list_parent_indices(split).to_numpy()
        is_filled = pc.binary_length(parts).to_numpy() > 0
        encoded = parts.filter(is_filled).dictionary_encode()
        terms = Terms.tally(tokens[is_filled], encoded.indices.to_numpy(), len(self))
        return Terms(terms.counts, _hash_words(encoded.dictionary)), encoded.dictionary

    @cached_property
    def words(self) -> Terms:
        """`kx-100` and `kx100` both hold the words `kx`, `100` and `kx100`."""
        parts, _ = self.word_parts
        entries, compound = parts.counts.tocoo(), np.flatnonzero(parts.counts.sum(axis=1) > 1)
        tokens, keys = (values.repeat(entries.data.astype(int)) for values in (entries.row, parts.keys[entries.col]))
        compound_keys = _hash_words(self.squeezed.take(compound))
        return Terms.tally(np.append(tokens, compound), np.append(keys, compound_keys), len(self))

    @cached_property
    def grams(self) -> Terms:
        """`kx-100` holds ` kx`, `kx1`, `x10`, `100` and `00 `."""
        text = " " + " ".join(self.squeezed.to_pylist()) + " "
        characters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
        before, middle, after = characters[:-2], characters[1:-1], characters[2:]
        before = np.where((middle >= _IDEOGRAPHS[0]) & (middle <= _IDEOGRAPHS[1]), np.uint64(0), before)
        keys = (before << 2 * _BITS_PER_CHARACTER) | (middle << _BITS_PER_CHARACTER) | after
        gap = middle == ord(" ")
        return Terms.tally(np.cumsum(gap)[~gap], keys[~gap], len(self))

    @cached_property
    def terms(self) -> Terms:
        """Words, then n-grams."""
        counts = sparse.hstack([self.words.counts, self.grams.counts], format="csr")
        return Terms(counts, np.concatenate([self.words.keys, self.grams.keys]))
