"""Later files in the app: they wait in the project while a job adds them, or matches them by its model."""

from collections.abc import Sequence

from sudowoodo.errors import InputError
from sudowoodo.progress import Progress
from sudowoodo.project import jobs
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.reuse import NewFile, Reuse
from sudowoodo.project.store import StoredTable
lazy from sudowoodo.matching import exports

# The names of the two jobs, and of the groups of tables that they read and write.
ADD, APPLY = "add_uploads", "apply_to_uploads"
WAITING, APPLIED = "waiting", "applied"


class Uploads(MatchingProject):
    """A matching project, with the two jobs."""

    def start(self, job: str, new: Sequence[NewFile], **arguments: object) -> None:
        """Every file has its `side`."""
        with self.transaction():
            if any((last := jobs.status(self, name)) and last.state == jobs.RUNNING for name in (ADD, APPLY)):
                raise InputError("Sudowoodo is still at work on an earlier file: wait for that, or cancel it")
            self.drop_attachments(WAITING)
            for file in new:
                self.put_table(f"{WAITING}/{file.side}", file.table, file.name)
            jobs.start(self, job, **arguments)

    def add_uploads(self, progress: Progress, reused_ids: str | None = None) -> None:
        Reuse(self, progress).add(*self._waiting(), reused_ids=reused_ids)
        self.drop_attachments(WAITING)

    def apply_to_uploads(self, progress: Progress) -> None:
        new = self._waiting()
        matcher = Reuse(self, progress).apply(*new)
        result = exports.joined(matcher) if matcher.linking else exports.with_clusters(matcher)
        told = f"{' and '.join(file.name for file in new)}: {exports.summary(matcher)}"
        with self.transaction():
            self.put_table(f"{APPLIED}/result", result, told)
            self.drop_attachments(WAITING)

    @property
    def applied(self) -> StoredTable | None:
        """The last result for other files. Its `source` names them and sums it up."""
        return self.attachments(APPLIED).get("result")

    def _waiting(self) -> list[NewFile]:
        with self.database.transaction(write=False):
            return [NewFile(self.read(table), table.source, side) for side, table in self.attachments(WAITING).items()]
