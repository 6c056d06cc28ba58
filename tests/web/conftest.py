import itertools
import subprocess
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.progress import SILENT
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer
from halfsaid.web.serve import _listen


@pytest.fixture(scope="session")
def server(small_encoder):
    setup = Setup(model="notes", encoder=small_encoder)
    server = GameServer(setup, None, None, 7, SILENT)
    # Here, so that no page has to outwait a cold cache.
    for game in ("dixit", "dibs"):
        server._kits.get(Rules(game), setup).warm_up()
    return server


@pytest.fixture(scope="session")
def address(server):
    with _listen(0) as listener:
        port = listener.getsockname()[1]
        # Idle connections must outlast the 5 seconds for which httpx would use them again.
        app = create_app(server, port)
        listening = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=60))
        thread = threading.Thread(target=listening.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{port}"
        listening.should_exit = True
        thread.join()


@pytest.fixture
def url(address, server, home):
    # Each test gets the same deals and no old notices, whichever ran before it.
    server._seeds = itertools.count(7)
    server.progress._notices.clear()
    return address


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def spoken(tmp_path_factory):
    """A WAV file of "the moon is shining"."""
    path = tmp_path_factory.mktemp("speech") / "moon.wav"
    subprocess.run(["espeak-ng", "-s", "130", "-w", path, "the moon is shining"], check=True)
    return path


@pytest.fixture(scope="module")
def browser(chromium, spoken):
    microphone = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={spoken}",
    ]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        # Without a real GPU, Chromium's imitation of one is slower than none.
        yield playwright.chromium.launch(
            executable_path=chromium, args=[*microphone, "--disable-gpu"]
        )


@pytest.fixture(scope="module")
def tab(browser, address):
    """Shared, since opening a window costs more than loading the page."""
    context = browser.new_context(base_url=address, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    tab = context.new_page()
    tab.errors = errors = []
    context.on("console", lambda line: line.type == "error" and errors.append(line.text))
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("request", lambda sent: sent.url.startswith(address) or errors.append(sent.url))
    return tab


@pytest.fixture
def page(tab, url):
    """Fails the test on any console error, or any request that leaves the server."""
    tab.set_viewport_size({"width": 1440, "height": 900})
    tab.errors.clear()
    yield tab
    found = list(tab.errors)
    tab.unroute_all(behavior="ignoreErrors")
    for other in tab.context.pages[1:]:
        other.close()
    tab.goto("about:blank")
    assert found == []
