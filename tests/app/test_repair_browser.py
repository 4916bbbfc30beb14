from playwright.sync_api import expect

from sudowoodo import read_table
from sudowoodo.bundled import SAMPLES
from tests.app.browser import Server, chromium, go, new_tab, settle

SAMPLE = SAMPLES / "repair"


def press(tab, name):
    settle(tab)
    tab.get_by_role("button", name=name).first.click()


def downloaded(tab, name, folder):
    settle(tab)
    with tab.expect_download() as download:
        tab.locator(f".st-key-download-{name}-csv button").click()
    download.value.save_as(folder / f"{name}.csv")
    return read_table(folder / f"{name}.csv")


def test_from_upload_to_the_approved_export(tmp_path):
    dirty, clean = (read_table(SAMPLE / f"{name}.csv") for name in ("dirty", "clean"))
    with Server(tmp_path / "home") as server, chromium() as browser:
        tab = new_tab(browser, server.url)
        tab.locator(".st-key-start-repair button").click()
        press(tab, "Create")
        expect(tab.get_by_text("Upload the table to repair")).to_be_visible()
        tab.locator("input[type=file]").set_input_files(SAMPLE / "dirty.csv")
        press(tab, "Repair this table")

        expect(tab.get_by_text("0 rows checked")).to_be_visible()
        tab.get_by_text("Work in a spreadsheet instead").click()
        tab.locator("input[type=file]").set_input_files(SAMPLE / "examples.csv")
        expect(tab.get_by_text("20 rows checked: enough")).to_be_visible()
        press(tab, "Next: Review")

        expect(tab.locator("dl.row ins")).to_be_visible()
        press(tab, "Reject all")
        press(tab, "Undo")
        expect(tab.get_by_role("button", name="Undo: 20 rows checked")).to_be_visible()
        press(tab, "Approve all")
        expect(tab.get_by_role("button", name="cells approved")).to_be_visible()

        go(tab, "Export")
        expect(tab.get_by_text("that you have not reviewed")).to_be_visible()
        repaired, log = (downloaded(tab, name, tmp_path) for name in ("repaired", "changes"))
        press(tab, "Start a matching project")
        expect(tab.get_by_text("dirty (repaired)").first).to_be_visible()

    changed = repaired != dirty
    assert changed.sum(axis=None) == len(log) > 100
    assert not (changed & (repaired != clean)).any(axis=None)
    assert changed[20:].any().sum() == 1  # One pattern was approved, and nothing else was applied.
    assert set(log.action) == {"example", "approved"}
