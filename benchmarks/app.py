"""How quick the app is in Chromium. Run it on a machine that is doing nothing else.

    python -m benchmarks.app DATASETS [--answers 100] [--projects DIR]
    python -m benchmarks.app --project DIR [--answers 100]

The second form times a copy of any prepared matching project, whose questions get "yes" and "no" in turn.
"""

import argparse
import os
import shutil
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.audit import Oracle, new_project, oracle
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.database import FILE_NAME
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.workbench import Workbench
from tests.app.browser import Server, chromium, go, new_tab, pair_on_screen, press, settle

READING_SECONDS = 0.5
REFITS = 10
REVIEWED = 10
IDLE_PERCENT = 5
# Each page or tab, and something that is drawn only when it is complete.
CHART = ".js-plotly-plot .main-svg"
PAGES = [
    ("Tables", None, "text=Next: Pre-train"),
    ("Pre-train", None, "text=Next: Label"),
    ("Review", None, "th.evidence"),
    ("Review", "Why did these two not match?", "text=/Search for the two records|These two/"),
    ("Review", "Stricter or looser", CHART),
    ("Can I stop?", None, "text=Start the check"),
    ("Export", None, "text=which begin like this"),
    ("New rows", None, "text=Upload only the new rows"),
    ("Your labels", None, "table.pair"),
    ("Your labels", "Doubted", "text=/No label is at odds|would have said the opposite/"),
    ("Rules", None, "text=Say what you know"),
    ("Train deeper", None, "text=/on this computer|needs 20 labels/"),
    ("Tune", None, CHART),
    ("Explore", None, "table.pair"),
    ("Explore", "Candidates", CHART),
    ("Explore", "Map", CHART),
    ("3. Label", None, "text=Highlighted text"),
]
# Timed inside the page, from the key's own time stamp to the frame that shows another pair.
STOPWATCH = """() => {
    const shown = () => String([...document.querySelectorAll('table.pair [data-id]')].map(id => id.dataset.id));
    const watching = window.waits;
    window.waits = [];
    if (watching) return;
    document.addEventListener('keydown', key => {
        const before = shown();
        const look = () => shown() && shown() != before
            ? waits.push(performance.now() - key.timeStamp) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, true);
}"""


def first_screen(browser: Browser, home: Path) -> None:
    start = time.perf_counter()
    with Server(home) as server:
        tab = new_tab(browser, server.url)
        tab.get_by_text("Restore a downloaded project").wait_for()
        print(f"command to first screen: {time.perf_counter() - start:.1f} s")
        tab.close()


def label(tab: Page, is_match: Oracle, count: int) -> None:
    for _ in range(count):
        tab.wait_for_timeout(1000 * READING_SECONDS)
        press(tab, "y" if is_match(pd.DataFrame([pair_on_screen(tab)], columns=PAIR))[0] else "n")


def key_presses(tab: Page, is_match: Oracle, count: int, page: str) -> None:
    pair_on_screen(tab)
    tab.evaluate(STOPWATCH)
    label(tab, is_match, count)
    median, slow, slowest = np.percentile(tab.evaluate("waits"), [50, 95, 100])
    print(f"{page}, key to next pair: median {median:.0f} ms, 95th percentile {slow:.0f} ms, slowest {slowest:.0f} ms")


def refits(project: MatchingProject, is_match: Oracle) -> None:
    """What the server does in the background after each answer."""
    bench, seconds = Workbench(project), []
    for _ in range(REFITS):
        pairs = bench.current().questions[:1]
        start = time.perf_counter()
        bench.answer(pairs, int(is_match(pd.DataFrame(pairs, columns=PAIR))[0]), "benchmark", LABELLING)
        bench.current()
        seconds.append(time.perf_counter() - start)
    print(f"answer to refitted model: median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def pages(tab: Page) -> pd.Series:
    seconds = {}
    for page, view, last in PAGES:
        start = time.perf_counter()
        if view:
            tab.get_by_role("tab", name=view).click()
        else:
            go(tab, page)
        tab.locator(last).filter(visible=True).first.wait_for()
        settle(tab)
        seconds[view or page] = time.perf_counter() - start
    return pd.Series(seconds)


def walk_through(browser: Browser, folder: Path, is_match: Oracle, answers: int) -> None:
    """Open a project, label, visit every page twice and review."""
    with Server(folder.parent) as server:
        start = time.perf_counter()
        tab = new_tab(browser, f"{server.url}/label?project={folder.name}")
        pair_on_screen(tab)
        print(f"opening {folder.name} on a server just started: {time.perf_counter() - start:.1f} s")
        key_presses(tab, is_match, answers, "Label")
        wait_until_idle(server)
        print(pd.DataFrame({"first visit, s": pages(tab), "second visit, s": pages(tab)}).round(2))
        go(tab, "Review")
        tab.locator("th.evidence").wait_for()
        key_presses(tab, lambda pairs: np.ones(len(pairs), bool), REVIEWED, "Review")
        print(f"memory of the server: {psutil.Process(server.process.pid).memory_info().rss / 1e9:.1f} GB")
        tab.close()


def wait_until_idle(server: Server) -> None:
    """The pages are timed once the last answer has been worked in."""
    process = psutil.Process(server.process.pid)
    while process.cpu_percent(interval=0.5) > IDLE_PERCENT:
        pass


def copied(folder: Path, home: Path) -> Path:
    """Only the database is ever changed in place, so the other files are linked where the system allows."""

    def copy(source: str, target: str) -> None:
        linkable = Path(source).name != FILE_NAME and Path(source).stat().st_dev == Path(target).parent.stat().st_dev
        (os.link if linkable else shutil.copy)(source, target)

    return Path(shutil.copytree(folder, home / folder.name, copy_function=copy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("datasets", type=Path, nargs="?", help="has link/walmart-amazon and dedupe/historical-50k")
    what.add_argument("--project", type=Path, help="a project's folder, which is left as it is")
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--projects", type=Path, help="keep the projects of the data sets here for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        home, turns = Path(scratch, "home"), cycle([True, False])
        oracles: dict[Path, Oracle] = {args.project: lambda pairs: np.fromiter(turns, bool, len(pairs))}
        if args.datasets:
            sets = [args.datasets / "link/walmart-amazon", args.datasets / "dedupe/historical-50k"]
            oracles = {new_project(data, args.projects or Path(scratch)).folder: oracle(data) for data in sets}
        first_screen(browser, home)
        for folder, is_match in oracles.items():
            MatchingProject(folder).load()
            walk_through(browser, copy := copied(folder.resolve(), home), is_match, args.answers)
            refits(MatchingProject(copy), is_match)


if __name__ == "__main__":
    main()
