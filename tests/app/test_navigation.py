import pytest

from sudowoodo.project.matching import MatchingProject
from sudowoodo.ui.tasks import TASKS
from tests.app.headless import open_page, text_of

PAGES = [(spec, step.page) for spec in TASKS for step in spec.steps]


@pytest.mark.parametrize("page", sorted({page for _, page in PAGES}))
def test_without_a_project_every_page_leads_to_the_projects(home, page):
    app = open_page(page)
    assert "No project is open" in text_of(app)
    assert app.main.page_link[0].value == "Go to Projects"


@pytest.mark.parametrize(("spec", "page"), PAGES, ids=[f"{spec.project.TASK}-{page}" for spec, page in PAGES])
def test_in_an_empty_project_every_page_asks_for_a_table_or_links_to_where_to_give_one(home, spec, page):
    app = open_page(page, home.create(spec.project, "Empty"))
    assert not app.error
    assert app.file_uploader if page == spec.steps[0].page else app.info and app.main.page_link


def test_a_link_cannot_name_a_folder_outside_the_workspace(home, tmp_path):
    MatchingProject.at(tmp_path / "private")
    home.create(MatchingProject, "Mine")
    app = open_page("tables")
    app.query_params["project"] = "../private"
    assert "No project is open" in text_of(app.run())
