"""`--preset` and its options, for every subcommand."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

lazy from tqdm import tqdm

from sudowoodo.encoding.recipe import DEVICES
from sudowoodo.errors import InputError
from sudowoodo.finetuning.presets import ABLATIONS, METHODS, PRESETS, Tuning, preset
from sudowoodo.progress import Progress
lazy from sudowoodo.finetuning.advice import Check
lazy from sudowoodo.finetuning.cost import measured_seconds
lazy from sudowoodo.finetuning.deeper import Syllabus, train_deeper
lazy from sudowoodo.pairing.task import PairTask
lazy from sudowoodo.project import deeper
lazy from sudowoodo.project.pair_project import PairProject
lazy from sudowoodo.repairing.deeper import CellSyllabus
lazy from sudowoodo.repairing.repairer import Repairer

INSTANT = "instant"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=DEVICES, help="where models run (default: auto, a GPU if one works)")
    group = parser.add_argument_group("training deeper")
    group.add_argument(
        "--preset",
        choices=[INSTANT, *PRESETS],
        help="deep adds a small fine-tuned Transformer where that helps, in minutes; paper is the published recipe, "
        "which takes hours without a GPU (default: instant, or what the project last trained)",
    )
    group.add_argument("--model", metavar="NAME", help="fine-tune multilingual, or a Hugging Face model or folder")
    for option, dest, known in (("--with", "methods", METHODS), ("--without", "without", ABLATIONS)):
        summary = f"any of: {', '.join(known)}"
        group.add_argument(option, dest=dest, action="append", default=[], choices=known, metavar="PART", help=summary)


def tuning_of(args: argparse.Namespace, encoder: str | None = None) -> Tuning | None:
    """Unless a model is named, `deep` fine-tunes the one that serves as the `encoder`, if any does."""
    if args.preset in PRESETS:
        return preset(
            args.preset,
            args.model or (encoder if args.preset == "deep" else None),
            args.methods,
            args.without,
            args.device,
        )
    if args.model or args.methods or args.without:
        raise InputError("--model, --with and --without change a preset, so they need --preset deep or --preset paper")
    return None


def train(task: PairTask, project: PairProject | None, args: argparse.Namespace, progress: Progress) -> None:
    """Have a prepared task follow `--preset`."""
    tuning = tuning_of(args, task.recipe.encoder)
    if project and args.preset == INSTANT:
        deeper.use(project, False)
        project.update_task(task)
    elif tuning and project:
        training = partial(deeper.train, project, task, tuning, progress)
        _conduct(Syllabus(task, tuning), training, args, known=deeper.is_current(project, tuning))
    elif tuning:
        _conduct(Syllabus(task, tuning), lambda: train_deeper(task, tuning, progress=progress).check, args)


def train_on_cells(repairer: Repairer, checkpoints: Path | None, args: argparse.Namespace, progress: Progress) -> None:
    if tuning := tuning_of(args):
        syllabus = CellSyllabus(repairer, tuning, progress)
        _conduct(syllabus, partial(syllabus.train, checkpoints, progress), args)


def _conduct(
    syllabus: Syllabus | CellSyllabus,
    training: Callable[[], Check | None],
    args: argparse.Namespace,
    known: bool = False,
) -> None:
    """Say how long the `training` will take, unless its result is `known`, and then what came of it."""
    if syllabus.shortfall:
        _say(f"Nothing was fine-tuned: {syllabus.shortfall}.")
        return
    if not known:
        seconds = measured_seconds(syllabus.tuning, syllabus.labels, len(syllabus.asked))
        hours, minutes = divmod(max(1, round(seconds / 60)), 60)
        time = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        resuming = "If stopped, the same command resumes it." if args.project else "With --project it can be resumed."
        _say(f"Fine-tuning {syllabus.tuning.recipe.encoder} will take about {time} here. {resuming}")
    if check := training():
        before, after = check.before, check.after
        _say(
            f"On {check.labels:,} held-out labels: {before.wrong} wrong and a squared error of {before.squared:.1f} "
            f"before, {after.wrong} and {after.squared:.1f} after. "
            f"The fine-tuned model is {'kept' if check.gain else 'not used'}."
        )


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
