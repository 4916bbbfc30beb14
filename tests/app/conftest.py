import shutil
from contextlib import suppress

import pytest
from streamlit import config

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import InputError
from sudowoodo.bundled import ROOT
from sudowoodo.project import jobs
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.store import Project
from sudowoodo.project.workspace import HOME_VARIABLE, Workspace


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty workspace that the app shows, with the app's own Streamlit settings."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    monkeypatch.chdir(ROOT)
    config.get_config_options(force_reparse=True)
    workspace = Workspace.from_environment()
    yield workspace
    for folder in workspace.folders().values():
        with suppress(InputError):
            jobs.cancel(Project(folder))


@pytest.fixture(scope="session")
def prepared_once(tmp_path_factory):
    left, right, _ = products(80, 0)
    tables = {"linked": (left, right), "deduplicated": (customers(120, 0)[0],)}
    for name, given in tables.items():
        project = MatchingProject.at(tmp_path_factory.getbasetemp() / name)
        project.keep_tables(*given, id_column="id")
        project.load()
    return tmp_path_factory.getbasetemp()


@pytest.fixture
def linked(home, prepared_once):
    return MatchingProject(shutil.copytree(prepared_once / "linked", home.home / "linked"))


@pytest.fixture
def deduplicated(home, prepared_once):
    return MatchingProject(shutil.copytree(prepared_once / "deduplicated", home.home / "deduplicated"))
