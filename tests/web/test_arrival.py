"""A real server with no models, and a hub of our own on loopback."""

import contextlib
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER
from halfsaid.models.runtime import hub, hub_cache
from tests.hub_server import serving
from tests.web.player import press

DIXIT = {"rules": {"game": "dixit", "players": 3, "first": 0}}
DIBS = {"rules": {"game": "dibs", "players": 4, "first": 0}}


@pytest.fixture
def our_hub(home, tmp_path, monkeypatch, default_clip):
    monkeypatch.delenv("HALFSAID_ENCODER", raising=False)
    snapshots = {repo: hub.fetch(repo).parent for repo in (DEFAULT_ENCODER, DEFAULT_CLIP)}
    with serving(monkeypatch, tmp_path / "hub") as served:
        for repo, snapshot in snapshots.items():
            served.mirror(snapshot, repo)
        yield served


@contextlib.contextmanager
def playing(*options):
    command = [sys.executable, "-m", "halfsaid", "play", "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = server.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api", timeout=120, trust_env=False) as client:
                client.get("/lobby")
                client.server, client.page_url = server, url
                yield client
        finally:
            server.kill()


def post(client, path, **body):
    return client.post(path, json=body).raise_for_status().json()


def progress_when(client, holds):
    deadline = time.monotonic() + 240
    while not holds(now := client.get("/progress").json()):
        assert time.monotonic() < deadline, now
        time.sleep(0.05)
    return now


def test_a_deck_with_notes_starts_at_once_and_its_models_come_in_the_end(
    our_hub, bare_deck, tmp_path
):
    deck = shutil.copytree(bare_deck, tmp_path / "noted")
    notes = "".join(f"c{n:02},A coloured stripe,winter;stripe {n}\n" for n in range(24))
    (deck / "cards.csv").write_text(f"card,description,themes\n{notes}", "utf-8")
    options = "--deck", deck, "--players", 3, "--model", "notes"
    our_hub.status, our_hub.hold_at = 503, 5_000_000
    with playing(*options) as client:
        game = f"/games/{post(client, '/games', **DIXIT)['id']}"
        failed = progress_when(client, lambda now: now["models"]["state"] == "failed")
        assert "HTTP 503" in failed["models"]["cause"]
        assert "no models" in client.get(game).json()["notice"]
        # Unasked, it tries again.
        our_hub.status = 200
        slow = progress_when(client, lambda now: now["models"]["fetched"] > 4_000_000)["models"]
        assert (slow["state"], slow["size"] // 10**6) == ("downloading", 438)

        # Dibs waits for that model no more than Dixit does.
        dibs = client.get(f"/games/{post(client, '/games', **DIBS)['id']}").json()
        name = {"type": "name", "thing": "a clockwork wombat"}
        post(client, f"/games/{dibs['id']}/move", state=dibs["state"], move=name)
        assert "let through" in post(client, f"/games/{dibs['id']}/answer")["notice"]

    our_hub.hold_at = None
    with playing(*options) as client:
        assert post(client, f"{game}/answer")["sources"] == ["notes (spelling)"]
        progress_when(client, lambda now: now["models"]["state"] == "ready" and now["sources"])
        for path in (game, f"/games/{post(client, f'{game}/rematch')['id']}"):
            now = post(client, f"{path}/answer")
            assert (now["sources"], now["notice"]) == ([f"notes ({DEFAULT_ENCODER})"], None)
    assert our_hub.sent < slow["size"] + 3_000_000
    assert not hub_cache.ModelFolder(DEFAULT_ENCODER).partials()


def test_a_deck_that_needs_clip_holds_up_nothing_and_the_page_can_steer_it(
    our_hub, bare_deck, browser
):
    our_hub.status, our_hub.hold_at = 403, 1_000_000
    with (
        playing("--deck", bare_deck, "--players", 3, "--no-downloads") as client,
        browser.new_page() as page,
        ThreadPoolExecutor() as pool,
    ):
        page.goto(client.page_url)
        home = page.locator(".readiness")
        expect(home).to_contain_text("downloads are turned off")
        assert not our_hub.asked
        press(page, "Turn downloads on")
        expect(home).to_contain_text("HTTP 403")
        our_hub.status = 200
        press(page, "Try again")
        expect(home).to_contain_text("Downloading the picture model (1.5 GB)")

        press(page, "Play Dixit")
        cancel = page.locator(".patience").get_by_role("button", name="Cancel")
        expect(cancel).to_be_visible()
        assert post(client, "/games", **DIBS)["id"]
        cancel.click()
        expect(page.locator(".toast")).to_contain_text("cancelled")
        assert [game["game"] for game in client.get("/games").json()["games"]] == ["dibs"]

        if sys.platform != "win32":
            waiting = pool.submit(client.post, "/games", json=DIXIT)
            progress_when(client, lambda now: now["is_loading"])
            client.server.send_signal(signal.SIGINT)
            assert client.server.wait(60) == 0
            assert "cancelled" in waiting.result().json()["error"]
