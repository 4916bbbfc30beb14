"""Install Sudowoodo in a new environment and use it from another folder: the three commands, then the app's samples.

    python .ci/check_install.py            a wheel built here, on this environment's libraries (quick)
    python .ci/check_install.py --fresh    the same, with every library installed anew
    python .ci/check_install.py --fresh --git    the last commit, by its git URL

Run it with the `dev` extra installed.
"""

import argparse
import contextlib
import csv
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from importlib.metadata import version
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

REPOSITORY = Path(__file__).resolve().parents[1]
PATIENCE_SECONDS = 300
COMMANDS = [
    ["match", "link/left.csv", "link/right.csv", "--id", "id"],
    ["repair", "repair/dirty.csv", "--examples", "repair/examples.csv"],
    ["columns", "columns/tables.zip", "--encoder", "ngram"],
]


def run(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def install(folder: Path, fresh: bool, git: bool) -> Path:
    """Return the folder of the new environment's programs."""
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    programs = Path(paths["scripts"])
    pip = [sys.executable, "-m", "pip", "--python", folder / "env", "--quiet", "--disable-pip-version-check"]
    if git:
        source = f"git+{REPOSITORY.as_uri()}@{run('git', '-C', REPOSITORY, 'rev-parse', 'HEAD')}"
    else:
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--quiet", "--outdir", folder, REPOSITORY)
        source = str(next(folder.glob("*.whl")))
    if fresh:
        # The release of torch that is installed here, and not whichever is newest: each is gigabytes to fetch.
        run(*pip, "install", f"torch=={version('torch').split('+')[0]}", source)
    else:
        run(*pip, "install", "--no-deps", source)
        Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return programs


def check_commands(programs: Path) -> None:
    samples = Path(run(programs / "python", "-c", "from sudowoodo.bundled import SAMPLES; print(SAMPLES)"))
    assert samples.is_relative_to(programs.parent), f"{samples} is not the installed copy"
    for words in COMMANDS:
        out = Path(f"{words[0]}.csv")
        run(programs / "sudowoodo", *(samples / word if "/" in word else word for word in words), "--out", out)
        with out.open(encoding="utf-8", newline="") as file:
            assert len(list(csv.reader(file))) > 20, f"sudowoodo {words[0]} wrote next to nothing"


def check_app(programs: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [programs / "sudowoodo", "app", "--no-browser", "--port", str(port), "--home", "projects"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as server, sync_playwright() as playwright:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.1)
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            expect.set_options(timeout=PATIENCE_SECONDS * 1000)
            tab.goto(f"http://127.0.0.1:{port}")
            expect(tab.get_by_role("button", name="Start with your own files").nth(len(COMMANDS) - 1)).to_be_visible()
            expect(tab.get_by_test_id("stAppDeployButton")).to_be_hidden()  # So the app's own settings are in force.
            tab.get_by_role("button", name="Try a sample: two product lists").click()
            tab.get_by_role("button", name="Next: Label").click(timeout=PATIENCE_SECONDS * 1000)
            expect(tab.locator("table.pair")).to_be_visible()
        finally:
            server.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--git", action="store_true")
    args = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        programs = install(Path(scratch).resolve(), args.fresh, args.git)
        check_commands(programs)
        check_app(programs)
    print("The installed copy ran its commands and its app.")


if __name__ == "__main__":
    main()
