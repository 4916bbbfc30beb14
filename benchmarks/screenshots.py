"""Take the pictures in docs/images from the running app, on its samples.

    python -m benchmarks.screenshots

The sample's own answers stand in for a person.
"""

import os
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.app import label
from benchmarks.audit import oracle
from sudowoodo.bundled import ROOT, SAMPLES
from sudowoodo.pairing.audit import DEFAULT_SIZE
from tests.app.browser import Server, chromium, go, new_tab, settle

IMAGES = ROOT / "docs" / "images"
LABELS = 32
TRAINING_MILLISECONDS = 900_000


def picture(tab: Page, name: str, height: int) -> None:
    settle(tab)
    tab.mouse.move(1270, 790)
    tab.screenshot(
        path=IMAGES / f"{name}.png", clip={"x": 0, "y": 0, "width": 1280, "height": height}, animations="disabled"
    )


def matching(tab: Page) -> None:
    is_match = oracle(SAMPLES / "link")
    tab.get_by_role("button", name="two product lists").click()
    tab.get_by_role("button", name="Next: Label").click()
    label(tab, is_match, LABELS)
    picture(tab, "labelling", 600)
    go(tab, "Review")
    tab.get_by_text("Evidence").wait_for()
    picture(tab, "review", 762)
    go(tab, "Can I stop?")
    tab.get_by_role("button", name="Start the check").click()
    label(tab, is_match, DEFAULT_SIZE)
    tab.get_by_role("button", name="Show the estimate").click()
    tab.get_by_text("What this cannot see").wait_for()
    picture(tab, "audit", 560)
    go(tab, "Train deeper")
    tab.get_by_role("button", name="Start").click()
    tab.get_by_text("Before: labels predicted wrongly").wait_for(timeout=TRAINING_MILLISECONDS)
    picture(tab, "deeper", 800)


def repair(tab: Page) -> None:
    tab.get_by_role("button", name="untidy orders").click()
    go(tab, "Review")
    tab.locator("dl.row ins").wait_for()
    picture(tab, "repair", 800)


def columns(tab: Page) -> None:
    tab.get_by_role("button", name="a shared drive").click()
    tab.get_by_role("button", name="Next: Label").wait_for()
    go(tab, "Types")
    tab.locator("[class*=st-key-open-]").first.wait_for()
    picture(tab, "columns", 684)


def main() -> None:
    os.environ["LOGNAME"] = "you"
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, chromium() as browser:
        for walk in (repair, columns, matching):
            walk(new_tab(browser, server.url))


if __name__ == "__main__":
    main()
