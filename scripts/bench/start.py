"""How soon play can begin with no models and on new photos, and how soon a clue is guessed."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from figures import import_open_clip, show
from PIL import Image
from served import play_dixit, serving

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
    started = time.perf_counter()
    with serving(options, subprocess.DEVNULL, **environment) as (_, client):
        play_dixit(client, rounds)
        return time.perf_counter() - started


def _guess(home: str, clue: str) -> float:
    """The whole command, for one clue."""
    rounds = Path(home, "rounds.csv")
    rounds.write_text(f"clue,table\n{clue},{';'.join(load_deck().ids[:5])}\n", "utf-8")
    command = [sys.executable, "-m", "halfsaid", "guess", str(rounds)]
    started, settings = time.perf_counter(), os.environ | {"HALFSAID_HOME": home}
    subprocess.run(command, env=settings, check=True, capture_output=True)
    return time.perf_counter() - started


def _report(what: str, ours: float, theirs: float, target: str = "under 1x") -> None:
    show(what, f"{ours / theirs:.2f}x", target)
    print(f"  {ours:.1f} s and {theirs:.1f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": folder}
        pairs = [(_play(2, **bare), import_open_clip()) for _ in range(_STARTS)]
    playing, importing = map(statistics.median, zip(*pairs, strict=True))
    _report("Two rounds with no models, against import open_clip", playing, importing)
    with tempfile.TemporaryDirectory() as home:
        _guess(home, "to fill the cache")
        pairs = [(_guess(home, f"{n} ways home"), import_open_clip()) for n in range(_STARTS)]
    guessing, importing = map(statistics.median, zip(*pairs, strict=True))
    _report("One new clue through guess, against import open_clip", guessing, importing, "")
    model = hub.fetch(DEFAULT_CLIP).parent
    with tempfile.TemporaryDirectory() as folder:
        _write_photos(Path(folder))
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", _STOCK, model, folder], check=True, capture_output=True
        )
        stock = time.perf_counter() - started
        _report(
            "84 new photos dealt, against transformers", _play(0, "--deck", folder), stock, "0.6x"
        )


if __name__ == "__main__":
    main()
