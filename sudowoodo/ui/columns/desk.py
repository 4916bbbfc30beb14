"""What one tab is doing in the type browser: which type is open, and which edits it can undo."""

from collections.abc import Callable, Mapping

import streamlit as st

from sudowoodo.columns.browsing import Catalogue
from sudowoodo.columns.finder import TypeFinder
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.project.workbench import Workbench
from sudowoodo.ui import session
from sudowoodo.ui.bench import current

# A type is held open by one of its columns, which outlasts any change of name.
OPEN = "open column"


class Desk:
    def __init__(self, project: ColumnsProject, bench: Workbench[TypeFinder]) -> None:
        self.project, self.bench = project, bench
        self.catalogue = current(bench).keep(Catalogue)
        self._edits: list[list[int]] = st.session_state.setdefault("type edits", [])

    @property
    def open_type(self) -> str | None:
        return self.catalogue.columns.name.get(st.session_state.get(OPEN))

    def open(self, name: str | None) -> None:
        self.hold_open(name and self.catalogue.members(name).index[0])

    def hold_open(self, column: str | None) -> None:
        st.session_state[OPEN] = column

    def edit(self, names: Mapping[str, str | None]) -> None:
        """Keep the edit, and draw the page again with it."""
        self._edits.append(self.project.name_columns(names, session.author()))
        st.rerun()

    @property
    def undo(self) -> Callable[[], None] | None:
        """None when there is nothing to undo."""
        return self._undo if self._edits else None

    def _undo(self) -> None:
        if self._edits:
            self.project.edits.withdraw(self._edits.pop())
