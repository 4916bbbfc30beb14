"""`sudowoodo columns`."""

import argparse
import getpass
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from sudowoodo.cli import asking, deeper
from sudowoodo.cli.terminal import progress_bar
from sudowoodo.columns.settings import AVERAGE, COMPONENTS, LINKAGES, RECIPE, check_settings
from sudowoodo.progress import Progress
lazy from sudowoodo.columns.finder import TypeFinder
lazy from sudowoodo.columns.sources import Collection, files_in, read_collection
lazy from sudowoodo.project.columns import ColumnsProject
lazy from sudowoodo.tables.read import read_numbered, read_table
lazy from sudowoodo.tables.write import format_of, refuse_overwrite, write_table

SETTINGS = ("detail", "linkage", "values_only", "rho", "seed")


def add_parser(subparsers: Any) -> None:
    summary = "find which columns of many tables hold the same kind of thing"
    parser = subparsers.add_parser("columns", help=summary, description=summary)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="tables, workbooks, folders or zips")
    parser.add_argument("--out", type=Path, required=True, help="each column's cluster and its name")
    parser.add_argument("--detail", type=float, help="from -5 for coarse types to 5 for fine ones (default: 0)")
    parser.add_argument("--linkage", choices=LINKAGES, help="components keeps weak bridges (default: average)")
    parser.add_argument(
        "--values-only", action=argparse.BooleanOptionalAction, help="ignore headers and neighbouring columns"
    )
    asking.add_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    asking.check_options(args)
    if args.preset == "paper":
        args.linkage = args.linkage or COMPONENTS
    check_settings(args.detail or 0, args.linkage or AVERAGE)
    files = [file for path in args.paths for file in _tables_in(path, files_in(path), args)]
    refuse_overwrite([args.out, args.questions], [*files, args.labels])
    for output in filter(None, [args.out, args.questions]):
        format_of(output)
    with progress_bar() as progress:
        collection = read_collection(files, progress)
        finder = _prepared_finder(collection, args, progress)
        result = finder.clusters().loc[collection.columns.index]
    write_table(result, args.out)
    asking.write_questions(finder, args)
    for cause in collection.skipped:
        print(f"Left out: {cause}", file=sys.stderr)
    print(f"{len(result):,} columns in {result.cluster.nunique():,} types: {args.out}", file=sys.stderr)


def _tables_in(path: str, files: list[str], args: argparse.Namespace) -> list[str]:
    """A folder may also hold the labels, the project and what an earlier call wrote, which are not to be clustered."""
    if not Path(path).is_dir():
        return files
    own = [Path(one).resolve() for one in (args.labels, args.project) if one]
    for output, start in ((args.out, ["table", "column", "cluster"]), (args.questions, ["left_id", "right_id"])):
        if output and output.is_file() and list(read_table(output))[: len(start)] == start:
            own.append(output.resolve())
    return [file for file in files if not any(map(Path(file).resolve().is_relative_to, own))]


def _prepared_finder(collection: Collection, args: argparse.Namespace, progress: Progress) -> TypeFinder:
    labels = args.labels and read_numbered(args.labels)
    settings = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    finder = TypeFinder(collection, encoder=args.encoder, recipe=replace(RECIPE, device=args.device), **settings)
    if args.project is None:
        (finder if labels is None else finder.teach(labels)).prepare(progress)
        deeper.train(finder, None, args, progress)
        return finder

    project = ColumnsProject.at(args.project)
    with project.transaction():
        project.add_tables(collection.columns)
        project.update(**settings)
        project.recipe = replace(project.recipe, encoder=args.encoder or project.recipe.encoder, device=args.device)
    finder = project.load(progress, labels, author=getpass.getuser())
    deeper.train(finder, project, args, progress)
    return finder
