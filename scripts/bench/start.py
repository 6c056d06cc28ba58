"""How soon play can begin: on a new deck of photos, and on a machine that has no models."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np
from figures import import_open_clip, show
from PIL import Image

from halfsaid.cards.decks import load_deck
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.runtime import hub

_PHOTO = (3000, 4000)
_STARTS = 3
_STOCK = """
import pathlib, sys, torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

model = AutoModel.from_pretrained(sys.argv[1])
processor = AutoProcessor.from_pretrained(sys.argv[1])
paths = sorted(pathlib.Path(sys.argv[2]).iterdir())
with torch.no_grad():
    for start in range(0, len(paths), 16):
        pictures = [Image.open(path) for path in paths[start : start + 16]]
        model.get_image_features(**processor(images=pictures, return_tensors="pt"))
"""


def _write_photos(folder: Path) -> None:
    """Our cards, with the size and grain of a phone's photos: about 2 MB each."""
    grain = np.random.default_rng(0).integers(0, 13, (*_PHOTO[::-1], 1), np.uint8)
    for card in load_deck():
        pixels = np.minimum(np.asarray(Image.open(card.path).resize(_PHOTO)), 240) + grain
        Image.fromarray(pixels).save(folder / f"{card.id}.jpg", quality=85)


def _play(rounds: int, *options: str, **environment: str) -> float:
    """From the command until so many rounds are played, with an empty cache."""
    command = [sys.executable, "-m", "halfsaid", "play", "--no-browser", "--first", "0", *options]
    with tempfile.TemporaryDirectory() as home:
        started, settings = time.perf_counter(), os.environ | environment | {"HALFSAID_HOME": home}
        server = subprocess.Popen(
            command, env=settings, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api", trust_env=False, timeout=600) as client:
                _play_rounds(client, rounds)
            return time.perf_counter() - started
        finally:
            server.kill()
            server.wait()


def _play_rounds(client: httpx.Client, rounds: int) -> None:
    game = f"/games/{client.post('/games', json={}).raise_for_status().json()['id']}"
    while True:
        state = client.post(f"{game}/answer", json={}).raise_for_status().json()
        view = state["view"]
        if len(view["history"]) >= rounds:
            return
        others = [card for card in view["table"] if card not in view["given"]]
        move = {"type": view["phase"], "cards": (others or view["hand"])[:1]}
        if view["phase"] == "tell":
            move = {"type": "tell", "clue": "a long way from home", "card": view["hand"][0]}
        client.post(f"{game}/move", json={"state": state["state"], "move": move}).raise_for_status()


def _report(what: str, ours: float, theirs: float) -> None:
    show(what, f"{ours / theirs:.2f}x", "under 1x")
    print(f"  {ours:.1f} s and {theirs:.1f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": folder}
        pairs = [(_play(2, **bare), import_open_clip()) for _ in range(_STARTS)]
    playing, importing = map(statistics.median, zip(*pairs, strict=True))
    _report("Two rounds with no models, against import open_clip", playing, importing)
    model = hub.fetch(DEFAULT_CLIP).parent
    with tempfile.TemporaryDirectory() as folder:
        _write_photos(Path(folder))
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", _STOCK, model, folder], check=True, capture_output=True
        )
        stock = time.perf_counter() - started
        _report("84 new photos dealt, against transformers", _play(0, "--deck", folder), stock)


if __name__ == "__main__":
    main()
