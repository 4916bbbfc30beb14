"""`sudowoodo repair`."""

import argparse
import getpass
import sys
from pathlib import Path
from typing import Any

lazy import pandas as pd

from sudowoodo.cli import deeper
from sudowoodo.cli.terminal import progress_bar
from sudowoodo.errors import InputError, some_of
from sudowoodo.progress import Progress
lazy from sudowoodo.project.ledger import Ledger
lazy from sudowoodo.project.repairing import RepairProject
lazy from sudowoodo.repairing.inputs import example_labels, respelt_columns
lazy from sudowoodo.repairing.repairer import LIKELY, Repairer
lazy from sudowoodo.tables.read import read_numbered, read_table
lazy from sudowoodo.tables.write import format_of, refuse_overwrite, write_table


def add_parser(subparsers: Any) -> None:
    summary = "repair the cells of a table, learning from a few corrected rows"
    parser = subparsers.add_parser("repair", help=summary, description=summary)
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV, Excel, Parquet or JSON Lines file")
    parser.add_argument("--out", type=Path, required=True, help="the table with the likely repairs made")
    parser.add_argument("--examples", help="rows as they should be: the table's columns and _row, counted from 1")
    parser.add_argument("--changes", type=Path, help="write each change with its probability and reason")
    parser.add_argument("--new", type=Path, help="the same, for the changes that no earlier decision covers")
    parser.add_argument("--approved", help="such a list, reviewed: to reject a change, set its new value to the old")
    parser.add_argument("--ask", type=int, metavar="N", help="write the N most useful rows to check, to --questions")
    parser.add_argument("--questions", type=Path, help="the sheet to correct and give back as --examples; best .xlsx")
    parser.add_argument("--project", type=Path, metavar="DIR", help="keep the work, for the app and the next table")
    parser.add_argument("--seed", type=int, help="the same input and seed give the same output (default: 0)")
    deeper.add_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if (args.ask is None) != (args.questions is None) or (args.ask is not None and args.ask < 1):
        raise InputError("--ask and --questions go together: how many rows to check, from 1 up, and the file for them")
    if args.seed is not None and not 0 <= args.seed < 2**31:
        raise InputError(f"--seed must be from 0 to {2**31 - 1}, not {args.seed}")
    deeper.tuning_of(args)
    outputs = [args.out, args.changes, args.new, args.questions]
    refuse_overwrite(outputs, [args.table, args.examples, args.approved])
    for output in filter(None, outputs):
        format_of(output)
    with progress_bar() as progress:
        repairer = _taught_repairer(args, progress)
        repairer.candidates(progress)
    changes, new = repairer.changes(), repairer.proposals(LIKELY)
    write_table(repairer.repaired(changes), args.out)
    for cells, path in ((changes, args.changes), (new, args.new)):
        if path:
            write_table(cells.round({"probability": 4}), path)
    if args.questions:
        write_table(repairer.questions(args.ask), args.questions, for_spreadsheet=True)
    unreviewed = f", {len(new):,} of them new" if repairer.study.earlier or args.approved else ""
    print(f"{len(changes):,} of {repairer.table.size:,} cells changed{unreviewed}: {args.out}", file=sys.stderr)


def _taught_repairer(args: argparse.Namespace, progress: Progress) -> Repairer:
    repairer = Repairer(read_table(args.table, every_row=True), seed=args.seed or 0)
    examples, approved = (None if path is None else read_numbered(path) for path in (args.examples, args.approved))
    # Bad files are refused here, before a project is touched.
    if approved is not None:
        repairer.approve(approved)
    if examples is not None:
        repairer.teach(examples)
        _point_out_respelling(repairer.table, examples)
    if args.project is None:
        deeper.train_on_cells(repairer, None, args, progress)
        return repairer

    project = RepairProject.at(args.project)
    with project.transaction():
        project.keep_table(repairer.table, Path(args.table).name)
        if args.seed is not None:
            project.update(seed=args.seed)
        ledger = Ledger(project, repairer.table, repairer.study.keys)
        if approved is not None:
            ledger.add_changes(approved, getpass.getuser())
        if examples is not None:
            ledger.add_examples(examples, getpass.getuser())
    repairer, _ = project.open(progress)
    deeper.train_on_cells(repairer, project.checkpoints(project.edition), args, progress)
    return repairer


def _point_out_respelling(table: pd.DataFrame, examples: pd.DataFrame) -> None:
    if respelt := respelt_columns(table, example_labels(table, examples)):
        advice = "If a spreadsheet did that by itself, correct an .xlsx file from --questions instead."
        print(f"The examples write {some_of(respelt)} in another way, and the table follows. {advice}", file=sys.stderr)
