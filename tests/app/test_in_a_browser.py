"""Matching from upload to download, in Chromium, on a server that is killed midway."""

import shutil

import pytest
from playwright.sync_api import expect

from sudowoodo.bundled import SAMPLES
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.read import read_table
from tests.app.browser import Server, chromium, go, new_tab, pair_on_screen, press, settle, wait_for_another

SAMPLE = SAMPLES / "link"
TRUTH = set(read_table(SAMPLE / "matches.csv").itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def label(tab, count):
    given = {}
    for _ in range(count):
        pair = pair_on_screen(tab)
        given[pair] = int(pair in TRUTH)
        press(tab, "y" if pair in TRUTH else "n")
    return given


def test_from_upload_to_download_through_a_reload_and_a_crash(server, browser):
    tab, elsewhere = new_tab(browser, server.url), []
    tab.on(
        "request", lambda request: request.url.startswith((server.url, "blob:", "data:")) or elsewhere.append(request)
    )
    # The tasks' columns can render in any order, so the first button is matching's only once all are there.
    start_buttons = tab.get_by_role("button", name="Start with your own files")
    expect(start_buttons).to_have_count(3)
    start_buttons.first.click()
    tab.get_by_label("What shall it be called?").fill("Shop")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("to find its duplicates")).to_be_visible()
    for place, name in enumerate(["left.csv", "right.csv"]):
        tab.locator("input[type=file]").nth(place).set_input_files(SAMPLE / name)
        expect(tab.get_by_role("tab", name="600 rows")).to_have_count(place + 1)
    for button in ("Link these two tables", "Next: Pre-train", "Start"):
        tab.get_by_role("button", name=button).press("Enter")
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    server.kill()  # The job outlives the server.
    server.start()
    tab.reload()
    tab.get_by_role("button", name="Next: Label").press("Enter")

    given = label(tab, 4)
    slip = pair_on_screen(tab)
    press(tab, "u")
    press(tab, "z")
    assert pair_on_screen(tab) == slip
    given |= label(tab, 2)
    tab.reload()
    given |= label(tab, 3)
    server.kill()
    server.start()
    tab.reload()
    expect(tab.get_by_text("9 answers")).to_be_visible()
    given |= label(tab, 3)
    stored = MatchingProject(server.home / "shop-1").answers.history()
    assert stored[["left_id", "right_id", "label"]].values.tolist() == [[*pair, label] for pair, label in given.items()]
    assert len(given) == 12

    go(tab, "Review")
    expect(tab.get_by_role("columnheader", name="Evidence")).to_be_visible()
    rejected = pair_on_screen(tab)
    press(tab, "n")
    go(tab, "Export")
    expect(tab.get_by_text("which begin like this")).to_be_visible()
    settle(tab)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV", exact=True).press("Enter")
    found = set(
        read_table(download.value.path(), "matches.csv")[["left_id", "right_id"]].itertuples(index=False, name=None)
    )
    assert all((pair in found) == label for pair, label in {**given, rejected: 0}.items())
    assert len(found & TRUTH) > len(TRUTH) / 2
    assert not elsewhere


def test_four_browsers_label_at_once_and_get_different_pairs(server, browser, prepared_once):
    project = MatchingProject(shutil.copytree(prepared_once / "deduplicated", server.home / "shared"))
    tabs = {name: new_tab(browser, f"{server.url}/label?project=shared&as={name}") for name in "abcd"}
    given = []
    for _ in range(3):
        shown = {name: pair_on_screen(tab) for name, tab in tabs.items()}
        for tab in tabs.values():
            settle(tab)
        for tab in tabs.values():
            tab.keyboard.press("n")
        for name, tab in tabs.items():
            wait_for_another(tab, shown[name])
        given += [[*pair, name] for name, pair in shown.items()]
    assert sorted(project.answers.latest()[["left_id", "right_id", "author"]].values.tolist()) == sorted(given)


def test_rows_are_added_by_a_job_and_taken_back(server, browser):
    records = SAMPLES / "dedupe" / "records.csv"
    project = MatchingProject.at(server.home / "monthly")
    project.keep_tables(read_table(records)[:950], id_column="id")
    project.load()
    tab = new_tab(browser, f"{server.url}/new_rows?project=monthly")
    tab.locator("input[type=file]").set_input_files(records)
    tab.get_by_role("button", name="Add 50 rows").click()
    expect(tab.get_by_text("What records.csv changed")).to_be_visible()
    tab.reload()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV").click()
    assert (read_table(download.value.path()).row == "new").sum() == 50
    for button in ("Take back this addition", "Take it back"):
        tab.get_by_role("button", name=button).click()
    expect(tab.get_by_text("What records.csv changed")).to_have_count(0)
    assert project.prepared and len(project.table("left")) == 950
    tab.close()
