"""Who can reach the app. Every server here listens on loopback."""

import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from sample_data.make_customers import customers
from sudowoodo.cli import main
from sudowoodo.project.matching import MatchingProject
from tests.app.browser import Server, new_tab, settle
from tests.safety.provider import Provider

TEAM_HOST = "team.localhost"  # Browsers take any name under .localhost for this computer.
SECRETS = """
[auth]
redirect_uri = "{url}/oauth2callback"
cookie_secret = "for this test only"
client_id = "test"
client_secret = "test"
server_metadata_url = "{provider}/.well-known/openid-configuration"
[team]
members = ["*@example.com"]
"""
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class TeamServer(Server):
    def __init__(self, home):
        super().__init__(home, "--host", TEAM_HOST)
        self.url = f"http://{TEAM_HOST}:{self.port}"

    def status(self, path, **headers):
        return super().status(path, Host=TEAM_HOST, **headers)


def test_by_default_only_this_computer_gets_in_and_only_under_its_own_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(tmp_path) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        for path, headers, welcome in [("/", {}, 200), ("/_stcore/stream", WEBSOCKET, 101)]:
            assert server.status(path, **headers, Origin=server.url) == welcome
            assert server.status(path, **headers, Host=f"other.example:{server.port}") in (400, 403)
            assert server.status(path, **headers, Origin="http://other.example") == 403
            assert server.status(path, **headers, Origin=f"http://127.0.0.1:{server.port + 1}") == 403


def test_another_address_needs_a_host_name():
    with pytest.raises(SystemExit, match="--address needs --host"):
        main(["app", "--address", "127.0.0.1"])


@pytest.fixture
def team_server(tmp_path, monkeypatch):
    MatchingProject.at(tmp_path / "secret", "Secret plans").keep_tables(customers(20)[0])
    monkeypatch.chdir(tmp_path)
    return TeamServer(tmp_path)


def assert_shut_out(tab, words):
    expect(tab.get_by_text(words)).to_be_visible()
    settle(tab)
    assert "Secret plans" not in tab.content() and not tab.get_by_test_id("stFileUploader").count()


def test_a_team_app_without_sign_in_shows_nothing_even_by_a_deep_link(team_server, browser):
    with team_server:
        # On a server's first visit, Streamlit may run a page by itself and skip app.py.
        assert_shut_out(new_tab(browser, f"{team_server.url}/tables?project=secret"), "needs sign-in")


def test_only_members_get_past_the_sign_in(team_server, browser, tmp_path):
    with Provider() as provider:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit/secrets.toml").write_text(SECRETS.format(url=team_server.url, provider=provider.url))

        def sign_in(email):
            provider.email, tab = email, new_tab(browser, f"{team_server.url}/tables?project=secret")
            assert_shut_out(tab, "Sign in")
            tab.get_by_role("button", name="Sign in").click()
            return tab

        with team_server:
            assert_shut_out(sign_in("ann@example.com.example.org"), "not a member")
            expect(sign_in("ann@example.com").get_by_text("Secret plans").first).to_be_visible()


def test_the_watch_on_connections_sees_an_attempt(no_process_reaches_out):
    announce = "import sys; sys.audit('socket.getaddrinfo', 'other.example')"  # The event alone; nothing is looked up.
    assert subprocess.run([sys.executable, "-c", announce], capture_output=True).returncode
    assert "other.example" in no_process_reaches_out.read_text()
    no_process_reaches_out.write_text("")
