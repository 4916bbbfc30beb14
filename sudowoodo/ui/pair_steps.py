"""The steps that every task on pairs shares. Kept light: the first screen imports it."""

from sudowoodo.project import deeper, jobs
from sudowoodo.project.pair_project import PairProject
from sudowoodo.project.store import PREPARED
from sudowoodo.ui.spec import State, Step
lazy from sudowoodo.project import auditing

ENOUGH_LABELS = 20


def _pretrained(project: PairProject) -> State:
    if project.prepared:
        return "done"
    if (job := jobs.status(project, "pretrain")) and job.state == jobs.RUNNING:
        return "running"
    return "out of date" if any((project.folder / PREPARED).glob("[!.]*")) else None


def _labelled(project: PairProject) -> State:
    return "done" if project.answers.count() >= ENOUGH_LABELS else None


def _audited(project: PairProject) -> State:
    if project.get(auditing.OPEN, {}).get("edition") == project.edition:
        return "running"
    if not project.get(auditing.COUNTED):
        return None
    return "done" if auditing.is_current(project) else "out of date"


def _tuned(project: PairProject) -> State:
    return None if project.get("rho") is None else "done"


def _deepened(project: PairProject) -> State:
    if (job := jobs.status(project, deeper.JOB)) and job.state == jobs.RUNNING:
        return "running"
    return "done" if deeper.summary(project) else None


PRETRAIN = Step("pretrain", "Pre-train", ":material/school:", _pretrained)
LABEL = Step("label", "Label", ":material/rule:", _labelled)
AUDIT = Step("audit", "Can I stop?", ":material/verified:", _audited)
LABELS = Step("labels", "Your labels", ":material/history:", optional=True)
EXPLORE = Step("explore", "Explore", ":material/explore:", optional=True)
DEEPER = Step("deeper", "Train deeper", ":material/psychology:", _deepened, optional=True)
TUNE = Step("tune", "Tune", ":material/tune:", _tuned, optional=True)
