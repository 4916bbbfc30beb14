"""One tab's answers: each is on disk before the page is drawn again, and can be undone."""

from collections.abc import Callable

import streamlit as st

from sudowoodo.project.answers import Pair
from sudowoodo.project.workbench import Workbench
from sudowoodo.ui import session


class Answering:
    """The answers given in one place, which is their `origin`. Undo reaches back to the start of the `sitting`."""

    def __init__(self, bench: Workbench, origin: str, sitting: str = "") -> None:
        self._bench, self._origin, name = bench, origin, f"{origin} {sitting} {bench.edition}"
        self._given: list[tuple[Pair, list[int]]] = st.session_state.setdefault(name, [])
        self.person = f"{session.tab()} {name}"

    def answer(self, pair: Pair, label: int) -> None:
        """A second press on the same pair, before the next has been drawn, is no second answer."""
        if not self._given or self._given[-1][0] != pair or not self._bench.answers.has(*pair):
            self.correct([pair], label)

    def correct(self, pairs: list[Pair], label: int) -> None:
        """Give several pairs one label, as one step to undo."""
        if pairs:
            self._given.append((pairs[-1], self._bench.answer(pairs, label, session.author(), self._origin)))

    @property
    def undo(self) -> Callable[[], None] | None:
        """None when there is nothing to undo."""
        return self._undo if self._given else None

    def _undo(self) -> None:
        if self._given:
            pair, numbers = self._given[-1]
            self._bench.answers.withdraw(numbers)
            self._given.pop()
            self._bench.dealer.hand(self.person, pair)
