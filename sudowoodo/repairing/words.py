"""The words of a column: which rare ones may be misspelt, and which new values they could rightly make."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import prod

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sudowoodo.repairing.language import log_likelihoods
from sudowoodo.repairing.noise import slips
from sudowoodo.repairing.shapes import WORD

MOST_WORDS = 10_000  # only the commonest are searched, so the work grows with the rows alone
CLOSEST = 4
LEAST_SIMILARITY = 0.34
SHORTEST_WORD = 4
LEAST_WORD_COUNT = 3
OTHER_ENDING = 0.05  # how often a word's rare neighbour is the same word inflected
OTHER_SPELLING = 0.03  # how often a new value is an old one spelt otherwise, and rightly
ANY_LABEL = 0.2  # the chance of a given number or capital in a name
SAME_SLIP = 0.05  # the share of a string's uses that may well hold one and the same typo
MOST_RESPELLINGS = 8
MOST_RATIO = 1e10
TINY = 1e-200
_QUERIES_AT_ONCE = 1024


class Words:
    """The words in a column's distinct values."""

    def __init__(self, values: Sequence[str], doubted: Sequence[str]) -> None:
        self._counts = counts = Counter(word for value in values for word in WORD.findall(value))
        spelt = Counter({w: n for w, n in counts.items() if len(w) >= SHORTEST_WORD - 1 and not w.isdecimal()})
        asked = dict.fromkeys(word for value in doubted for word in WORD.findall(value) if word in spelt)
        close = [
            (wrong, right)
            for wrong, right in closest(list(asked), spelt, LEAST_WORD_COUNT, MOST_WORDS)
            if len(right) >= SHORTEST_WORD and spelt[right] > 2 * spelt[wrong] and _is_misspelling(right, wrong)
        ]
        suspects = suspects_among(close, counts)
        others = np.array([0 if word in suspects else count - 1 for word, count in counts.items()])
        novel = ((others == 0).sum() + 1) * np.exp(log_likelihoods(list(counts), suspects)) + TINY
        probability = (others**2 / (others + 0.5) + novel) / max(counts.total(), 1)
        self._probability = dict(zip(counts, probability.tolist(), strict=True))
        self._better: dict[str, list[tuple[str, float]]] = {}
        for wrong, right in close:
            inflected = OTHER_ENDING * self._probability[right] * _differs_at_end(right, wrong)
            ratio = min(self._probability[right] / (self._probability[wrong] + inflected), MOST_RATIO)
            self._better.setdefault(wrong, []).append((right, ratio))

    def respellings(self, value: str) -> Iterator[tuple[str, float]]:
        """The value with rare words replaced by common ones close to them, and how much likelier those are."""
        rare = [word for word in WORD.finditer(value) if word.group() in self._better] if self._better else []
        for word in rare[:MOST_RESPELLINGS]:
            for right, ratio in self._better[word.group()]:
                yield value[: word.start()] + right + value[word.end() :], ratio
        if 1 < len(rare) <= MOST_RESPELLINGS:
            best = {word.group(): max(self._better[word.group()], key=lambda found: found[1]) for word in rare}
            respelt = WORD.sub(lambda word: best[word[0]][0] if word[0] in best else word[0], value)
            yield respelt, prod(best[word.group()][1] for word in rare)

    def variant(self, right: str, wrong: str, as_typo: float, restyled: bool) -> float:
        """The chance that a right value is made from `right` so: "Stout 2015" from "Stout 2014", "Jon" from "John"."""
        words, written = WORD.findall(right), set(WORD.findall(wrong))
        # Typos of a word grow with its use. Its other right spellings grow more slowly.
        uses = min((self._counts[word] for word in words if word not in written), default=1)
        respelt = OTHER_SPELLING * as_typo / max(1, uses / LEAST_WORD_COUNT) ** 0.5
        if len(words) < 2 or restyled:
            return respelt
        new_words = written.difference(words)
        chances = [
            max(self._probability[w], ANY_LABEL * (w.isdecimal() or (len(w) == 1 and w.isupper()))) for w in new_words
        ]
        return respelt + prod(chances) / len(words)


def closest(queries: list[str], counts: Counter[str], least_count: int, most: int) -> Iterator[tuple[str, str]]:
    """Each query with the few commoner strings that are most like it, among the `most` commonest."""
    targets = [target for target, count in counts.most_common(most) if count >= least_count]
    if not targets:
        return
    target_counts = np.array([counts[target] for target in targets])
    queries = [query for query in queries if counts[query] < target_counts[0]]
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        block = queries[start : start + _QUERIES_AT_ONCE]
        similarity = process.cdist(
            block, targets, scorer=OSA.normalized_similarity, processor=_head, score_cutoff=LEAST_SIMILARITY
        )
        similarity *= target_counts > np.array([[counts[query]] for query in block])
        for _ in range(CLOSEST):
            best = similarity.argmax(axis=1)  # the first of equals, which is the commonest
            found = np.flatnonzero(similarity[np.arange(len(block)), best])
            yield from ((block[query], targets[best[query]]) for query in found)
            similarity[found, best[found]] = 0


def suspects_among(pairs: Iterable[tuple[str, str]], counts: Counter[str]) -> set[str]:
    return {wrong for wrong, right in pairs if counts[wrong] <= SAME_SLIP * counts[right]}


def _head(value: str) -> str:
    return value[:64].casefold()


def _is_misspelling(right: str, wrong: str) -> bool:
    # Inside a text, case and numbers carry meaning.
    same_digits = not any(map(str.isdecimal, right))
    return same_digits and right.casefold() != wrong.casefold() and len(slips(right, wrong)) == 1


def _differs_at_end(right: str, wrong: str) -> bool:
    stem = max(len(right), len(wrong)) - 1
    return right[:stem] == wrong[:stem]
