"""What people decided about the cells of one table."""

import pandas as pd

from sudowoodo.project.decisions import Decisions
from sudowoodo.project.store import Project
from sudowoodo.repairing.cells import CELL, CHANGE, places, row_keys, values_at, without
from sudowoodo.repairing.inputs import change_labels, example_labels

KIND = "repair"
EXAMPLE, APPROVED, REJECTED, EDITED = "example", "approved", "rejected", "edited"
REPEATED = "approved earlier"
_KEPT = ["key", "column", "old", "new", "action", "probability", "reason"]


class Ledger:
    """A decision is tied to its row's content, so it follows the row when the table is sorted or added to."""

    def __init__(self, project: Project, table: pd.DataFrame, keys: pd.Index | None = None) -> None:
        self.table, self.keys = table, row_keys(table) if keys is None else keys
        self._project, self._decisions = project, Decisions(project, KIND)
        self._read = self._since(0)

    def history(self) -> pd.DataFrame:
        """The decisions on the table's rows, oldest first and indexed by number, each with its `row`."""
        with self._project.database.transaction(write=False):
            history = self._read
            news = self._since(int(history.index[-1]) if len(history) else 0)
            if len(news):
                history = pd.concat([history, news]) if len(history) else news
            # There may be 100,000 of them, so all are read again only after an undo.
            if len(history) != self._decisions.revision()[0]:
                history = self._since(0)
            self._read = history
        return history[(history.row > 0) & history.column.isin(self.table.columns)]

    def standing(self) -> pd.DataFrame:
        """The latest decision on each cell."""
        history = self.history()
        return history[~pd.Index(places(self.table, history)).duplicated(keep="last")]

    def labels(self) -> pd.DataFrame:
        return self.standing()[[*CELL, "new"]].rename(columns={"new": "value"})

    def change_log(self, repeats: pd.DataFrame | None = None) -> pd.DataFrame:
        """The changes that people made or approved, with who and when, and a repairer's `repeats` of earlier ones."""
        log = self.standing()
        if repeats is not None:
            log = pd.concat([log, without(self.table, repeats, log).assign(action=REPEATED, author="", time="")])
        return log[log.new != log.old].sort_values(CELL, ignore_index=True)[[*CHANGE, "action", "author", "time"]]

    def add_examples(self, examples: pd.DataFrame, author: str) -> list[int]:
        """Keep the cells of corrected rows, less those already decided so, and return the decisions' numbers."""
        return self._add(example_labels(self.table, examples), EXAMPLE, "a checked row", author)

    def add_changes(self, changes: pd.DataFrame, author: str) -> list[int]:
        """The same for a reviewed list of changes, in which a rejected one has `new` put back to `old`."""
        labels = change_labels(self.table, changes).drop_duplicates(CELL, keep="last")
        kept = labels.value == values_at(self.table, labels)
        with self._project.transaction():
            return [
                *self._add(labels[~kept], APPROVED, "a reviewed list", author),
                *self._add(labels[kept], REJECTED, "a reviewed list", author),
            ]

    def decide(self, cells: pd.DataFrame, action: str, author: str) -> list[int]:
        """Keep one action on cells given by `row`, `column`, `new`, `probability` and `reason`. Returns their numbers.

        Rejecting says that a cell is right as it stands.
        """
        cells = cells.reset_index(drop=True)
        cells = cells.assign(key=self.keys[cells.row - 1], old=values_at(self.table, cells), action=action)
        if action == REJECTED:
            cells = cells.assign(new=cells.old)
        lines = zip(*(cells[name].tolist() for name in _KEPT), strict=True)
        return self._decisions.add((dict(zip(_KEPT, line, strict=True)) for line in lines), author)

    def _add(self, labels: pd.DataFrame, action: str, reason: str, author: str) -> list[int]:
        with self._project.transaction():
            known = pd.MultiIndex.from_frame(labels).isin(pd.MultiIndex.from_frame(self.labels()))
            return self.decide(labels.assign(new=labels.value, probability=1.0, reason=reason)[~known], action, author)

    def _since(self, number: int) -> pd.DataFrame:
        history = self._decisions.history(*_KEPT, after=number)
        history.insert(0, "row", self.keys.get_indexer(history.pop("key")) + 1)
        return history
