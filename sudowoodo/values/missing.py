"""Cells that hold no value: markers such as `n/a`, and placeholders that were entered to satisfy a form."""

import re

import pyarrow as pa
import pyarrow.compute as pc

NO_VALUE = re.compile(
    r"(?i)|-+|\?+|\.|n/?a|n\.a\.|nan|nat|null|none|nil|unknown|missing|empty|tb[acd]|\\n|#.+[!?]|#n/a"
)
_PLACEHOLDERS = (
    r"[^\pL\pN]*",
    r"not (?:available|applicable|known|given|provided|specified|set)|xxx+",
    r"(?:[-+(). /]*0){5,}|(?:[-+(). /]*9){7,}|(?:[-+(). /]*1){9,}|\(?123[-). ]*456[-. ]?7890",
    # The epochs and limits of spreadsheets, Unix and databases.
    r"(?:0001-01-01|1753-01-01|1899-12-3[01]|1900-01-01|1970-01-01|9999-12-31)(?:[t ]00:00(?::00)?)?",
    r"(?:no[-_.]?(?:e?-?mail|reply|ne|body)?|n/?a|null|unknown|test|do[-_.]?not[-_.]?reply)@\S+",
)
_MISSING = f"^(?:{'|'.join([*_PLACEHOLDERS, NO_VALUE.pattern])})$"


def blank_missing_values(texts: pa.Array) -> pa.Array:
    """`texts` must be folded, with dates in ISO form.

    >>> blank_missing_values(pa.array(["n/a", "000-000-0000", "1900-01-01", "noemail@example.com", "0"])).to_pylist()
    ['', '', '', '', '0']
    """
    return pc.if_else(pc.match_substring_regex(texts, _MISSING), "", texts)
