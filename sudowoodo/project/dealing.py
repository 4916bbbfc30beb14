"""Who is looking at which pair, so that people who work at once are asked different questions."""

import threading
import time
from itertools import chain

from sudowoodo.project.answers import Answers, Pair

# After this long, a pair left on someone's screen may be given to someone else.
LEASE_SECONDS = 15 * 60


class Dealer:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._leases: dict[str, tuple[Pair, float]] = {}
        self._lock = threading.Lock()

    def deal(self, person: str, pairs: list[Pair]) -> Pair | None:
        """The pair that this person was last dealt, until it is answered; then the first of `pairs` that is free."""
        with self._lock:
            held = [self._leases.pop(person)[0]] if person in self._leases else []
            taken = {pair for pair, since in list(self._leases.values()) if time.monotonic() - since < LEASE_SECONDS}
            free = (pair for pair in chain(held, pairs) if pair not in taken and not self._answers.has(*pair))
            pair = next(free, None)
            return pair and self.hand(person, pair)

    def hand(self, person: str, pair: Pair) -> Pair:
        self._leases[person] = (pair, time.monotonic())
        return pair
