"""The *pins*: for each model that Halfsaid chooses by itself, a fixed revision and its files.

They are read from pinned.toml, and keyed by the model's repository on the Hugging Face hub.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Pin(NamedTuple):
    # The key under `model.called` of what a player knows the model as.
    called: str
    revision: str
    # The SHA-256 of its weights.
    weights: str
    # The size of each file, in bytes.
    files: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.files.values())


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
PINS = {repo: Pin(**fields) for repo, fields in _LISTED.items()}
