"""The column task, as the app offers it."""

from sudowoodo.bundled import SAMPLES
from sudowoodo.project import jobs
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.ui.pair_steps import DEEPER, EXPLORE, LABEL, LABELS, PRETRAIN, TUNE
from sudowoodo.ui.spec import Sample, State, Step, TaskSpec, export_state
lazy from sudowoodo.columns.sources import read_collection


def _fill(project: ColumnsProject) -> None:
    project.add_tables(read_collection(SAMPLES / "columns" / "tables.zip").columns)
    jobs.start(project, "pretrain")


def _uploaded(project: ColumnsProject) -> State:
    return "done" if project.tables() else None


def _named(project: ColumnsProject) -> State:
    return "done" if project.edits.revision()[0] else None


COLUMNS = TaskSpec(
    ColumnsProject,
    title="Discover column types",
    blurb="Drop in many tables, and find out which of their columns hold the same kind of thing.",
    icon=":material/view_column:",
    steps=(
        Step("column_tables", "Tables", ":material/table:", _uploaded),
        PRETRAIN,
        LABEL,
        Step("column_types", "Types", ":material/category:", _named),
        Step("column_export", "Export", ":material/download:", export_state),
        LABELS,
        DEEPER,
        EXPLORE,
        TUNE,
    ),
    samples=(Sample("a shared drive", _fill, PRETRAIN.page),),
    item="column",
    question="Do these columns hold the same kind of thing?",
    highlights=False,
)
