"""Against `transformers serve`. All in one file, since xdist then starts one server for them."""

import contextlib
import csv
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time

import httpx
import pytest

from halfsaid.agent.dixit.endpoint import Endpoint
from halfsaid.agent.dixit.generative import Generative
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules

pytestmark = pytest.mark.model

MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"


def fetched():
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        pytest.skip(f"the hub refuses {MODEL}")


def with_small_pictures(model, copy):
    """The same weights. As published, it reads a picture as 13 large tiles, which takes minutes."""
    shutil.copytree(model, copy, copy_function=os.symlink)
    one_tile = {"do_image_splitting": False, "max_image_size": {"longest_edge": 256}}
    for name, changes in (("preprocessor", one_tile), ("processor", {"image_seq_len": 16})):
        settings = json.loads((path := copy / f"{name}_config.json").read_bytes())
        path.unlink()
        path.write_text(json.dumps(settings | changes), "utf-8")
    return str(copy)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    model = with_small_pictures(fetched(), folder / "model")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    log, url = folder / "server.log", f"http://127.0.0.1:{port}"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text(encoding="utf-8")
            with contextlib.suppress(httpx.TransportError):
                httpx.get(f"{url}/health", trust_env=False)
                break
            time.sleep(0.5)
        yield url, model
    finally:
        process.kill()
        process.wait()


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("HALFSAID_LLM_KEY", raising=False)


def test_generative_gives_a_legal_clue(served):
    kit = DixitKit(Setup(model="notes", encoder="spelling"))
    strategy = Generative(Endpoint(*served, 300, max_tokens=16), cards=1)

    def a_turn():
        return kit.turn(Rules("dixit", 4), kit.cards[:1], random.Random(0))

    told = tell(strategy, a_turn())
    assert told.clue in strategy(a_turn())[2]
    assert 1 <= len(told.clue.split()) <= 12


def test_describe_writes_themes_that_load(served, command, tmp_path):
    url, model = served
    card = load_deck().cards[0]
    shutil.copy(card.path, tmp_path)
    # Asked for a description, this model writes a page.
    (tmp_path / "cards.csv").write_text(f"card,description,themes\n{card.id},Mine,\n", "utf-8")
    options = ("--llm-url", url, "--llm-model", model, "--llm-max-tokens", 56)
    code, _, error = command("deck", "describe", tmp_path, *options)
    assert code == 0, error
    (described,) = load_deck(tmp_path)
    assert described.notes.description == "Mine" and described.notes.themes


def test_a_model_tells_from_pictures_and_gives_and_votes_from_notes(served, command, tmp_path):
    url, model = served
    looker, reader = f"vlm={model}", f"llm={model}"
    code, _, error = command(
        "tournament",
        "--bots",
        f"{looker},{reader},balanced,normal",
        "--players",
        4,
        "--games",
        1,
        "--rounds",
        1,
        "--first",
        0,
        "--model",
        "notes",
        "--encoder",
        "spelling",
        "--llm-url",
        url,
        "--llm-max-tokens",
        16,
        "--out",
        tmp_path,
    )
    assert code == 0, error
    moves = list(csv.DictReader((tmp_path / "reasons.csv").read_text("utf-8").splitlines()))
    assert [(move["bot"], move["move"]) for move in moves] == [
        (looker, "tell"),
        (reader, "give"),
        (reader, "vote"),
    ]
    # So small a model gives some unusable replies, but each seat has usable ones too.
    for counts in json.loads((tmp_path / "summary.json").read_bytes())["models"]:
        assert counts["unusable"] < counts["replies"]
