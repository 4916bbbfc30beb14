"""Text folding: removal of the differences that never distinguish two things."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy from anyascii import anyascii

# Latin, Greek and Cyrillic accents, and the optional vowel marks of Hebrew and Arabic.
_OPTIONAL_MARKS = r"[\x{0300}-\x{036f}\x{0591}-\x{05c7}\x{0640}\x{064b}-\x{065f}]"
_LATIN_EXTENDED = "[ß-öø-ɏ]"
_SYMBOL_NAMES = (
    # Fused with a single letter, and before it, or "c" would be a shared word or an initial.
    (r"\b([a-z])\+\+", r"plusplus\1 "),
    (r"\b([a-z])\+($|[^\pL\pN])", r"plus\1 \2"),
    (r"\b([a-z])[#♯]($|[^\pL\pN])", r"sharp\1 \2"),
    (r"([\pL\pN])\++($|[^\pL\pN])", r"\1 plus \2"),
    (r" & ", " and "),
    (r" +", " "),
)


def fold(cells: pd.Series) -> pd.Series:
    """Drop case, accents, width and extra spaces, and write Latin letters in ASCII.

    >>> fold(pd.Series(["  Café  ABC ", "Straße", "Ærø", "Łódź"])).tolist()
    ['cafe abc', 'strasse', 'aero', 'lodz']
    """
    return pd.Series(pd.array(fold_texts(pa.array(cells, pa.large_string())), dtype="str"), index=cells.index)


def fold_texts(texts: pa.Array) -> pa.Array:
    texts = rewrite_matching(pc.ascii_lower(texts), r"[^\x00-\x7f]", _fold_unicode)
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, r"\s\s+|[^\S ]", " "))


def spell_out_symbols(texts: pa.Array) -> pa.Array:
    """Replace the symbols that are part of a name by words, since tokens ignore punctuation.

    >>> spell_out_symbols(pa.array(["c++", "c# basics", "flat #2", "s21+", "salt & pepper"])).to_pylist()
    ['plusplusc', 'sharpc basics', 'flat #2', 's21 plus', 'salt and pepper']
    """

    def replace_symbols(selected: pa.Array) -> pa.Array:
        for pattern, name in _SYMBOL_NAMES:
            selected = pc.replace_substring_regex(selected, pattern, name)
        return pc.utf8_trim_whitespace(selected)

    return rewrite_matching(texts, "[+#♯&]", replace_symbols)


def are_letter_designators(words: pa.Array) -> pa.Array:
    """Whether each word is one letter, alone or with a symbol spelled out. Like a number, it names one of a series.

    >>> are_letter_designators(pa.array(["b", "sharpc", "sharper"])).to_pylist()
    [True, True, False]
    """
    return pc.match_substring_regex(words, r"^(plusplus|plus|sharp)?.$")


def rewrite_matching(texts: pa.Array, pattern: str, rewrite: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply `rewrite` only to the texts that contain `pattern`, which are usually few."""
    is_selected = pc.fill_null(pc.match_substring_regex(texts, pattern), False)
    if not pc.any(is_selected).as_py():
        return texts
    return pc.replace_with_mask(texts, is_selected, rewrite(texts.filter(is_selected)))


def _fold_unicode(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(texts, "NFKD")), _OPTIONAL_MARKS, "")
    return rewrite_matching(texts, _LATIN_EXTENDED, _transliterate_latin)


def _transliterate_latin(texts: pa.Array) -> pa.Array:
    """Letters such as æ, ø and ß have no decomposition. Other scripts are kept, since transliteration is lossy."""
    letters = pd.Series(texts.to_pylist(), dtype=str).str.replace(_LATIN_EXTENDED, lambda m: anyascii(m[0]), regex=True)
    return pa.array(letters.str.lower().tolist(), texts.type)
