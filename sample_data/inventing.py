"""What the matching samples share: invented names, slips of the keyboard, and shuffled ids."""

from random import Random

import pandas as pd

_STEMS = """
al ald ash bar bel ben bram brin cal carl cor cran dal dar del dor el ell fair far fen gal gar gor hal har hol
jan jor kel ken kor lan lar len lor mal mar mel mor nav nor ol or pal pel pen quil ral ren rom ros sal sel sol stan
tal tam tor trev ul val ver vin wal wen whit wil yar zan zel
"""
_LINKS = ["a", "e", "i", "o", "an", "ar", "el", "en", "er", "in", "is", "ol"]
_KEY_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2] for row in _KEY_ROWS for at, key in enumerate(row)}


def invented_names(rng: Random, count: int, endings: str) -> list[str]:
    """Distinct pronounceable names, each closed by one of the comma-separated endings. Short ones come first."""
    names, stems, closers = dict[str, None](), _STEMS.split(), endings.split(",")
    while len(names) < count:
        start, ending = rng.choice(stems), rng.choice(closers)
        while (start + ending).capitalize() in names:
            start += rng.choice(_LINKS) + (rng.choice(stems) if rng.random() < 0.5 else "")
        names[(start + ending).capitalize()] = None
    return list(names)


def skewed(rng: Random, options: list[str]) -> str:
    """Draw early options far more often than late ones, as with real surnames and brands."""
    return options[int(len(options) * rng.random() ** 2.5)]


def mistyped(rng: Random, text: str) -> str:
    """Drop, double, swap or miss one key."""
    if len(text) < 3:
        return text
    at = rng.randrange(1, len(text) - 1)
    key, following = text[at], text[at + 1]
    slips = [following, key + key + following, following + key, rng.choice(_BESIDE.get(key.lower(), key)) + following]
    return text[:at] + rng.choice(slips) + text[at + 2 :]


def numbered(rng: Random, rows: list[tuple[int, dict[str, str]]], prefix: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shuffle (entity, row) pairs and give them ids. Returns the table, and the entity behind each id."""
    rng.shuffle(rows)
    ids = [f"{prefix}{number:04}" for number in range(1, len(rows) + 1)]
    table = pd.DataFrame([row for _, row in rows], dtype="str")
    table.insert(0, "id", ids)
    return table, pd.DataFrame({"id": ids, "entity": [entity for entity, _ in rows]})
