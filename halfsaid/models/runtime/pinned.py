"""The revision of each model that Halfsaid chooses by itself, and the files that it needs."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Pin(NamedTuple):
    # In a player's words.
    called: str
    revision: str
    # The SHA-256 of its weights.
    weights: str
    # The bytes in each.
    files: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.files.values())


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
PINS = {repo: Pin(**fields) for repo, fields in _LISTED.items()}
