from playwright.sync_api import expect

from sudowoodo import read_table
from sudowoodo.bundled import SAMPLES
from tests.app.browser import Server, chromium, go, new_tab, press, settle

SAMPLE = SAMPLES / "columns"


def click(tab, name):
    settle(tab)
    tab.get_by_role("button", name=name).first.click()


def test_from_a_zip_to_a_named_exported_catalogue(tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    with Server(tmp_path / "home") as server, chromium() as browser:
        tab = new_tab(browser, server.url)
        tab.locator(".st-key-start-columns button").click()
        click(tab, "Create")
        expect(tab.get_by_text("Files or zips")).to_be_visible()
        tab.locator("input[type=file]").first.set_input_files([SAMPLE / "tables.zip", tmp_path / "broken.xlsx"])
        click(tab, "Add 2 files")
        expect(tab.get_by_text("1 file could not be read")).to_be_visible()
        click(tab, "Next: Pre-train")

        tab.get_by_text("By spelling").click()
        click(tab, "Start")
        click(tab, "Next: Label")
        press(tab, "n")

        go(tab, "Types")
        tab.get_by_placeholder("Search by value").fill("@gmail")
        expect(tab.locator("[class*=st-key-open-]")).to_have_count(1)
        settle(tab)
        tab.locator("[class*=st-key-open-] button").click()
        tab.get_by_role("textbox", name="Name", exact=True).fill("E-mail address")
        click(tab, "Save name")
        expect(tab.get_by_text("Named", exact=True)).to_be_visible()
        for view in ("Graph", "Map"):
            tab.get_by_role("tab", name=view).click()
            expect(tab.get_by_role("tabpanel", name=view).locator(".js-plotly-plot, .graph")).to_be_visible()

        click(tab, "All types")
        expect(tab.get_by_placeholder("Search by value")).to_have_value("@gmail")
        tab.reload()
        tab.get_by_placeholder("Search by value").fill("e-mail address")
        expect(tab.get_by_role("button", name="E-mail address")).to_be_visible()
        go(tab, "Export")
        with tab.expect_download() as download:
            tab.locator(".st-key-download-catalogue-columns-csv button").click()
        download.value.save_as(tmp_path / "catalogue.csv")

    both = read_table(tmp_path / "catalogue.csv").merge(read_table(SAMPLE / "types.csv"), how="outer")
    assert both.notna().all(axis=None)
    assert (both.name == "E-mail address").equals(both.type == "email")
