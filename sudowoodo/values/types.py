"""The type of a column's values, detected from the values alone, in any language and under any header.

The type changes what agreement means: a family shares an address, but not a date of birth or a given name.
"""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sudowoodo.values.contacts import EMAIL, PHONE
from sudowoodo.values.dates import ISO
from sudowoodo.values.numbers import PLAIN
from sudowoodo.values.words import index_given_names

VALUE_TYPES = (
    "date",
    "number",
    "coordinate",
    "phone",
    "email",
    "code",
    "given_name",
    "full_name",
    "name",
    "address",
    "text",
)
SAMPLE_SIZE = 500
MAX_NAME_WORDS, MAX_ADDRESS_WORDS = 3, 8
_COORDINATE = r"^-?(?:1[0-7][0-9]|[0-9]{1,2})\.[0-9]{3,}$"


def detect_value_type(texts: pa.Array, kinds: Collection[str]) -> str:
    """One of `VALUE_TYPES`. `texts` are folded, and `kinds` are the `Spelling.kind` of the columns that hold them."""
    filled = texts.filter(pc.not_equal(texts, ""))
    sample = filled[:: 1 + len(filled) // SAMPLE_SIZE]

    def compute_share(pattern: str) -> float:
        return pc.mean(pc.match_substring_regex(sample, pattern)).as_py() or 0

    if set(kinds) == {"date"}:
        return "date"
    if set(kinds) == {"number"}:
        return "coordinate" if compute_share(_COORDINATE) > 0.5 * (1 - compute_share("^0$")) else "number"
    if compute_share(f"^{PHONE}$") > 0.7:
        return "phone"
    if compute_share(f"^{EMAIL}$") > 0.7:
        return "email"
    word_count = 1 + (pc.mean(pc.count_substring(sample, " ")).as_py() or 0)
    if compute_share(r"\pN") > 0.5:
        if compute_share(r"(?:^| )[^\pN ]{3,}(?: |$)") <= 0.5:
            return "code"
        has_house_number = compute_share(r"(?:^| )\pN+\pL?,?(?: |$)") > 0.7
        return "address" if has_house_number and word_count <= MAX_ADDRESS_WORDS else "text"
    if (index_given_names(sample) >= 0).sum() > 0.4 * len(sample):
        return "given_name"
    first_words = pc.list_element(pc.split_pattern(sample, " ", max_splits=1), 0)
    if word_count <= MAX_NAME_WORDS and (index_given_names(first_words) >= 0).sum() > 0.4 * len(sample):
        return "full_name"
    return "name" if word_count <= MAX_NAME_WORDS else "text"


def parse_magnitudes(texts: pa.Array, value_type: str) -> np.ndarray:
    """Signed numbers, or dates as days since 1970. NaN for any other value, and for the coordinate 0 (a placeholder).

    >>> parse_magnitudes(pa.array(["-1.5", "x"]), "number").tolist()
    [-1.5, nan]
    >>> parse_magnitudes(pa.array(["1970-02-01", "1970"]), "date").tolist()
    [31.0, nan]
    """
    if value_type == "date":
        dates = pc.if_else(pc.match_substring_regex(texts, f"^{ISO}"), pc.utf8_slice_codeunits(texts, 0, 10), None)
        seconds = pc.strptime(dates, "%Y-%m-%d", "s", error_is_null=True).cast(pa.int64())
        return seconds.to_numpy(zero_copy_only=False) / 86_400
    if value_type not in ("number", "coordinate"):
        return np.full(len(texts), np.nan)
    plain = pc.if_else(pc.match_substring_regex(texts, f"^(?:{PLAIN})$"), texts, None)
    numbers = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(numbers == 0, np.nan, numbers) if value_type == "coordinate" else numbers


def compute_closeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """1 for equal numbers, falling to 0 as their ratio grows or if their signs differ."""
    return 1 - np.minimum(1, np.abs(first - second) / np.maximum(np.abs(first), np.abs(second)).clip(1e-12))
