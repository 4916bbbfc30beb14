"""The matching task, as the app offers it."""

from functools import partial

from sudowoodo.bundled import SAMPLES
from sudowoodo.project import jobs, rules
from sudowoodo.project.answers import REVIEW
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.read import read_table
from sudowoodo.ui.pair_steps import AUDIT, DEEPER, EXPLORE, LABEL, LABELS, PRETRAIN, TUNE
from sudowoodo.ui.spec import Sample, State, Step, TaskSpec, export_state


def _fill(folder: str, left: str, right: str, project: MatchingProject) -> None:
    tables = [read_table(SAMPLES / folder / name) for name in (left, right) if name]
    project.keep_tables(*tables, id_column="id", sources=(left, right))
    jobs.start(project, "pretrain")


def _uploaded(project: MatchingProject) -> State:
    return "done" if project.tables() else None


def _reviewed(project: MatchingProject) -> State:
    return "done" if project.answers.count(REVIEW) else None


def _added_to(project: MatchingProject) -> State:
    return "done" if project.additions.all() else None


def _ruled(project: MatchingProject) -> State:
    return "done" if project.get(rules.SETTING) else None


MATCHING = TaskSpec(
    MatchingProject,
    title="Match records",
    blurb="Find the rows of two tables that describe the same thing, or the duplicates in one table.",
    icon=":material/join_inner:",
    steps=(
        Step("tables", "Tables", ":material/table:", _uploaded),
        PRETRAIN,
        LABEL,
        Step("review", "Review", ":material/fact_check:", _reviewed),
        AUDIT,
        Step("export", "Export", ":material/download:", export_state),
        Step("new_rows", "New rows", ":material/playlist_add:", _added_to),
        LABELS,
        Step("rules", "Rules", ":material/gavel:", _ruled, optional=True),
        DEEPER,
        EXPLORE,
        TUNE,
    ),
    samples=(
        Sample("two product lists", partial(_fill, "link", "left.csv", "right.csv"), PRETRAIN.page),
        Sample("duplicate customers", partial(_fill, "dedupe", "records.csv", ""), PRETRAIN.page),
    ),
)
