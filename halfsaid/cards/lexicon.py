"""The lexicon: things that pictures show, each with the clues that players would give for it.

It is model-written, for no deck in particular. CLIP finds its *motifs* in a card by their names.
"""

import functools
from pathlib import Path
from typing import NamedTuple

_FILE = Path(__file__).with_name("clues") / "lexicon.txt"


class Motif(NamedTuple):
    name: str
    # The likeliest first.
    clues: tuple[str, ...]


@functools.cache
def load_lexicon() -> tuple[Motif, ...]:
    entries = (line.split("|") for line in _FILE.read_text("utf-8").splitlines())
    return tuple(Motif(name, tuple(clues.split(";"))) for name, clues in entries)
