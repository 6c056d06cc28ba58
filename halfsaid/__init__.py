"""Halfsaid: Dixit and Ultimate Dibs, played against bots."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from halfsaid.agent.dixit.loaded_deck import LoadedDeck

__version__ = "0.3.0"

_Path = str | Path


def load(
    deck: _Path | Sequence[_Path] | None = None,
    model: _Path | None = None,
    *,
    language: str = "en",
    notes: bool = True,
    encoder: _Path | None = None,
    memory: _Path | None = None,
    device: str | None = None,
    clues_file: _Path | None = None,
) -> "LoadedDeck":
    """Loads a deck and the models that see it. Each argument is the command option of that name."""
    from halfsaid.agent.dixit.loaded_deck import LoadedDeck
    from halfsaid.agent.setup import Setup

    setup = Setup(
        deck=deck,
        language=language,
        model=None if model is None else os.fspath(model),
        no_notes=not notes,
        encoder=None if encoder is None else os.fspath(encoder),
        memory=None if memory is None else Path(memory),
        device=device,
        clues_file=None if clues_file is None else Path(clues_file),
    )
    return LoadedDeck(setup)
