"""A guest's game in the engines that most phones have. Playwright can drive neither of Debian's."""

import os
import shutil
import subprocess

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver

from tests.web.friends.evening import until
from tests.web.player import ASKED

pytestmark = pytest.mark.browser

CSS = "css selector"
WATCH_FOR_ERRORS = """
    const errors = document.documentElement.dataset;
    errors.errors = "";
    addEventListener("error", ({ message }) => (errors.errors += message));
    addEventListener("unhandledrejection", ({ reason }) => (errors.errors += reason));
"""


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"This test needs {names[0]} on the PATH."
    return path


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    """With no localStorage, as in some apps' own browsers."""
    # Without this, Firefox asks Mozilla for its settings whatever the preferences say.
    monkeypatch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")
    preferences = {
        "dom.storage.enabled": False,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "ui.prefersReducedMotion": 1,
        # Marionette's own choice imitates a GPU, which is slower than having none.
        "gfx.webrender.all": False,
    }
    browser = Marionette(
        bin=program("firefox-esr", "firefox"),
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=preferences,
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=500, height=900)
        browser.get = browser.navigate
        yield browser
    finally:
        browser.cleanup()


@pytest.fixture
def display():
    """A screen for WebKit, which has no headless mode."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "800x1000x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def webkit(display, tmp_path):
    (tmp_path / "gtk-3.0").mkdir()
    (tmp_path / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    environment = os.environ | {
        "DISPLAY": display,
        "XDG_CONFIG_HOME": str(tmp_path),
        "GIO_USE_PROXY_RESOLVER": "dummy",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    options = webdriver.WebKitGTKOptions()
    # The driver then starts the browser that it was built with.
    options.to_capabilities = lambda: {"browserName": "MiniBrowser"}
    with webdriver.WebKitGTK(options, service) as browser:
        browser.set_window_size(500, 900)
        yield browser


class Guest:
    """What Marionette and Selenium have in common."""

    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return until(lambda: self.browser.find_elements(CSS, selector))[0]

    def read(self, selector, what="textContent"):
        script = f"return document.querySelector('{selector}')?.{what} ?? null"
        return self.browser.execute_script(script)

    def begin_watching(self):
        self.browser.execute_script(WATCH_FOR_ERRORS)

    def move(self, phase):
        if phase in ("tell", "give", "vote"):
            self.find(".card[aria-pressed=false]").click()
        if phase == "tell":
            self.find(".composer input").send_keys("a quiet night")
        self.find(".dock .primary").click()
        until(lambda: self.read(ASKED, "dataset.phase") != phase)


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_a_guest_joins_reloads_and_plays_to_the_end(evening, engine, request):
    browser = request.getfixturevalue(engine)
    ana = Guest(browser)
    host = evening.invite(2, {"waits_for_host": True}, game="dixit", players=4, rounds=2, first=1)
    browser.get(host.made["link"])
    ana.find(".name-and-face input[type=text]").send_keys("Ana")
    ana.find(".name-and-face [type=submit]").click()
    ana.find(".waiting-room")

    # Neither a reload nor the link gives her a second seat.
    browser.refresh()
    ana.find(".waiting-room")
    browser.get("about:blank")
    browser.get(host.made["link"])
    ana.find(".waiting-room")
    ana.begin_watching()
    kinds = [seat["kind"] for seat in host.look()["friends"]["seats"]]
    assert kinds == ["host", "guest", "open", "bot"]

    host.post("start").raise_for_status()

    def asked():
        if (now := host.look())["your_turn"]:
            host.play(now)
        return ana.read(ASKED, "dataset.phase")

    met = []
    while (phase := until(asked)) != "over":
        met.append(phase)
        until(lambda: ana.read(".stage .card img", "naturalWidth"))
        ana.move(phase)
    assert met == ["tell", "reveal", "give", "vote", "reveal"]
    now = host.look()
    assert now["view"]["history"][0]["clue"] == "a quiet night"
    assert ana.read(".standings .own .points") == str(now["view"]["scores"][1])
    assert ana.read("html", "dataset.errors") == ""
