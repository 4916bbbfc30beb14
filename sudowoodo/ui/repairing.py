"""The repair task, as the app offers it."""

from sudowoodo.bundled import SAMPLES
from sudowoodo.project import jobs
from sudowoodo.project.ledger import APPROVED, EDITED, EXAMPLE, REJECTED
from sudowoodo.project.repairing import EARLIER, RepairProject
from sudowoodo.tables.read import read_table
from sudowoodo.ui.spec import Sample, State, Step, TaskSpec, export_state

JOB = "pretrain"


def _checking_state(project: RepairProject) -> State:
    return "done" if EARLIER in project.tables() or project.has(EXAMPLE) else None


def _fill(project: RepairProject) -> None:
    project.keep_table(read_table(SAMPLES / "repair" / "dirty.csv"), "orders.csv")
    jobs.start(project, JOB)


REPAIRING = TaskSpec(
    RepairProject,
    title="Repair cells",
    blurb="Correct a few rows of a table, then approve the repairs that Sudowoodo proposes for the rest.",
    icon=":material/healing:",
    steps=(
        Step("repair_table", "Table", ":material/table:", lambda project: "done" if project.tables() else None),
        Step("repair_examples", "Check rows", ":material/edit:", _checking_state),
        Step(
            "repair_review",
            "Review",
            ":material/fact_check:",
            lambda project: "done" if project.has(APPROVED, REJECTED, EDITED) else None,
        ),
        Step("repair_export", "Export", ":material/download:", export_state),
        Step("repair_decisions", "Your decisions", ":material/history:", optional=True),
    ),
    samples=(Sample("untidy orders", _fill, "repair_examples"),),
    item="cell",
)
