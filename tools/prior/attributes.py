"""Generators of single attributes, from which worlds are composed. Each returns a function that draws one value."""

import datetime as dt
from collections.abc import Callable
from functools import cache
from random import Random

import nicknames

from sudowoodo.values.words import ORDINALS, format_roman_numeral
from tools.prior.words import Lexicon, draw_digits, draw_letters, draw_log_uniform, invent_word

type Draw = Callable[[], list[str]]


@cache
def load_nicknames() -> dict[str, list[str]]:
    return {name: sorted(short) for name, short in sorted(nicknames.NickNamer().nickname_lookup.items())}


def create_lexicon(rng: Random, min_size: int, max_size: int, syllables: tuple[int, int] = (1, 3)) -> Lexicon:
    return Lexicon(rng, round(draw_log_uniform(rng, min_size, max_size)), rng.uniform(0.3, 1.2), syllables)


def create_given_names(rng: Random) -> Lexicon:
    """Known English names in most worlds, and invented ones in the others."""
    lexicon = create_lexicon(rng, 40, 3_000, (1, 2))
    return lexicon.seed_words(rng.sample(list(load_nicknames()), 1_000)) if rng.random() < 0.7 else lexicon


def create_notation(rng: Random) -> Callable[[int], str]:
    """How the members of a series are numbered, from 1."""
    year, prefix = rng.randint(1900, 2010), draw_letters(rng, rng.randint(0, 3))
    notations: list[Callable[[int], str]] = [
        *[str] * 4,
        lambda number: str(year + number),
        lambda number: f"{year + number}-{(year + number + 1) % 100:02}",
        lambda number: chr(ord("a") + (number - 1) % 26),
        format_roman_numeral,
        lambda number: ORDINALS[number - 1] if number <= len(ORDINALS) else f"{number}th",
        lambda number: f"{prefix}{year + number}",
    ]
    return rng.choice(notations)


def create_surname(rng: Random) -> Draw:
    if rng.random() < 0.3:  # Compounds, which share many n-grams.
        heads, tails = create_lexicon(rng, 20, 100, (1, 1)), create_lexicon(rng, 10, 60, (1, 1))
        return lambda: [heads.draw_word() + tails.draw_word()]
    lexicon = create_lexicon(rng, 150, 30_000, (2, rng.randint(2, 3)))
    return lambda: [lexicon.draw_word()]


def create_phrase(rng: Random) -> Draw:
    lexicon, length = create_lexicon(rng, 100, 20_000), round(draw_log_uniform(rng, 2, 25))
    return lambda: lexicon.draw_words(1 + length // 3, length)


def create_category(rng: Random) -> Draw:
    lexicon, prefix = create_lexicon(rng, 1, 80), rng.choice([[], [], [invent_word(rng, 2)]])
    return lambda: [*prefix, lexicon.draw_word()]


def create_integer(rng: Random) -> Draw:
    low, span = rng.choice([1, 1, 1900]), round(draw_log_uniform(rng, 3, 3_000))
    return lambda: [str(low + rng.randrange(span))]


def create_amount(rng: Random) -> Draw:
    high, decimals, negative_share = draw_log_uniform(rng, 30, 1e5), rng.choice([0, 2, 2]), rng.choice([0, 0, 0.3])
    return lambda: [f"{draw_log_uniform(rng, 5, high) * (-1 if rng.random() < negative_share else 1):.{decimals}f}"]


def create_date(rng: Random) -> Draw:
    span = round(draw_log_uniform(rng, 100, 30_000))
    return lambda: [str(dt.date(2025, 1, 1) - dt.timedelta(rng.randrange(span)))]


def create_code(rng: Random) -> Draw:
    prefix, length = rng.choice(["", draw_letters(rng, rng.randint(1, 3)) + rng.choice(["", "-"])]), rng.randint(4, 12)
    letter_count = rng.choice([0, 0, 2])
    return lambda: [prefix + draw_letters(rng, letter_count) + draw_digits(rng, length)]


def create_phone(rng: Random) -> Draw:
    areas = [str(rng.randint(200, 999)) for _ in range(round(draw_log_uniform(rng, 1, 300)))]
    return lambda: [f"{rng.choice(areas)}-{draw_digits(rng, 3)}-{draw_digits(rng, 4)}"]


def create_address(rng: Random) -> Draw:
    streets, kinds = create_lexicon(rng, 15, 5_000), create_lexicon(rng, 4, 30, (1, 2))
    highest = round(draw_log_uniform(rng, 40, 9_000))
    return lambda: [str(rng.randint(1, highest)), streets.draw_word(), kinds.draw_word()]


def create_given_name(rng: Random) -> Draw:
    lexicon = create_given_names(rng)
    return lambda: [lexicon.draw_word()]


def create_business_name(rng: Random) -> Draw:
    draw_surname, trades = create_surname(rng), create_lexicon(rng, 10, 400, (2, 3))
    min_count, max_count = rng.choice([(0, 1), (0, 2), (1, 1), (1, 3)])
    return lambda: draw_surname() + trades.draw_words(min_count, max_count)


IDENTIFYING = (create_surname, create_phrase, create_code, create_phone, create_address, create_business_name)
DESCRIBING = (*IDENTIFYING, create_given_name, create_category, create_integer, create_amount, create_date)
