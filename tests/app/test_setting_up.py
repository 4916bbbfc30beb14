"""The Projects, Tables and Pre-train pages."""

import psutil
import pytest

from sudowoodo.bundled import SAMPLES
from sudowoodo.project import jobs, workspace
from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui.matching import MATCHING
from tests.app.headless import click, open_page, steps_in, text_of

AFTER_PRETRAINING = [step.page for step in MATCHING.steps[2:]]


def upload(app, place, name, content):
    app.file_uploader[place].upload(name, content).run()
    assert not app.exception
    return app


def test_a_sample_opens_with_its_job_running_which_can_be_cancelled_or_killed_and_started_again(home):
    app = click(open_page("projects"), "Try a sample: two product lists")
    project = MatchingProject(*home.folders().values())
    assert project.tables()["right"].row_count == 600
    app = open_page("pretrain", project)
    assert app.progress and "running" in steps_in(app)
    assert "was cancelled" in text_of(click(app, "Cancel"))
    click(app, "Start")
    process = psutil.Process(project.database.rows("SELECT pid FROM jobs")[0][0])
    process.kill()
    psutil.wait_procs([process])
    assert "stopped from outside" in text_of(app.run()) and not project.prepared
    click(app, "Start")
    assert jobs.status(project, "pretrain").state == jobs.RUNNING


@pytest.mark.parametrize("page", AFTER_PRETRAINING)
def test_until_pretraining_is_done_later_pages_link_to_it(linked, page, monkeypatch):
    linked.start_afresh()
    monkeypatch.setattr(jobs, "status", lambda project, name: jobs.Job(jobs.RUNNING))
    app = open_page(page, linked)
    assert app.main.page_link[0].value == "Go to Pre-train" and "running" in steps_in(app)


def test_a_failed_job_gives_its_reason(linked, monkeypatch):
    linked.start_afresh()
    monkeypatch.setattr(jobs, "status", lambda project, name: jobs.Job(jobs.FAILED, error="no space left"))
    assert "failed: no space left" in text_of(open_page("pretrain", linked))


def test_ignoring_a_column_makes_pretraining_out_of_date(linked):
    assert "has studied your tables" in text_of(open_page("pretrain", linked))
    app = open_page("tables", linked)
    app.multiselect[0].select("in_stock").run()
    assert linked.get("ignore") == ["in_stock"] and "out of date" in steps_in(app)


def test_the_pairing_of_columns_can_be_changed_and_put_back(linked):
    linked.update(fields=[[["brand"], ["manufacturer"]]])
    app = open_page("tables", linked)
    assert "both its sides" in text_of(app.multiselect[3].set_value(["name", "model"]).run())
    app.multiselect[4].select("description").run()
    assert linked.build().fields == [(("brand",), ("manufacturer",)), (("name", "model"), ("description",))]
    click(app, "Back to the suggestion")
    assert linked.prepared


def test_an_upload_is_kept_only_once_it_can_be_read_and_its_ids_are_sound(home):
    project = home.create(MatchingProject, "Mine")
    app = upload(open_page("tables", project), 0, "![x](y).csv", b"a,b\n1,2\n1,2,3,4\n5,6\n")
    assert "line 3" in app.error[0].value and "![x]" not in app.error[0].value and not app.main.button
    app = upload(open_page("tables", project), 0, "customers.csv", (SAMPLES / "dedupe/records.csv").read_bytes())
    choice = next(box for box in app.selectbox if box.label.startswith("Which column"))
    assert choice.value == "id"
    choice.select("city").run()
    assert "'city'" in text_of(click(app, "Find duplicates")) and not project.tables()
    next(box for box in app.selectbox if box.label.startswith("Which column")).select("id").run()
    click(app, "Find duplicates")
    assert project.id_columns == ("id", "id") and project.tables()["left"].source == "customers.csv"
    click(upload(app, 0, "customers.csv", (SAMPLES / "dedupe/records.csv").read_bytes()), "Find duplicates")
    assert [button.label for button in app.main.button] == ["Next: Pre-train"]


def test_rename_restore_and_delete(home, linked):
    app = click(open_page("projects"), "Rename")
    app.text_input[0].set_value("*Shop*")
    app.form_submit_button[0].click().run()
    assert linked.name == "*Shop*"
    click(upload(open_page("projects"), 0, "shop.zip", workspace.pack(linked)), "Restore")
    assert len(home.folders()) == 2
    app = click(open_page("projects"), "Delete")
    assert len(home.folders()) == 2
    click(app, "Delete for good")
    assert len(home.folders()) == 1


def test_a_project_from_a_newer_version_is_named_and_the_others_still_open(linked, deduplicated):
    linked.database.change("PRAGMA user_version = 99")
    app = open_page("projects")
    assert "newer Sudowoodo" in app.error[0].value
    assert [button.key for button in app.button if button.label == "Open"] == ["open-deduplicated"]
