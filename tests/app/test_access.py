import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from sudowoodo.ui.session import page_file
from tests.app.headless import ENTRY, text_of

SET_UP = {"auth": {"cookie_secret": "x"}, "team": {"members": ["*@Example.org"]}}


@pytest.fixture(params=[("server.address", "0.0.0.0"), ("server.allowedHosts", ["data.example.org"])])
def open_to_others(request, home):
    """Only the setting changes: AppTest listens nowhere."""
    config.set_option(*request.param)
    yield
    config.get_config_options(force_reparse=True)


@pytest.mark.parametrize(
    ("secrets", "user", "said"),
    [
        ({"other": 1}, {}, "not set up"),
        ({"auth": SET_UP["auth"]}, {"is_logged_in": True, "email": "a@example.org"}, "not set up"),
        (SET_UP, {"is_logged_in": False}, "Sudowoodo"),
        (SET_UP, {"is_logged_in": True, "email": "a@example.com"}, "not a member"),
        (SET_UP, {"is_logged_in": True, "email": "a@example.org", "email_verified": False}, "not a member"),
        (SET_UP, {"is_logged_in": True, "email": "a@example.org"}, "Upload **one** table"),
    ],
)
def test_a_deep_link_from_another_computer_shows_data_to_members_only(linked, open_to_others, secrets, user, said):
    app = AppTest.from_file(ENTRY, default_timeout=120)
    app.secrets, app.user, app.query_params["project"] = secrets, user, "linked"
    app.run().switch_page(page_file("tables")).run()
    assert not app.exception and said in text_of(app)
    assert bool(app.dataframe) == bool(app.sidebar.page_link) == said.startswith("Upload")
