"""A repair project: a table, which is never altered, the decisions on it, and what earlier tables hand on."""

from functools import partial

import pandas as pd

from sudowoodo.progress import Progress, silent
from sudowoodo.project.decisions import Decisions
from sudowoodo.project.ledger import KIND, Ledger
from sudowoodo.project.store import Project
from sudowoodo.repairing.inputs import checked_table
lazy from sudowoodo.repairing.earlier import DRAWN, FILE, Earlier
lazy from sudowoodo.repairing.repairer import Repairer

TABLE, EARLIER = "table", "earlier"
_LAST_BEFORE = "last_earlier_decision"
_KEY = " key"  # No header of a table begins with a space.


class RepairProject(Project):
    TASK = "repair"

    @property
    def decisions(self) -> Decisions:
        return Decisions(self, KIND)

    @property
    def edition(self) -> str:
        return self.fingerprint("seed")

    @property
    def prepared(self) -> bool:
        return self.prepared_folder(self.edition).is_dir()

    def keep_table(self, table: pd.DataFrame, source: str = "") -> None:
        """Take a table in place of the last, which hands on what was decided about it."""
        table = checked_table(table)
        with self.transaction():
            if TABLE in self.tables() and not (last := self.table(TABLE)).equals(table):
                self.update(**{_LAST_BEFORE: self.revision()[1]})
                ledger = Ledger(self, last)
                if len(labels := ledger.labels()):
                    earlier = Earlier.of(last, ledger.keys, labels, self._earlier())
                    self.put_table(EARLIER, earlier.rows.reset_index(names=_KEY))
            self.put_table(TABLE, table, source)
        self.tidy()

    def ledger(self) -> Ledger:
        return Ledger(self, self.table(TABLE))

    def open(self, progress: Progress = silent) -> tuple[Repairer, Ledger]:
        """The repairer, taught every decision, and their ledger. It is prepared here only if no earlier call did so."""
        with self.database.transaction(write=False):
            edition = self.edition
            repairer = Repairer(self.table(TABLE), seed=self.get("seed", 0), earlier=self._earlier())
        if not self.prepare_once(edition, partial(repairer.save, progress=progress)):
            repairer.load(self.prepared_folder(edition))
        ledger = Ledger(self, repairer.table, repairer.study.keys)
        repairer.labels = ledger.labels()
        return repairer, ledger

    def pretrain(self, progress: Progress) -> None:
        """A job: make the prepared state."""
        self.open(progress)

    def revision(self) -> tuple:
        return self.decisions.revision()

    def has(self, *actions: str) -> bool:
        """Whether any of these has been taken since the table came."""
        query = "SELECT 1 FROM decisions WHERE number > ? AND json_extract(body, '$.action') = ? LIMIT 1"
        return any(self.database.rows(query, self.get(_LAST_BEFORE, 0), action) for action in actions)

    def _earlier(self) -> Earlier | None:
        if EARLIER not in self.tables():
            return None
        rows = self.table(EARLIER).set_index(_KEY)
        return Earlier(rows, Ledger(self, rows.drop(columns=[FILE, DRAWN]), rows.index).labels())
