"""`sudowoodo add` and `sudowoodo apply`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from sudowoodo.cli.terminal import progress_bar
from sudowoodo.errors import InputError
lazy from sudowoodo.matching import exports
lazy from sudowoodo.matching.arrivals import ReusedIdsError
lazy from sudowoodo.project.matching import MatchingProject
lazy from sudowoodo.project.reuse import NewFile, Reuse, undo
lazy from sudowoodo.tables.read import read_table, split_settings
lazy from sudowoodo.tables.write import format_of, refuse_overwrite, write_table

ABOUT_REUSED_IDS = "give --reused-ids new to add them under other ids, or --reused-ids corrected to replace those rows"


def add_parser(subparsers: Any) -> None:
    adding = _parser(subparsers, "add", "add new rows to a matching project, and list what they change")
    adding.add_argument("--out", type=Path, help="the clusters that changed or, for two tables, the links")
    adding.add_argument("--all", type=Path, metavar="FILE", help="the whole result, as `match` writes it")
    adding.add_argument(
        "--reused-ids",
        choices=["corrected", "new"],
        help="what a row is whose id the project has, but with other cells (default: corrected, if it looks so)",
    )
    adding.add_argument("--undo", action="store_true", help="take back the last addition")
    adding.set_defaults(run=add)

    applying = _parser(subparsers, "apply", "match other files by a project's model, and leave the project as it is")
    applying.add_argument("--out", type=Path, required=True, help="the matches or, for one table, each row's cluster")
    applying.set_defaults(run=apply)


def _parser(subparsers: Any, name: str, summary: str) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", nargs="?" if name == "add" else None, help="with a table's columns")
    parser.add_argument(
        "right", metavar="RIGHT", nargs="?", help="for two tables, a second file: FILE is then the left"
    )
    parser.add_argument("--project", type=Path, metavar="DIR", required=True, help="made by `match` or in the app")
    parser.add_argument("--side", choices=["left", "right"], help="a lone file's table (default: by its columns)")
    return parser


def add(args: argparse.Namespace) -> None:
    if args.undo == bool(args.file) or (args.undo and (args.out or args.all)):
        raise InputError("give either a file to add, or --undo with --project alone")
    project = MatchingProject(args.project)
    if args.undo:
        _say(f"Took back {' and '.join(addition.source for addition in undo(project))}.")
        return
    new = _read(args, args.out, args.all)
    with progress_bar() as progress:
        try:
            added = Reuse(project, progress).add(*new, reused_ids=args.reused_ids)
        except ReusedIdsError as error:
            raise InputError(f"{error}: {ABOUT_REUSED_IDS}") from None
    for file, arrival in zip(new, added.arrivals, strict=True):
        _say(*arrival.notes, f"{file.name}: {arrival.summary}")
    if args.out:
        write_table(added.changes.table(), args.out)
    _say(f"{added.changes.summary}: {args.out}" if args.out else added.changes.summary)
    if args.all:
        write_table(exports.result(added.matcher), args.all)
        _say(f"{exports.summary(added.matcher)}: {args.all}")
    if args.out or args.all:  # Last, so that changes which were never written are listed again next time.
        project.hand_out(added.matcher)


def apply(args: argparse.Namespace) -> None:
    project, new = MatchingProject(args.project), _read(args, args.out)
    with progress_bar() as progress:
        reuse = Reuse(project, progress)
        matcher = reuse.apply(*new)
    write_table(exports.result(matcher), args.out)
    _say(*reuse.notes(*new), f"{exports.summary(matcher)}: {args.out}")


def _read(args: argparse.Namespace, *outputs: Path | None) -> list[NewFile]:
    if args.side and args.right:
        raise InputError("--side is for a lone file: of two, the first is the left and the second the right")
    paths = [path for path in (args.file, args.right) if path]
    refuse_overwrite(outputs, paths)
    for output in filter(None, outputs):
        format_of(output)
    return [NewFile(read_table(path), split_settings(path)[0].name, args.side) for path in paths]


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
