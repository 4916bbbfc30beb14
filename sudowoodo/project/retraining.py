"""Further rounds of contrastive learning on a matching project's labels, as a background job.

A round that is kept is a subdirectory of the prepared state. The edition stays the same, so answers in progress, the
undo history and cluster numbers are unaffected.
"""

from sudowoodo.progress import Progress
from sudowoodo.project import files, jobs
from sudowoodo.project.pair_project import OPEN_AUDIT_SETTING, ROUND_PREFIX, PairProject
lazy from sudowoodo.matching.matcher import Matcher

JOB = "retrain"
# A round is due at each of these label counts.
ROUND_LABEL_COUNTS = (50, 100, 200)
# A round costs as much time and memory as pre-training, which must not slow down a user who is labelling.
MAX_ROW_COUNT = 100_000
_LAST_ATTEMPT_SETTING = "last_retraining"


def start_due_round(project: PairProject[Matcher]) -> None:
    """Each round is started at most once per edition, whether it is then kept, discarded or fails."""
    due = _find_due_round(project)
    if due is None or sum(table.row_count for table in project.tables().values()) > MAX_ROW_COUNT:
        return
    with project.transaction():
        if due == _find_due_round(project) and not is_running(project) and not project.get(OPEN_AUDIT_SETTING):
            project.update(**{_LAST_ATTEMPT_SETTING: [project.edition, due]})
            jobs.start(project, JOB, label_count=due)


def is_running(project: PairProject[Matcher]) -> bool:
    job = jobs.status(project, JOB)
    return job is not None and job.state == jobs.RUNNING


def run_round(project: PairProject[Matcher], label_count: int, progress: Progress) -> None:
    """The round is discarded if it does not help, the edition has changed, or an audit is sampling the old result."""
    edition, matcher = project.edition, project.load(progress)
    retrained = matcher.retrain(progress)
    if retrained is not matcher and project.edition == edition and not project.get(OPEN_AUDIT_SETTING):
        with files.appearing(project.prepared_folder(edition) / f"{ROUND_PREFIX}{label_count:04}") as draft:
            draft.mkdir()
            retrained.save(draft)


def _find_due_round(project: PairProject[Matcher]) -> int | None:
    edition, attempted = project.get(_LAST_ATTEMPT_SETTING, (None, 0))
    attempted *= edition == project.edition
    label_count = project.answers.count()
    return max((count for count in ROUND_LABEL_COUNTS if attempted < count <= label_count), default=None)
