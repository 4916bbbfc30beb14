"""Cells, headers and names that hold Markdown, HTML or SQL stay text on every page, and no page asks another host."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from sample_data.make_products import products
from sudowoodo.bundled import SAMPLES
from sudowoodo.columns.sources import read_collection
from sudowoodo.project import jobs
from sudowoodo.tables.read import read_table
from sudowoodo.ui.tasks import TASKS
from tests.app.browser import Server, new_tab, settle
from tests.faults.kills import is_running, wait_for

# If a page took any of this for markup, the browser would ask the app for /bait or draw a link to it.
BAIT = "![a](/bait)<img src=/bait>[b](/bait)<a href='/bait'>c</a>');DROP TABLE answers;--"
TAKEN = "[src*=bait], a[href='/bait'], a[*|href='/bait']"


def baited(table):
    return (BAIT + table).add_prefix(BAIT)


def fill_matching(project):
    left, right, matches = products(60)
    project.keep_tables(baited(left), baited(right), id_column=f"{BAIT}id", sources=(BAIT, BAIT))
    labels = (BAIT + matches.head(4)).assign(label=1)
    project.answers.add(pd.concat([labels, labels.head(1).assign(label=0)]), BAIT, "labelling")
    project.answers.add(labels.head(1), "someone else", "labelling")


def fill_repair(project):
    dirty, clean = (baited(read_table(SAMPLES / "repair" / name).head(100)) for name in ("dirty.csv", "clean.csv"))
    project.keep_table(dirty, BAIT)
    project.ledger().add_examples(clean.head(15).assign(_row=range(1, 16)), BAIT)


def fill_columns(project):
    tables = {f"{BAIT}{seed}": baited(products(20, seed)[0]) for seed in range(4)}
    project.add_tables(read_collection(tables).columns)
    project.recipe = replace(project.recipe, encoder="ngram")
    first, second = project.columns().index[[1, 7]]
    project.name_columns({first: BAIT}, BAIT)
    project.answers.add(pd.DataFrame({"left_id": [first], "right_id": [second], "label": [1]}), BAIT, "labelling")


FILL = {"match": fill_matching, "repair": fill_repair, "columns": fill_columns}


def each_view(tab):
    """The page as it opens, then with each of its tabs and segmented buttons chosen."""
    page = tab.get_by_test_id("stMain")
    views = page.locator("[role=tab]:visible, [data-testid=stButtonGroup] button:visible")
    page.locator("h1").wait_for()
    settle(tab)
    yield page
    chosen = 1
    while chosen < views.count():
        views.nth(chosen).click()
        tab.wait_for_timeout(100)
        settle(tab)
        yield page
        chosen += 1


@pytest.mark.parametrize("spec", TASKS, ids=lambda spec: spec.project.TASK)
def test_markup_stays_text_and_nothing_leaves_this_computer(tmp_path, browser, spec):
    project = spec.project.at(tmp_path / "project", BAIT)
    FILL[project.task](project)
    jobs.start(project, "pretrain")
    wait_for(lambda: not is_running(project))
    unwanted, showing = [], set()

    def stop(route):
        unwanted.append(route.request.url)
        route.abort()

    with Server(tmp_path) as server:
        tab = new_tab(browser, "about:blank")
        tab.route(lambda url: not url.startswith(server.url) or "/bait" in url, stop)
        tab.goto(f"{server.url}/?project=project")
        for step in [None, *spec.steps]:
            if step:
                tab.get_by_test_id("stSidebar").locator(f"a[href^='{step.page}?']").click()
                expect(tab).to_have_url(f"{server.url}/{step.page}?project=project")
            for page in each_view(tab):
                assert not tab.locator(TAKEN).count(), step
                assert "Something went wrong" not in page.inner_text(), step
                if BAIT[:30] in page.text_content():
                    showing.add(step)
    assert unwanted == []
    assert len(showing) > 2
