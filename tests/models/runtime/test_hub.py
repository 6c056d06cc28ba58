"""Against a hub of our own on loopback. In fresh processes: the client reads its settings once."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from halfsaid.models.runtime import hub

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": bytes(range(256)) * 400}
FETCH = """
from halfsaid.models.runtime import hub
from halfsaid.progress import Progress
class Loud(Progress):
    def step(self, task, done, total): print(task, done, total)
try: print(hub.fetch("our/model", progress=Loud()).stat().st_size)
except hub.ModelUnavailable as error: print(error)
"""


@pytest.fixture
def mock_hub(tmp_path):
    state = SimpleNamespace(status=200, cut=False, asked=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked += 1
            listing = [
                {"type": "file", "path": name, "rfilename": name, "size": len(data), "oid": COMMIT}
                for name, data in FILES.items()
            ]
            about = {"id": "our/model", "sha": COMMIT, "siblings": listing}
            name = self.path.rpartition("/")[2]
            body = (
                FILES.get(name) or json.dumps(listing if "/tree/" in self.path else about).encode()
            )
            self.send_response(state.status)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[:1000] if state.cut and name in hub.WEIGHTS else body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "hub"), "NO_PROXY": "*"}

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr

    state.run = run
    yield state
    server.shutdown()
    server.server_close()


def test_a_download_shows_progress_and_is_never_asked_for_again(mock_hub):
    _, said = mock_hub.run("-c", FETCH)
    assert "Downloading our/model 102400 102400" in said
    mock_hub.asked = 0
    assert mock_hub.run("-c", FETCH) == (0, "102400\n")
    assert mock_hub.asked == 0


def test_an_interrupted_download_is_explained_and_can_be_tried_again(mock_hub):
    mock_hub.cut = True
    _, said = mock_hub.run("-c", "import time; time.sleep = lambda _: None" + FETCH)
    assert "Cannot get the model our/model" in said
    assert "Traceback" not in said
    mock_hub.cut = False
    assert "\n102400\n" in mock_hub.run("-c", FETCH)[1]


def test_a_cold_cache_says_what_to_fetch_and_where_to_put_it(mock_hub, tmp_path):
    mock_hub.status = 403
    _, said = mock_hub.run("-c", FETCH)
    assert "HTTP 403" in said
    assert "hf download our/model" in said
    assert str(tmp_path / "hub") in said


@pytest.mark.parametrize("keeping_links", [True, False])
def test_the_advice_for_a_machine_with_no_network_works(
    mock_hub, tmp_path, monkeypatch, keeping_links
):
    monkeypatch.chdir(tmp_path)
    mock_hub.status = 403
    advice = re.search(r"run `hf (.*?)`.* in `(.*?)` into (.*)\.", mock_hub.run("-c", FETCH)[1])
    command, carried, cache = advice.groups()
    mock_hub.status = 200
    assert mock_hub.run("-m", "huggingface_hub.cli.hf", *command.split())[0] == 0
    # The real hub's large files are kept like this, outside the model's folder.
    blob = next(Path(carried).rglob("model.safetensors")).resolve()
    Path(carried, "blobs").mkdir(exist_ok=True)
    blob.rename(Path(carried, "blobs", "weights"))
    blob.symlink_to(Path("..", "..", "blobs", "weights"))
    shutil.copytree(carried, cache, symlinks=keeping_links, dirs_exist_ok=True)
    shutil.rmtree(carried)
    mock_hub.status = 403
    assert mock_hub.run("-c", FETCH) == (0, "102400\n")


def test_a_proxy_of_no_known_kind_is_named(mock_hub):
    unknown = (
        "import os; os.environ.update(all_proxy='socks4://127.0.0.1', NO_PROXY='', no_proxy='')"
    )
    assert "the proxy in ALL_PROXY" in mock_hub.run("-c", unknown + FETCH)[1]


def test_only_the_default_model_falls_back_to_notes(mock_hub, bare_deck, tmp_path):
    mock_hub.status = 403
    rounds = tmp_path / "rounds.csv"
    rounds.write_text("clue,table\nsnow,snowman-holiday;fox-court\n", "utf-8")
    guess = ("-m", "halfsaid", "guess", rounds, "--encoder", "spelling")
    code, said = mock_hub.run(*guess)
    assert (code, said.count("HTTP 403")) == (0, 1)
    assert "read the cards' notes" in said
    # The refusal is remembered, so that play offline never waits.
    mock_hub.asked = 0
    assert mock_hub.run(*guess)[0] == 0
    assert mock_hub.asked == 0

    code, said = mock_hub.run(*guess, "--model", "ViT-B-32/laion2b_s34b_b79k")
    assert code == 1
    assert said.startswith("Error: Cannot get the model")
    rounds.write_text("clue,table\nsnow,c00;c01\n", "utf-8")
    code, said = mock_hub.run(*guess, "--deck", bare_deck)
    assert code == 1
    assert "has no notes" in said
