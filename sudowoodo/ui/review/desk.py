"""What the tabs of the Review page share."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from sudowoodo.matching.matcher import Matcher
from sudowoodo.project.answers import REVIEW, Pair
from sudowoodo.project.files import digest
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.reuse import last_changes
from sudowoodo.project.workbench import Result, Workbench
from sudowoodo.ui import lists
from sudowoodo.ui.answering import Answering
from sudowoodo.ui.pair_view import ANSWERS, pair_table, undo_button
from sudowoodo.ui.text import plain


class Desk:
    def __init__(self, project: MatchingProject, bench: Workbench[Matcher], result: Result[Matcher]) -> None:
        self.project, self.bench, self.result, self.matcher = project, bench, result, result.task
        self.answering = Answering(bench, REVIEW)

    @property
    def pending(self) -> pd.DataFrame:
        """The answers that the result has not taken in yet. Lists leave out what they are about."""
        return self.bench.pending(self.result)

    def chosen_items(self, key: str) -> tuple[np.ndarray | None, np.ndarray | None]:
        """A search box and, after an addition, a switch. Gives the items found, and those changed, where asked for."""
        query, additions = lists.search_box(key), self.project.additions
        found = lists.found_items(self.bench, query) if query.strip() else None
        if not additions.can_undo:
            return found, None
        sources = " and ".join(addition.source for addition in additions.last())
        only_changes = st.toggle("Only changes", True, "only-changes", f"What adding {plain(sources)} has changed.")
        return found, self.result.keep(last_changes, self.bench.project).touched if only_changes else None

    def say_none(self, thing: str, searched: np.ndarray | None, changed: np.ndarray | None) -> None:
        kind = thing if changed is None else f"changed {thing}"
        st.caption(f"No {kind} is left to show." if searched is None else f"No {kind} holds all of these words.")
        undo_button(self.answering.undo)

    def answer_button(self, word: str, label: int, pairs: Callable[[], list[Pair]], about: object) -> None:
        """The button and its key belong to what they are `about`, and to nothing that is drawn in its place later."""
        _, key, icon = ANSWERS[label]
        name = f"answer-{key}-{digest(about)}"
        st.button(word, name, on_click=lambda: self.answering.correct(pairs(), label), icon=icon, shortcut=key)

    def explain(self, pair: Pair) -> None:
        """The pair side by side, at once, and then again with each field's evidence, which can take a moment."""
        with st.empty():
            pair_table(self.project, self.matcher, pair)
            explained = self.result.keep(Matcher.explain, *pair)
            pair_table(self.project, self.matcher, pair, dict(zip(explained.field, explained.evidence, strict=True)))
