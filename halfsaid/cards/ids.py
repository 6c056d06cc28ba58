"""Finding the card that a cell in a table means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from halfsaid.cards.deck_files import PICTURE_SUFFIXES


class CardFinder:
    """Forgives case, a file's extension and what spreadsheets do to numbers, if one card fits."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)
        self._alike: dict[str, list[str]] = defaultdict(list)
        for card in self._ids:
            self._alike[_loose(card)].append(card)

    def find(self, name: str) -> str | None:
        name = unicodedata.normalize("NFC", name)
        stem, dot, suffix = name.rpartition(".")
        for spelling in (name, stem) if dot + suffix.lower() in PICTURE_SUFFIXES else (name,):
            if spelling in self._ids:
                return spelling
            if len(alike := self._alike.get(_loose(spelling), ())) == 1:
                return alike[0]
        return None


def _loose(name: str) -> str:
    name = " ".join(name.casefold().split())
    number = re.fullmatch(r"([0-9]+)(?:[.,]0{1,2})?", name)
    return number[1].lstrip("0") or "0" if number else name
