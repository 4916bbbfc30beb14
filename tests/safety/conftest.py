import os

import pytest

from tests.app.browser import chromium

# Loaded by every Python process that a test starts. It stops an attempt before anything is sent.
WATCH = """
import sys

def watch(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if host not in ("127.0.0.1", "localhost", "::1", None):
        with open({log!r}, "a") as log:
            print(event, host, file=log)
        raise OSError("this test allows no network")

sys.addaudithook(watch)
"""


@pytest.fixture(autouse=True)
def no_process_reaches_out(tmp_path_factory, monkeypatch):
    """Fails the test if a process that it started tried to reach another computer. Gives the log of attempts."""
    folder = tmp_path_factory.mktemp("watch")
    log = folder / "attempts.log"
    log.touch()
    (folder / "sitecustomize.py").write_text(WATCH.format(log=str(log)))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")])))
    for proxy in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(proxy)  # A proxy on this computer would hide the attempt.
    yield log
    assert log.read_text() == ""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
