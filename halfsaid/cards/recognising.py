"""Tells which shipped language a text is in, by the words of each language's own clues."""

import functools
import re

from halfsaid.cards.bank import load_bank
from halfsaid.languages import shipped

# A text is in a language whose clues have this share of its words.
_LEAST_KNOWN = 0.35


def language_of(text: str) -> str | None:
    """None if it seems to be in none of them. It takes some dozens of words to be sure."""
    words = _words(text)
    known = {code: sum(map(_vocabulary(code).__contains__, words)) for code in shipped("clues")}
    best = max(known, key=known.__getitem__)
    return best if known[best] > _LEAST_KNOWN * len(words) else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text.casefold())


@functools.cache
def _vocabulary(language: str) -> frozenset[str]:
    return frozenset(_words(" ".join(clue.text for clue in load_bank(language=language))))
