"""Dates in one spelling, ISO 8601. Day and month are told apart by evidence from the column, or not at all."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

ISO = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
LAST_SHORT_YEAR = 2039  # Two-digit years fall in the century that ends here.
# So that one mistyped date cannot turn a whole column around, and a column that mixes both orders gets neither.
LEAST_EVIDENCE_SHARE = 0.1
AGREEMENT_SHARE = 0.9
SERIAL_ZERO = dt.date(1899, 12, 30)

_SERIAL = re.compile(r"[1-5][0-9]{4}(?:\.0+)?")  # 1927 to 2064.
_DATE_HEADER = re.compile(r"(?i)(?:\b|_|birth|start|end)(?:date|datum|fecha|dob|born|birthday)(?:\b|_of|_de)")

# English, German, French, Spanish, Italian, Portuguese and Dutch. Any start of three letters or more will do.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # June or July.
}
_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|(?P<zone>[-+]\d\d:?\d\d))?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[^\W\d_]{3,10})\.?", r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        r"(?P<year>\d{4})(?:[-/.年년] ?)(?P<month>\d\d?)(?:[-/.月월] ?)(?P<day>\d\d?)[日일.]?",
        rf"(?P<first>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4}|(?<=\d\d\.\d\d\.)\d\d)",  # Day first, wherever in use.
        rf"{_WEEKDAY}{_DAY}(?: of | de |[- /])?{_NAME}(?: de |, |[- /])?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[- /]{_DAY}(?:, ?|[- /]){_YEAR}",
        r"(?P<year>(?:1[89]|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]


@dataclass(frozen=True)
class DateStyle:
    """How one column writes its dates."""

    day_first: bool | None = None  # None: the column does not show how to read 01/02/2020.
    serials: bool = False  # Whether 43864 is a date that lost its format in a spreadsheet.

    @classmethod
    def of(cls, sample: Sequence[str], header: str) -> DateStyle:
        unordered = [parts for parts in map(_parts, sample) if "first" in parts]
        day_first = sum(int(parts["other"]) <= 12 < int(parts["first"]) for parts in unordered)
        month_first = sum(int(parts["first"]) <= 12 < int(parts["other"]) for parts in unordered)
        needed = max(1, LEAST_EVIDENCE_SHARE * len(unordered), AGREEMENT_SHARE * (day_first + month_first))
        settled = max(day_first, month_first) >= needed
        return cls(day_first > month_first if settled else None, serials=bool(_DATE_HEADER.search(header)))

    def continued(self, sample: Sequence[str]) -> DateStyle:
        """The style of further cells: this one, unless they show the other order."""
        shown = DateStyle.of(sample, "").day_first
        return self if shown is None else replace(self, day_first=shown)

    @property
    def settled(self) -> str:
        """A pattern for the cells that need no respelling."""
        return ISO

    def respell(self, text: str) -> str | None:
        """The ISO spelling, or None if the text is no date or could be either of two.

        >>> [DateStyle().respell(text) for text in ("3 Feb 2020", "2/13/20 4:05 PM", "01/02/2020")]
        ['2020-02-03', '2020-02-13 16:05:00', None]
        """
        if self.serials and _SERIAL.fullmatch(text):
            return (SERIAL_ZERO + dt.timedelta(int(text[:5]))).isoformat()
        parts = _parts(text)
        if "first" in parts:
            first, other = parts["first"], parts["other"]
            if max(int(first), int(other)) > 12 or int(first) == int(other):
                day_first = int(first) > 12
            elif self.day_first is None:
                return None
            else:
                day_first = self.day_first
            parts["day"], parts["month"] = (first, other) if day_first else (other, first)
        try:
            return _iso(parts) if parts else None
        except KeyError, ValueError:  # No such month, or no such day in it.
            return None


def _parts(text: str) -> dict[str, str]:
    lowered = text.lower()
    return next((match.groupdict("") for form in _FORMS if (match := form.fullmatch(lowered))), {})


def _iso(parts: dict[str, str]) -> str:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS[parts["month"]]
    date = dt.date(year, month, int(parts["day"])).isoformat()
    if not parts["hour"]:
        return date
    hour = int(parts["hour"]) % 12 + 12 * (parts["half"] == "pm") if parts["half"] else int(parts["hour"])
    time = dt.time(hour, int(parts["minute"]), int(parts["second"] or 0)).isoformat()
    zone = parts["zone"].replace(":", "") if parts["zone"].strip("+-:0") else ""
    return f"{date} {time}{parts['fraction'].rstrip('0').rstrip('.')}{zone}".removesuffix(" 00:00:00")
