"""The options of every subcommand that learns from labelled pairs."""

import argparse
from pathlib import Path

from sudowoodo.cli import deeper
from sudowoodo.errors import InputError
lazy from sudowoodo.finetuning.deeper import disputed_questions
lazy from sudowoodo.pairing.task import PairTask
lazy from sudowoodo.tables.write import write_table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--labels", help="a file with left_id, right_id and label (1 or 0)")
    parser.add_argument("--ask", type=int, metavar="N", help="write the N most useful pairs to label, to --questions")
    parser.add_argument("--questions", type=Path, help="the sheet to fill in and give back as --labels")
    parser.add_argument("--rho", type=float, help="the share of candidate pairs that match (default: estimated)")
    parser.add_argument("--project", type=Path, metavar="DIR", help="keep the work here, so later calls are quick")
    parser.add_argument("--encoder", metavar="NAME", help="ngram, multilingual, or a Hugging Face model or folder")
    parser.add_argument("--seed", type=int, help="the same input and seed give the same output (default: 0)")
    deeper.add_options(parser)


def check_options(args: argparse.Namespace) -> None:
    if (args.ask is None) != (args.questions is None):
        raise InputError("--ask and --questions go together: how many pairs to ask about, and the file for them")
    if args.ask is not None and args.ask < 1:
        raise InputError(f"--ask must be 1 or more, not {args.ask}")
    deeper.tuning_of(args)


def write_questions(task: PairTask, args: argparse.Namespace) -> None:
    if args.ask:
        questions = disputed_questions(task, args.ask) if "disagreement" in args.methods else task.questions(args.ask)
        write_table(task.sheet(questions), args.questions, for_spreadsheet=True)
