"""Finding the card that a cell in a table means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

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
        spellings = [name, stem] if dot + suffix.lower() in PICTURE_SUFFIXES else [name]
        for spelling in spellings:
            if spelling in self._ids:
                return spelling
            if len(alike := self._alike.get(_loose(spelling), [])) == 1:
                return alike[0]
        return None


def _loose(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    if re.fullmatch(r"[0-9]+([.,]0{1,2})?|[0-9](\.[0-9]+)?e\+[0-9]{2}", name):
        return f"{Decimal(name.replace(',', '.')).normalize():f}"
    return name
