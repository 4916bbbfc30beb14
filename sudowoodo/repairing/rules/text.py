"""Rules that edit text: whole values, words and marks, case, and parts that belong in another cell."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import capwords

from rapidfuzz.distance import LCSseq

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.shapes import is_placeholder, quoted, tokens

MOST_TOKENS = 400  # aligning two values takes time that grows with the square of their length
_DEBRIS = re.compile("[\ufffd\u0300-\u036f\x80-\x9f\u200b\ufeff]")
_SENTINEL = re.compile(r"-1|-?9{3,}")

TIDYINGS: dict[str, Callable[[str], str]] = {
    "trim spaces": lambda value: " ".join(value.split()),
    "write in capitals": str.upper,
    "write in lower case": str.lower,
    "capitalise each word": lambda value: capwords(value, " ") if value.isupper() or value.islower() else value,
    "capitalise each part": lambda value: value.title() if value.isupper() or value.islower() else value,
    "capitalise the first word": lambda value: value.capitalize() if value.isupper() or value.islower() else value,
    "remove accents": lambda value: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", value)),
    "remove unreadable marks": lambda value: value if value.isascii() else _DEBRIS.sub("", _composed(value)),
    "mend the encoding": lambda value: _decoded_again(value),
}


def _composed(value: str) -> str:
    return unicodedata.normalize("NFC", value)


def _decoded_again(value: str) -> str:
    try:
        return value.encode("cp1252").decode()
    except UnicodeError:
        return value


@dataclass(frozen=True)
class Tidy(Rule):
    name: str

    def apply(self, value: str, beside: str) -> str:
        return value if value.strip() and is_placeholder(value) else TIDYINGS[self.name](value)

    def title(self, value: str) -> str:
        return self.name

    @property
    def travels(self) -> bool:
        return self.name in ("trim spaces", "remove unreadable marks", "mend the encoding")


@dataclass(frozen=True)
class Replace(Rule):
    """One whole value for another."""

    old: str
    new: str

    def apply(self, value: str, beside: str) -> str:
        return self.new if value == self.old else value

    def title(self, value: str) -> str:
        return f"replace {quoted(self.old)} with {quoted(self.new)}"

    @property
    def doubt(self) -> float:
        """What stood for one value may stand for another in the next row, most of all if it is a gap."""
        if is_placeholder(self.new) or _SENTINEL.fullmatch(self.new):
            return 0.45
        return 2.5 if is_placeholder(self.old) else 0.45 if _says_the_same(self.old, self.new) else 1.2

    @property
    def travels(self) -> bool:
        return bool(self.old) and is_placeholder(self.old) and is_placeholder(self.new)


@dataclass(frozen=True)
class Substitute(Rule):
    """Whole tokens for others, `where` they stand: "anywhere", "at the start" or "at the end"."""

    old: str
    new: str
    where: str

    def apply(self, value: str, beside: str) -> str:
        if self.old not in value or is_placeholder(value):
            return value
        if self.old in self.new and self.new in value:
            return value
        before = r"\A" if self.where == "at the start" else _edge(self.old[:1], "(?<!{})")
        after = r"\Z" if self.where == "at the end" else _edge(self.old[-1:], "(?!{})")
        return re.sub(before + re.escape(self.old) + after, lambda _: self.new, value)

    def title(self, value: str) -> str:
        where = "" if self.where == "anywhere" else f" {self.where}"
        if self.old and self.new:
            return f"replace {quoted(self.old)} with {quoted(self.new)}{where}"
        return f"remove {quoted(self.old)}{where}" if self.old else f"add {quoted(self.new)}{where}"

    @property
    def travels(self) -> bool:
        debris = not self.old.isascii() and not any(map(str.isalnum, self.old))
        return debris or (bool(self.new) and self.old == 2 * self.new and not self.new.isalnum())


def _edge(character: str, lookaround: str) -> str:
    if character.isalnum():
        return lookaround.format(r"\d" if character.isdecimal() else r"[^\W\d_]")
    return ""


@dataclass(frozen=True)
class Cut(Rule):
    """Drop a remark that begins with `mark`, whatever it says."""

    mark: str

    def apply(self, value: str, beside: str) -> str:
        return value.partition(self.mark)[0] or value

    def title(self, value: str) -> str:
        return f"remove everything from {quoted(self.mark)} on"

    @property
    def doubt(self) -> float:
        return 0.6


@dataclass(frozen=True)
class Extract(Rule):
    """Keep only the part that is built like a corrected value."""

    pattern: str

    def apply(self, value: str, beside: str) -> str:
        found = re.search(self.pattern, value)
        return found.group() if found else value

    def title(self, value: str) -> str:
        return "remove the text around the value"


def text_rules(old: str, new: str) -> Iterator[Rule]:
    """The rules that would turn `old` into `new` or take it part of the way, the general before the particular."""
    yield from (Tidy(name) for name in TIDYINGS)
    if new and new in old:
        if sum(map(str.isdecimal, tokens(new))) > 1:
            yield Extract("".join(map(token_pattern, tokens(new))))
        if (mark := re.match(r"\s*[^\w\s]\s?", old[len(new) :])) and old.startswith(new):
            yield Cut(mark.group())
    if not is_placeholder(old) and not is_placeholder(new):
        yield from _substitutions(tokens(old), tokens(new))


def token_pattern(token: str) -> str:
    """A regular expression for any token of this one's kind."""
    return r"\d+" if token.isdecimal() else r"[^\W\d_]+" if token.isalpha() else re.escape(token)


def _substitutions(old: list[str], new: list[str]) -> Iterator[Rule]:
    if len(old) > MOST_TOKENS:
        return
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = "".join(old[start:end]), "".join(new[new_start:new_end])
        if tag == "equal" or not _says_the_same(gone, come):
            continue
        if (gone and not come and old[start - 1 : start] == [gone]) or (
            gone and not come and old[end : end + 1] == [gone]
        ):
            yield Substitute(2 * gone, gone, "anywhere")
        elif start == 0 or end == len(old):
            yield Substitute(gone, come, "at the start" if start == 0 else "at the end")
        if gone.strip():
            yield Substitute(gone, come, "anywhere")
        # Debris inside a word splits it into tokens, so the word is no part of the rule.
        for mark in dict.fromkeys(gone):
            if not mark.isascii() and mark not in come:
                yield from (Substitute(mark, other, "anywhere") for other in ["", *come] if not other.isalnum())


def _says_the_same(gone: str, come: str) -> bool:
    """Whether one is the other abbreviated or punctuated otherwise. A changed number is a changed fact."""
    if re.sub(r"\D", "", gone) != re.sub(r"\D", "", come):
        return False
    short, long = sorted((re.sub(r"[\W_]", "", text).lower() for text in (gone, come)), key=len)
    return LCSseq.similarity(short, long) == len(short)
