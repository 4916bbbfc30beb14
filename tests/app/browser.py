"""The real app in a real browser: a server on a free loopback port, and Chromium."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from playwright.sync_api import expect, sync_playwright

PATIENCE_SECONDS = 120
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Server:
    """`sudowoodo app`, with its projects in `home`. It can be killed and started again at the same address."""

    def __init__(self, home, *words):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home, self.url = home, f"http://127.0.0.1:{self.port}"
        self._words = ["app", "--no-browser", "--port", str(self.port), "--home", str(home), *map(str, words)]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen([sys.executable, "-m", "sudowoodo", *self._words], stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(OSError):
                if self.status("/_stcore/health") == 200:
                    return
            time.sleep(0.03)
        raise RuntimeError("the app did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def status(self, path, **headers):
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status
        finally:
            connection.close()


@contextmanager
def chromium():
    """The system's Chromium if there is one, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"])


def new_tab(browser, url, **options):
    tab = browser.new_page(viewport={"width": 1280, "height": 800}, **options)
    tab.set_default_timeout(PATIENCE_SECONDS * 1000)
    tab.goto(url)
    return tab


def go(tab, title):
    """Follow the sidebar's link to a page."""
    tab.get_by_test_id("stSidebar").get_by_role("link", name=title).click()


def settle(tab):
    """Wait until the page has been drawn to its end."""
    tab.wait_for_selector(IDLE)
    tab.wait_for_function("!document.querySelector('[data-stale=true], [data-testid=stSkeleton]')")


def pair_on_screen(tab):
    expect(tab.locator("table.pair [data-id]")).to_have_count(2)
    return tuple(tab.eval_on_selector_all("table.pair [data-id]", "ids => ids.map(id => id.dataset.id)"))


def press(tab, key):
    """Press a key and wait for another pair, or for none."""
    before = pair_on_screen(tab)
    settle(tab)
    tab.keyboard.press(key)
    wait_for_another(tab, before)


def wait_for_another(tab, pair):
    shown = "[...document.querySelectorAll('table.pair [data-id]')].map(id => id.dataset.id)"
    tab.wait_for_function(f"before => String({shown}) != String(before)", arg=list(pair))
