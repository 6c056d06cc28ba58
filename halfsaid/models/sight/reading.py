"""Puts a clue or a theme into the words that the models should read.

A mime is a clue written in emoji. The *bank*, the built-in list of clues, has a *gloss* for each of
its mimes, which says in words what is acted.
"""

from functools import cache

from halfsaid.cards.bank import load_bank
from halfsaid.models.encoders.emoji_names import in_words


def as_read(text: str) -> str:
    """A mime from the bank is read as its gloss, and any other emoji as its name."""
    return in_words(text if text.isascii() else _mimes().get(text, text))


@cache
def _mimes() -> dict[str, str]:
    return {clue.text: clue.meaning for clue in load_bank() if clue.kind == "mime"}
