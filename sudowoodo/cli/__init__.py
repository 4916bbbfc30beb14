"""The `sudowoodo` command. Each subcommand is a module that adds its own parser and imports its task late."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from sudowoodo import __version__
from sudowoodo.cli import app, columns, match, repair, reuse
from sudowoodo.errors import InputError

SUBCOMMANDS: list[ModuleType] = [app, match, reuse, repair, columns]
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def run_as_process() -> None:
    """Garbage collection while the libraries load, and their teardown at exit, would be a third of a small job."""
    words = sys.argv[1:] or ["app"]
    if words[0] == "app":  # A server lives long enough for garbage to matter.
        return main(words)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    main(words)
    # Every file and transaction is closed by now.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def main(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="sudowoodo", description="With no subcommand, opens the app.")
    parser.add_argument("--version", action="version", version=f"sudowoodo {__version__}")
    subparsers = parser.add_subparsers(title="subcommands", required=True, metavar="SUBCOMMAND")
    for subcommand in SUBCOMMANDS:
        subcommand.add_parser(subparsers)
    args = parser.parse_args(words)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        sys.exit(f"sudowoodo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
