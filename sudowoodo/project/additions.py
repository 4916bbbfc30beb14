"""The files that were added to a matching project. Their rows are kept apart too, to outlast a replaced table."""

from dataclasses import asdict, dataclass

from sudowoodo.errors import InputError
from sudowoodo.matching.arrivals import CORRECTED, Arrival, sort_rows, unchanged
from sudowoodo.matching.headers import Fitted, fit
from sudowoodo.matching.inputs import InputTable
from sudowoodo.project import files
from sudowoodo.project.database import now
from sudowoodo.project.snapshots import BEFORE_ADDING, Snapshot
lazy from sudowoodo.project.matching import MatchingProject

ADDITIONS = "additions"
PARTS = ("new", "corrected", "replace")


@dataclass(frozen=True)
class Addition:
    """One file. Two that were added together share their `number`."""

    number: int
    side: str
    source: str
    digest: str
    new: int
    corrected: int
    time: str


class Additions:
    def __init__(self, project: MatchingProject) -> None:
        self._project = project

    def all(self) -> list[Addition]:
        return [Addition(**stored) for stored in self._project.get(ADDITIONS, [])]

    def last(self) -> list[Addition]:
        every = self.all()
        return [addition for addition in every if addition.number == every[-1].number]

    @property
    def can_undo(self) -> bool:
        """Only the last addition can be taken back, or have its changes listed, and only until a table is replaced."""
        return Snapshot(self._project, BEFORE_ADDING).exists

    def record(self, arrivals: dict[str, Arrival], sources: dict[str, str], digests: dict[str, str]) -> None:
        """Each argument is by side."""
        every = self.all()
        number = 1 + (every[-1].number if every else 0)
        for side, arrival in arrivals.items():
            counts = len(arrival.new), len(arrival.corrected)
            every.append(Addition(number, side, sources[side], digests[side], *counts, now()))
            for part in PARTS:
                self._project.put_table(f"{_group(every[-1])}/{part}", getattr(arrival, part))
        self._keep(every)

    def forget_last(self) -> None:
        last = self.last()
        for addition in last:
            self._project.drop_attachments(_group(addition))
        self._keep(self.all()[: -len(last)])

    def has_seen(self, side: str, digest: str) -> bool:
        """Whether these very cells were added before, or are what the table began with."""
        added = (addition.digest for addition in self.all() if addition.side == side)
        return digest in (self._project.get(f"given {side}"), *added)

    def carried_into(self, table: InputTable, side: str) -> InputTable:
        """A table that is to replace the project's, with the additions that it does not hold itself."""
        project, stored = self._project, self._project.sides().get(side)
        additions = [addition for addition in self.all() if addition.side == side]
        if not additions:
            project.update(**{f"given {side}": None})
            return table
        digest = files.table_digest(table.cells)
        if stored and digest in (stored.digest, project.get(f"given {side}")):
            return InputTable.check(project.read(stored), table.id_column, table.title)
        project.update(**{f"given {side}": digest})
        try:
            for addition in additions:
                table = self._added_again(addition, table)
        except InputError as error:
            cause = f"the rows that were added to the project would be lost, as {error}"
            raise InputError(f"{cause}. For other tables, start a new project") from None
        return table

    def _added_again(self, addition: Addition, table: InputTable) -> InputTable:
        def part(name: str) -> Fitted:
            return fit(self._project.table(f"{_group(addition)}/{name}"), addition.source, table)

        # A row that differs from both its versions has been corrected again since.
        if addition.corrected and table.id_column and (outdated := unchanged(part("replace"), table)).any():
            table = table.with_rows(part("corrected").table.cells[outdated], ())[0]
        if not addition.new:
            return table
        arrival = sort_rows(new := part("new"), table, CORRECTED)
        if not arrival.known:
            sort_rows(new, table)  # Refuses if the ids now name other records.
        # A table that has half of an addition was made after it, and so knows better which rows remain.
        return table.with_rows(arrival.new, ())[0] if 2 * len(arrival.new) > addition.new else table

    def _keep(self, additions: list[Addition]) -> None:
        project = self._project
        for side, table in project.sides().items():
            if all(addition.side != side for addition in self.all()):
                project.update(**{f"given {side}": table.digest})
        project.update(**{ADDITIONS: [asdict(addition) for addition in additions] or None})


def _group(addition: Addition) -> str:
    return f"addition {addition.number} {addition.side}"
