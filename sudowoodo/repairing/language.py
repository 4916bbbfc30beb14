"""How likely a string is, judged by the other strings of its column: a leave-one-out character model."""

from collections.abc import Container, Sequence

import numpy as np

from sudowoodo.repairing.codes import combine

ORDER = 4
ALPHABET = 100
# Sightings of a context at which it counts as much as the shorter one. Words suit the first and random codes the last.
BACK_OFFS = np.array([[4.0], [20.0], [100.0]])
MOST_CHARACTERS = 200
CHARACTERS_AT_ONCE = 1_000_000  # enough to learn from, and some 200 MB of counts


def log_likelihoods(strings: Sequence[str], suspects: Container[str] = ()) -> np.ndarray:
    """The log-probability of each string under a mixture of interpolated n-gram models of all the others.

    The models do not learn from `suspects`, so that typos do not vouch for each other. A long list is dealt into
    parts, each with models of its own.

    >>> scores = log_likelihoods(["nation", "station", "ration", "natqon"])
    >>> bool(scores[0] > scores[3])
    True
    """
    parts = sum(min(len(string), MOST_CHARACTERS) for string in strings) // CHARACTERS_AT_ONCE + 1
    scores = np.empty(len(strings))
    for part in range(parts):
        scores[part::parts] = _judged_by_each_other(strings[part::parts], suspects)
    return scores


def _judged_by_each_other(strings: Sequence[str], suspects: Container[str]) -> np.ndarray:
    padded = ["\x02" * (ORDER - 1) + string[:MOST_CHARACTERS] + "\x03" for string in strings]
    lengths = np.fromiter(map(len, padded), dtype=np.int64, count=len(padded))
    text = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), dtype=np.uint32).astype(np.int64)
    owner = np.repeat(np.arange(len(padded)), lengths)
    places = np.flatnonzero(np.arange(len(text)) - (np.cumsum(lengths) - lengths)[owner] >= ORDER - 1)
    owner = owner[places]
    counted = np.array([string not in suspects for string in strings], dtype=bool)[owner]

    probability = np.full((len(BACK_OFFS), len(places)), 1 / ALPHABET)
    context = np.zeros(len(places), dtype=np.int64)
    for back in range(1, ORDER + 1):
        gram = combine(context, text[places])
        seen, chances = (_elsewhere(codes, owner, counted) for codes in (gram, context))
        probability = (seen + BACK_OFFS * probability) / (chances + BACK_OFFS)
        context = combine(context, text[places - back])
    by_model = [np.bincount(owner, np.log(model), minlength=len(padded)) for model in probability]
    return np.logaddexp.reduce(by_model) - np.log(len(BACK_OFFS))


def _elsewhere(codes: np.ndarray, owner: np.ndarray, counted: np.ndarray) -> np.ndarray:
    own = combine(codes, owner)
    return np.bincount(codes, counted)[codes] - np.bincount(own, counted)[own]
