"""The New rows page, and Review after an addition."""

import pytest

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo.progress import silent
from sudowoodo.project import jobs, reuse
from tests.app.headless import click, open_page, open_tab, pair_in, text_of

OTHERS = customers(30, 1)[0]


@pytest.fixture(autouse=True)
def jobs_run_at_once(monkeypatch):
    def start(project, name, **arguments):
        project.database.after_commit(lambda: getattr(project, name)(silent, **arguments))

    monkeypatch.setattr(jobs, "start", start)


def upload(app, table, place=0):
    app.file_uploader[place].set_value(("may.csv", table.to_csv(index=False).encode(), "text/csv"))
    return app


def test_reused_ids_are_asked_about_and_the_changes_are_listed(deduplicated):
    app = upload(open_page("new_rows", deduplicated), OTHERS).run()
    assert "other records than the project" in app.radio[0].label and not deduplicated.additions.all()
    assert "30 new, 0 corrected" in text_of(app.radio[0].set_value("new").run())
    assert "What may.csv changed" in text_of(click(app, "Add 30 rows"))
    assert set(app.dataframe[0].value.query("row == 'new'").id) == set(OTHERS.id + "-2")
    assert not deduplicated.attachments("waiting")


def test_review_shows_only_what_an_addition_changed(deduplicated):
    copy = deduplicated.table("left")[:1].assign(id="copy")
    members = set(reuse.Reuse(deduplicated).add(reuse.NewFile(copy)).changes.table().id)
    app = open_page("review", deduplicated)
    assert len(app.dataframe[0].value) == 1 and set(pair_in(app)) <= members
    assert len(app.toggle[0].set_value(False).run().dataframe[0].value) > 1


def test_another_file_is_linked_with_the_projects_other_table(linked):
    app = open_tab(open_page("new_rows", linked), "new-rows-tab", "Match other files")
    open_tab(upload(app, products(80, 0)[0][:20]), "new-rows-tab", "Match other files")
    app.session_state["new-rows-tab"] = "Match other files"
    assert "matches" in text_of(click(app, "Match them")) and "right: " in app.dataframe[0].value.columns[-1]
    assert not linked.additions.all()
