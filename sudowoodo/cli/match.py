"""`sudowoodo match`."""

import argparse
import getpass
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from sudowoodo.cli import asking, deeper
from sudowoodo.cli.terminal import progress_bar
from sudowoodo.encoding.recipe import NGRAM, Recipe
from sudowoodo.pairing.relations import RELATIONS
from sudowoodo.progress import Progress
lazy from sudowoodo.matching import exports
lazy from sudowoodo.matching.matcher import Matcher
lazy from sudowoodo.project.matching import MatchingProject
lazy from sudowoodo.tables.read import read_numbered, read_table
lazy from sudowoodo.tables.write import format_of, refuse_overwrite, write_table


def add_parser(subparsers: Any) -> None:
    summary = "link two tables, or find the duplicates in one"
    parser = subparsers.add_parser("match", help=summary, description=summary)
    parser.add_argument("left", metavar="LEFT", help="a CSV, TSV, Excel, Parquet or JSON Lines file")
    parser.add_argument("right", metavar="RIGHT", nargs="?", help="a second table, to link with the first")
    parser.add_argument("--out", type=Path, required=True, help="the matches or, for one table, each row's cluster")
    parser.add_argument("--id", metavar="COLUMN", help="the column that names each row (default: row numbers from 1)")
    parser.add_argument("--pairs", help="decide just these pairs: a file with left_id and right_id")
    parser.add_argument(
        "--relation",
        choices=RELATIONS,
        help="how many partners a left and a right row may have (default: inferred)",
    )
    asking.add_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    asking.check_options(args)
    refuse_overwrite([args.out, args.questions], [args.left, args.right, args.labels, args.pairs])
    for output in filter(None, [args.out, args.questions]):
        format_of(output)
    with progress_bar() as progress:
        matcher, project = _prepared_matcher(args, progress)
        deeper.train(matcher, project, args, progress)
    if args.pairs:
        judged = matcher.judge_pairs()
        result, summary = judged.round(exports.DECIMALS), f"{judged.match.sum():,} of {len(judged):,} pairs match"
    else:
        result, summary = exports.result(matcher), exports.summary(matcher)
    write_table(result, args.out)
    if project and not args.pairs:
        project.hand_out(matcher)
    asking.write_questions(matcher, args)
    print(f"{summary}: {args.out}", file=sys.stderr)


def _prepared_matcher(args: argparse.Namespace, progress: Progress) -> tuple[Matcher, MatchingProject | None]:
    left, right = (path and read_table(path) for path in (args.left, args.right))
    labels, pairs = (path and read_numbered(path) for path in (args.labels, args.pairs))
    settings = {name: value for name in ("rho", "relation", "seed") if (value := getattr(args, name)) is not None}
    recipe = Recipe(encoder=args.encoder or NGRAM, device=args.device)
    if args.project is None:
        matcher = Matcher(left, right, id_column=args.id, pairs=pairs, recipe=recipe, **settings)
        return (matcher if labels is None else matcher.teach(labels)).prepare(progress), None

    project = MatchingProject.at(args.project)
    with project.transaction():
        sources = (Path(args.left).name, Path(args.right or "").name)
        project.keep_tables(left, right, id_column=args.id, pairs=pairs, sources=sources)
        project.update(**settings)
        project.recipe = recipe if args.encoder else replace(project.recipe, device=args.device)
    matcher = project.load(progress, labels, author=getpass.getuser())
    if orphans := len(project.answers.orphans()):
        print(f"Labels set aside, because their rows are no longer in the tables: {orphans:,}", file=sys.stderr)
    return matcher, project
