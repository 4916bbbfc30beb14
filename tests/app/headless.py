"""The app under Streamlit's AppTest, on a project of the test's own."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from sudowoodo.project.workspace import Workspace
from sudowoodo.ui.session import page_file

ENTRY = Path(__file__).with_name("entry.py")


def open_page(page, project=None):
    """Needs the `home` fixture, in which the project must have been created."""
    app = AppTest.from_file(ENTRY, default_timeout=120)
    if project:
        app.query_params["project"] = Workspace.from_environment().key(project.folder)
    app.run()
    if page != "projects":
        app.switch_page(page_file(page)).run()
    assert not app.exception
    return app


def click(app, label):
    """Press the first button whose label starts so."""
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def text_of(app):
    """All that the page says in words, without the escapes that keep users' text from being read as Markdown."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "success", "warning", "error", "html")
    said = [element.value for kind in kinds for element in app.main.get(kind)]
    return "\n".join([*said, *(bar.text for bar in app.main.progress)]).replace("\\", "")


def open_tab(app, key, title):
    app.session_state[key] = title
    app.run()
    assert not app.exception and not app.error
    return app


def pair_in(app):
    """The ids of the two items that are shown side by side."""
    return tuple(re.findall(r'data-id="(.*?)"', app.main.html[-1].value))


def steps_in(app):
    """The sidebar's links, with their states."""
    return "\n".join(link.value for link in app.sidebar.page_link)
