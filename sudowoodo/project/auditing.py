"""An audit kept in a project, so that it outlives the browser and its answers are counted before they teach."""

from dataclasses import astuple

import pandas as pd

from sudowoodo.pairing.audit import Audit, Estimate, Interval, Stratum, audited_pairs
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.answers import Pair
from sudowoodo.project.pair_project import OPEN_AUDIT_SETTING, PairProject
from sudowoodo.project.workbench import Workbench

OPEN, COUNTED = OPEN_AUDIT_SETTING, "counted_audit"


def start(bench: Workbench, size: int) -> None:
    """Sample the result as it is now, unless someone else has just done so."""
    project, result = bench.project, bench.current()
    audit = Audit.draw(audited_pairs(result.task), size, seed=project.answers.count())
    sample = pd.DataFrame(project.answers.keys(audit.sample), columns=PAIR).assign(stratum=audit.sample.stratum)
    stored = {"matches": audit.matches, "strata": audit.strata, "sample": sample.to_dict("list")}
    with project.transaction():
        if not in_progress(project):
            project.update(**{OPEN: {**stored, "edition": bench.edition, "revision": result.revision}})


def in_progress(project: PairProject) -> Audit | None:
    stored = project.get(OPEN)
    if not stored or stored["edition"] != project.edition:
        return None
    sample = pd.DataFrame(stored["sample"]).astype({"left_id": str, "right_id": str, "stratum": int})
    return Audit(stored["matches"], [Stratum(*stratum) for stratum in stored["strata"]], sample)


def waiting(project: PairProject, audit: Audit) -> list[Pair]:
    """The pairs of the sample that nobody has answered yet."""
    answered = set(project.answers.keys(project.answers.history()))
    return [pair for pair in project.answers.keys(audit.sample) if pair not in answered]


def count(project: PairProject) -> None:
    """Keep the open audit's estimate, and only then let its answers become labels."""
    with project.transaction():
        if not (audit := in_progress(project)):
            return
        answers = project.answers.history().drop_duplicates(PAIR, keep="last")
        unchanged = tuple(project.get(OPEN)["revision"]) == project.revision()
        project.close_audit()
        counted = {
            "estimate": astuple(audit.estimate(answers)),
            "edition": project.edition,
            "revision": project.revision() if unchanged else None,
        }
        project.update(**{COUNTED: counted})


def last_estimate(project: PairProject) -> Estimate | None:
    if not (stored := project.get(COUNTED)):
        return None
    matches, *intervals = stored["estimate"]
    return Estimate(matches, *(Interval(*interval) for interval in intervals))


def is_current(project: PairProject) -> bool:
    """Whether nothing but its own answers has changed the result since the last audit was drawn."""
    stored = project.get(COUNTED, {})
    return (stored.get("edition"), stored.get("revision")) == (project.edition, list(project.revision()))
