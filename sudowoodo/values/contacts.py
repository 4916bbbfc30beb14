"""Telephone numbers and e-mail addresses in one spelling."""

import pyarrow as pa
import pyarrow.compute as pc
lazy import phonenumbers

from sudowoodo.values.text import rewrite_matching

EMAIL = r"[^@ ]+@[^@ ]+\.[a-z]{2,}"
# 9 to 15 digits. A decimal number has one dot only, and is excluded by `_DECIMAL`.
PHONE = r"\+?(?:[-(). /]{0,3}[0-9]){9,15}"
_DECIMAL = r"^-?[0-9]+\.[0-9]+$|^-[0-9]+$"


def normalize_contacts(texts: pa.Array) -> pa.Array:
    """Reduce a telephone number to its national digits, and drop `mailto:` from an address. `texts` must be folded.

    >>> normalize_contacts(pa.array(["+44 (0)20 7946 0958", "020 7946 0958", "1-415-555-0132"])).to_pylist()
    ['2079460958', '2079460958', '4155550132']
    >>> normalize_contacts(pa.array(["mailto:ada@example.org", "41.3931007385"])).to_pylist()
    ['ada@example.org', '41.3931007385']
    """
    texts = rewrite_matching(texts, f"^{PHONE}$", _normalize_phone_numbers)
    return pc.replace_substring_regex(texts, f"^(?:mailto:|<)({EMAIL})>?$", r"\1")


def _normalize_phone_numbers(texts: pa.Array) -> pa.Array:
    digits = pc.replace_substring_regex(texts, r"^1[-. (]+([0-9]{3}[-). ]+[0-9]{3}[-. ]?[0-9]{4})$", r"\1")
    digits = rewrite_matching(pc.replace_substring_regex(digits, r"[^+0-9]", ""), r"^\+", _drop_country_codes)
    national = pc.replace_substring_regex(digits, r"^0([1-9][0-9]{7,10})$", r"\1")
    return pc.if_else(pc.match_substring_regex(texts, _DECIMAL), texts, national)


def _drop_country_codes(texts: pa.Array) -> pa.Array:
    """No country code is a prefix of another. One pattern is far quicker than parsing each number."""
    codes = "|".join(map(str, phonenumbers.COUNTRY_CODE_TO_REGION_CODE))
    return pc.replace_substring_regex(texts, rf"^\+(?:{codes})?", "")
