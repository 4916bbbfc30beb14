"""Made-up words, as unevenly frequent as real ones."""

import string
from itertools import accumulate
from random import Random

_ONSETS = [*"bcdfghjklmnprstvwz", *"cdlmnprst", "", "", "br", "ch", "st", "tr", "sh", "gr", "pl", "th"]
_VOWELS = [*"aeiou", *"aeio", "ea", "ou", "y", "ie"]
_CODAS = ["", "", "", "", *"nrslntdm", "ng", "ck", "ll", "rt"]


class Lexicon:
    """`size` words, of which the k-th is drawn in proportion to k ** -skew."""

    def __init__(self, rng: Random, size: int, skew: float = 1.0, syllables: tuple[int, int] = (1, 3)) -> None:
        self._rng, self._syllables = rng, syllables
        self._words: dict[int, str] = {}
        self._weights = list(accumulate((rank + 1.5) ** -skew for rank in range(1, size + 1)))

    def seed_words(self, words: list[str]) -> Lexicon:
        """Use these as the most frequent words."""
        self._words = dict(enumerate(words))
        return self

    def draw_word(self) -> str:
        rank = self._rng.choices(range(len(self._weights)), cum_weights=self._weights)[0]
        if rank not in self._words:
            self._words[rank] = invent_word(self._rng, self._rng.randint(*self._syllables))
        return self._words[rank]

    def draw_words(self, minimum: int, maximum: int) -> list[str]:
        return [self.draw_word() for _ in range(self._rng.randint(minimum, maximum))]


def invent_word(rng: Random, syllables: int) -> str:
    return "".join(rng.choice(_ONSETS) + rng.choice(_VOWELS) + rng.choice(_CODAS) for _ in range(syllables))


def draw_digits(rng: Random, count: int) -> str:
    return "".join(rng.choices(string.digits, k=count))


def draw_letters(rng: Random, count: int) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=count))


def draw_log_uniform(rng: Random, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def abbreviate_word(text: str) -> str:
    """The same for every use of a word: a prefix as in "corp", or a skeleton as in "ltd" and "rd"."""
    return Random(text).choice([text[:2], text[:3], text[:4], text[0] + text[-1], text[0] + text[-3::2]])


def misspell_word(rng: Random, text: str) -> str:
    """Drop, add, replace or swap one character."""
    index = rng.randrange(len(text))
    other = draw_digits(rng, 1) if text[index].isdigit() else rng.choice(string.ascii_lowercase + "   ")
    before, this, following, rest = text[:index], text[index], text[index + 1 : index + 2], text[index + 2 :]
    return (
        before + rng.choice([following, this + other + following, other + following, following + this]) + rest or text
    )
