"""Whether a table's first row names its columns, or is a row like the others. Each column has a say."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from sudowoodo.errors import InputError
from sudowoodo.values.missing import NO_VALUE

HEADER, UNDECIDED, DATA = -1, 0, 1
# One or two values say nothing of what a column's values look like.
FEWEST_ROWS_TO_DOUBT = 3
# A column repeats itself when fewer of its cells than this hold a value that is there just once.
NEW_VALUE_SHARE = 0.05
# Among so many, one more shape of figure is no surprise.
MANY_SHAPES = 5
LONGEST_NAME = 3  # in words

DIGIT = re.compile(r"\d")
YEAR = re.compile(r"\s*(?:19|20)\d\d\s*")
LETTERS = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"\S@\S|://")
_NUMBERED_NAME = re.compile(r"[^\W\d]+ ?\d\d?")  # "q1" and "address2" have the shape of many a code.
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Words that name columns, in the languages whose dates are read and a few more.
_NAMING_WORDS = re.compile(
    r"(?:first|last|sur|full|user|vor|nach)?names?|ids?|key|code|type|kind|category|class|group|label|tags?|status"
    r"|title|description|text|values?|notes?|comments?|item|product|brand|company|manufacturer|supplier|customer|authors?|e?mail|url|phone"
    r"|address|city|town|country|region|state|gender|date|year|price|number|column|field"
    r"|nom|prénom|ville|adresse|titre|pays|ort|stadt|titel|firma|nombre|apellidos?|ciudad|dirección|título|país"
    r"|nome|cognome|città|indirizzo|titolo|cidade|endereço|naam|plaats|adres|imię|nazwisko|nazwa|miasto"
    r"|имя|фамилия|название|город|адрес|名前|氏名|住所|姓名|名称|地址|이름|주소|제목|الاسم|العنوان"
)


class UnsureHeader(InputError):
    def __init__(self, line: int) -> None:
        self.line = line
        super().__init__(
            f"line {line} could be the header or the first row; set the header row to {line}, or to 0 if there is "
            f"none, as in 'FILE#header_row={line}'"
        )


def judge(first: Sequence[str], body: Sequence[Sequence[str]]) -> int:
    """`HEADER`, `DATA` or, where the evidence is even, `UNDECIDED`.

    >>> rows = [["Bo Roe", "Hull"], ["Cy Poe", "York"], ["Di Moe", "Bath"]]
    >>> [judge(first, rows) for first in (["Member", "Home"], ["Ann Lee", "York"], ["Ann Lee", "Ely"])]
    [-1, 1, 0]
    """
    if list(first) in ([str(number) for number in range(start, start + len(first))] for start in (0, 1)):
        return HEADER
    body = [row for row in body if row != first]  # Files that were joined repeat their header.
    columns = [
        (cell.strip(), below)
        for at, cell in enumerate(first)
        if _has_value(cell) and (below := [row[at].strip() for row in body if at < len(row) and row[at].strip()])
    ]
    if not columns or any(not DIGIT.search(cell) and all(map(DIGIT.search, below)) for cell, below in columns):
        return HEADER
    votes = sum(_vote(cell, below) for cell, below in columns)
    if votes:
        return DATA if votes > 0 else HEADER
    return UNDECIDED if len(body) >= FEWEST_ROWS_TO_DOUBT else HEADER


def _has_value(cell: str) -> bool:
    return not NO_VALUE.fullmatch(cell.strip())


def _vote(cell: str, below: list[str]) -> int:
    if cell.endswith("?") and not any(value.endswith("?") for value in below):  # A question on a form.
        return HEADER
    if _ADDRESS.search(cell) or (_is_prose(cell) and _mostly(_is_prose, below)):
        return DATA
    if DIGIT.search(cell):
        return _vote_on_figure(cell, below)
    if cell in below and len(set(below)) > 1:
        return DATA
    repeating = 1 + list(Counter(below).values()).count(1) < NEW_VALUE_SHARE * len(below)
    return HEADER if _is_name(cell, below) or repeating or _style(cell) not in map(_style, below) else UNDECIDED


def _vote_on_figure(cell: str, below: list[str]) -> int:
    if YEAR.fullmatch(cell):  # Over anything but years, it names a column of that year's figures.
        return DATA if _mostly(YEAR.fullmatch, below) else HEADER
    shapes = set(map(_shape, below))
    if _shape(cell) in shapes:
        return UNDECIDED if _NUMBERED_NAME.fullmatch(cell) else DATA
    varied = len(shapes) >= MANY_SHAPES and _mostly(DIGIT.search, below)
    return UNDECIDED if varied and not _NUMBERED_NAME.fullmatch(cell) else HEADER


def _is_name(cell: str, below: list[str]) -> bool:
    """Whether the cell has a word for a column. "Kansas City" has none where other values are cities so named."""
    words = set(LETTERS.findall(_CAMEL_HUMP.sub(" ", cell).lower()))
    if len(words) > 1:
        words -= set(LETTERS.findall(" ".join(below).lower()))
    return not _is_prose(cell) and any(map(_NAMING_WORDS.fullmatch, words))


def _is_prose(cell: str) -> bool:
    return len(cell.split()) > LONGEST_NAME


def _mostly(holds: Callable[[str], object], values: Sequence[str]) -> bool:
    return 2 * sum(1 for value in values if holds(value)) > len(values)


def _style(cell: str) -> tuple[bool, bool, bool, bool]:
    return cell.islower(), cell.isupper(), " " in cell, "_" in cell


def _shape(cell: str) -> str:
    return re.sub(r"-?\d[\d.,]*", "9", LETTERS.sub("a", cell))
