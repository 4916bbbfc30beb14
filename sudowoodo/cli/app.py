"""`sudowoodo` and `sudowoodo app`: serve the app and open it in a browser."""

import argparse
import os
from pathlib import Path

lazy from streamlit.web.cli import main as streamlit

from sudowoodo.bundled import ROOT
from sudowoodo.errors import InputError
lazy from sudowoodo.project.store import Project
lazy from sudowoodo.project.workspace import HOME_VARIABLE, OUTSIDE_VARIABLE


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("app", help="open the app (the same as no subcommand)")
    parser.add_argument("--project", type=Path, metavar="DIR", help="open this project folder")
    parser.add_argument("--home", type=Path, metavar="DIR", help="where projects are kept (default: ~/Sudowoodo)")
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--address", help="listen here, not on 127.0.0.1; needs --host, and sign-in is then required")
    parser.add_argument("--host", metavar="NAME", help="the name by which a team reaches this computer")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if args.address and not args.host:
        raise InputError("--address needs --host, the name by which your team reaches this computer")
    if args.project:
        os.environ[OUTSIDE_VARIABLE] = str(Project(args.project).folder)
    if args.home:
        os.environ[HOME_VARIABLE] = str(args.home)
    options = {
        "server.port": args.port,
        "server.headless": args.no_browser,
        "server.address": args.address,
        "server.allowedHosts": args.host,
        "browser.serverAddress": args.host,
    }
    streamlit(["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in options.items() if value)])
