"""Numbers in one spelling. The work is done on text, so no digit is lost to a float."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal

PLAIN = r"0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]"
SHARED_UNIT_SHARE = 0.8
# A float is good for 15 digits. With more of them after the mark than anyone types, 80.98999999999999 is 80.99.
FLOAT_DIGITS = 15
NOISY_DECIMALS = 7

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|(?i:usd|eur|gbp|chf|jpy|cny|inr|cad|aud|nzd|sek|nok|dkk|pln|brl|mxn|kr\.?|zł))"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:{_CURRENCY} ?)?(?P<inner_sign>-)?"
    r"(?P<digits>[0-9](?:[0-9.,' ]{0,40}[0-9])?|\.[0-9]{1,40})(?P<exponent>[eE][-+]?[0-9]{1,2})?(?P<last_sign>-)?"
    rf"(?: ?{_CURRENCY}| ?(?P<unit>%|°?[^\W\d_]{{1,6}}\.?))?(?(open)\))"
)
# By decimal mark. Groups of two before the last are the Indian style, 12,34,567.
_DIGITS = {
    ".": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)(?:\.(\d+))?"),
    ",": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}
_FLOAT_PRECISION = Context(prec=FLOAT_DIGITS)
_GROUP_MARKS = str.maketrans("", "", ".,' ")


@dataclass(frozen=True)
class NumberStyle:
    """How one column writes its numbers."""

    decimal_mark: str = "."
    unit: str | None = None

    @classmethod
    def of(cls, sample: Sequence[str], usual_mark: str = ".") -> NumberStyle:
        """Let the cells that can be read only one way settle those, like 1.234, that can be read in two."""
        found = [match for match in map(_NUMBER.fullmatch, sample) if match]
        readable = {mark: sum(1 for one in found if form.fullmatch(one["digits"])) for mark, form in _DIGITS.items()}
        unit, count = max(Counter(match["unit"] for match in found).items(), key=lambda c: c[1], default=(None, 0))
        mark = max(readable, key=lambda mark: (readable[mark], mark == usual_mark))
        return cls(mark, unit if count >= SHARED_UNIT_SHARE * len(found) else None)

    def continued(self, sample: Sequence[str]) -> NumberStyle:
        """The style of further cells: this one, unless they show the other decimal mark."""
        return replace(self, decimal_mark=NumberStyle.of(sample, self.decimal_mark).decimal_mark)

    @property
    def settled(self) -> str:
        """A pattern for the cells that need no respelling. Where the mark is a comma, 1.234 looks plain and is not."""
        return PLAIN if self.decimal_mark == "." else "0|-?[1-9][0-9]*"

    def respell(self, text: str) -> str | None:
        """The plain spelling, or None if the text is no number.

        >>> [NumberStyle().respell(text) for text in ("$1,234.50", "1.234,5", "(12)", "1.5E3", "00123")]
        ['1234.5', '1234.5', '-12', '1500', None]
        """
        match = _NUMBER.fullmatch(text)
        if not match or match["unit"] not in (None, self.unit):
            return None
        other_mark = "," if self.decimal_mark == "." else "."
        parts = _DIGITS[self.decimal_mark].fullmatch(match["digits"]) or _DIGITS[other_mark].fullmatch(match["digits"])
        if not parts:
            return None
        plain = f"{parts[1].translate(_GROUP_MARKS) or 0}.{parts[2] or ''}"
        if match["exponent"]:
            plain = format(Decimal(plain + match["exponent"]), "f")
        if len(parts[2] or "") >= NOISY_DECIMALS:
            plain = format(_FLOAT_PRECISION.create_decimal(plain), "f")
        if "." in plain:
            plain = plain.rstrip("0").rstrip(".")
        negative = match["open"] or match["sign"] == "-" or match["inner_sign"] or match["last_sign"]
        return f"-{plain}" if negative and plain != "0" else plain
