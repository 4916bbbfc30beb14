from dataclasses import replace

import pytest

from sample_data.make_columns import generate
from sudowoodo.columns.sources import read_collection
from sudowoodo.project.columns import ColumnsProject
from sudowoodo.ui.columns import COLUMNS
from tests.app.headless import click, open_page, text_of


@pytest.fixture
def project(home):
    project = home.create(ColumnsProject, "Drive")
    project.add_tables(read_collection(generate(8)[0]).columns)
    project.recipe = replace(project.recipe, encoder="ngram")
    project.load()
    return project


def open_first_type(project):
    app = open_page("column_types", project)
    return next(button for button in app.button if (button.key or "").startswith("open-")).click().run()


def test_every_page_draws_a_prepared_project(project):
    for step in COLUMNS.steps:
        assert not open_page(step.page, project).error, step.page


def test_the_slider_is_kept_and_changes_the_number_of_types(project):
    app = open_page("column_types", project)
    usual = app.text_input[0].label
    app.slider[0].set_value(-5).run()
    assert project.get("detail") == -5
    assert app.text_input[0].label != usual


def test_a_type_can_be_named_split_and_forgotten_and_each_edit_undone(project):
    app = open_first_type(project)
    app.text_input[0].set_value("![x](y)")
    assert "![x](y)" in text_of(click(app, "Save name"))
    assert not any("![x](y)" in line.value for line in app.markdown)
    named = project.names()
    assert set(named.values()) == {"![x](y)"}
    click(app, "Split in two")
    assert set(project.names().values()) == {"![x](y)", "![x](y) (2)"}
    click(app, "Undo")
    assert project.names() == named
    click(app, "Forget name")
    assert project.names() == {}


def test_a_bad_name_is_explained_and_not_kept(project):
    app = open_first_type(project)
    app.text_input[0].set_value(" ")
    assert "needs 1 to" in text_of(click(app, "Save name"))
    assert project.names() == {}


def test_names_wait_for_a_table_that_is_removed_and_comes_back(project):
    columns = project.columns()
    project.name_columns({columns.index[0]: "mine"}, "tester")
    project.remove_tables([columns.table.iloc[0]])
    assert "mine" not in set(project.load().clusters().name)
    project.add_tables(columns)
    assert project.load().clusters().name[columns.index[0]] == "mine"
