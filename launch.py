"""Set up `.venv` with the pinned libraries, then open the app or, with `test`, run every check."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

REQUIRED_PYTHON = (3, 15)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CHECKS = [
    ["ruff", "format", "--check"],
    ["ruff", "check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "--quiet", "--numprocesses=2", "--dist=loadfile"],
    ["python", ".ci/check_install.py"],
]


def run_program(program: str, *arguments: str) -> int:
    return subprocess.run([str(PROGRAMS / program), *arguments], cwd=ROOT, check=False).returncode


def install_requirements(requirements: str) -> None:
    """Install the pins in the file `requirements`, unless a finished install has them.

    The marker file exists only between installs. Without it, packages may be half written, so all are replaced.
    """
    marker, interpreter = ENVIRONMENT / "installed.json", [sys.version, str(ROOT)]
    pins = "".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("requirements*.txt")))
    installed = json.loads(marker.read_text() or "{}") if marker.exists() else {}
    is_reusable = installed.get("interpreter") == interpreter
    if is_reusable and installed.get(requirements) == pins:
        return
    print("Installing the libraries. The first time, this takes a few minutes.", flush=True)
    if is_reusable:
        marker.unlink()
    else:
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    if run_program("python", "-m", "pip", "install", "--quiet", "--requirement", requirements):
        sys.exit("The libraries could not be installed. Check the connection and disk space, then run this again.")
    marker.write_text(json.dumps({"interpreter": interpreter, "requirements.txt": pins, requirements: pins}))


def main() -> None:
    if sys.version_info < REQUIRED_PYTHON:
        sys.exit("Sudowoodo needs Python {}.{} or later; this is {}.{}.".format(*REQUIRED_PYTHON, *sys.version_info))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", nargs="?", choices=["app", "test"], default="app")
    if parser.parse_args().action == "app":
        install_requirements("requirements.txt")
        sys.exit(run_program("sudowoodo"))
    install_requirements("requirements-dev.txt")
    browser_install = [] if shutil.which("chromium") else [["playwright", "install", "--with-deps", "chromium"]]
    for command in browser_install + CHECKS:
        status = run_program(*command)
        if status:
            sys.exit(status)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
