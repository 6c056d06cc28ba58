"""Gives each picture its id as a card, and finds the card that a spreadsheet's cell means."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path

from halfsaid.cards.reading.file_kinds import PICTURE_SUFFIXES


def ids_of(pictures: Iterable[Path]) -> dict[Path, str]:
    """An id is the file's stem, with folders in front only if another folder has that stem too."""
    namesakes = defaultdict(list)
    for path in pictures:
        namesakes[_composed(path.stem)].append(path)
    ids = {}
    for paths in namesakes.values():
        shared = os.path.commonpath([path.parent for path in paths])
        for path in paths:
            ids[path] = _composed(path.with_suffix("").relative_to(shared).as_posix())
    return ids


class CardFinder:
    """Finds a card's id from a name that someone wrote. `aliases` maps other names to ids.

    It forgives case, a file's extension and what spreadsheets do to numbers, provided that only one
    card fits.
    """

    def __init__(self, ids: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        aliases = aliases or {}
        # The cards that have other names.
        self.aliased = frozenset(aliases.values())
        self._ids = {**aliases, **{card: card for card in ids}}
        self._alike: dict[str, set[str]] = defaultdict(set)
        for name, card in self._ids.items():
            self._alike[_loose(name)].add(card)

    def find(self, name: str) -> str | None:
        name = _composed(name)
        stem, dot, suffix = name.rpartition(".")
        spellings = [name, stem] if dot + suffix.lower() in PICTURE_SUFFIXES else [name]
        for spelling in spellings:
            if spelling in self._ids:
                return self._ids[spelling]
            if len(alike := self._alike.get(_loose(spelling), ())) == 1:
                return next(iter(alike))
        return None


class PictureFinder:
    """Finds pictures by name, with as many of their folders in front as the writer likes."""

    def __init__(self, ids: Mapping[Path, str]) -> None:
        self._named: dict[str, set[str]] = defaultdict(set)
        for path, card in ids.items():
            for name in endings(path):
                self._named[name].add(card)
                if card.endswith(path.suffix):
                    self._named[name + path.suffix].add(card)
        self._finder = CardFinder(self._named)

    def find(self, name: str) -> list[str]:
        """The ids of all the pictures that the name fits."""
        found = self._finder.find(name)
        return sorted(self._named[found]) if found else []


def endings(path: Path) -> list[str]:
    """`c`, `b/c` and `a/b/c` for a/b/c.png."""
    parts = _composed(path.with_suffix("").as_posix()).split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _loose(name: str) -> str:
    """The name without differences of case or spacing, or of the way a number is written."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    # A spreadsheet may turn 007 into 7 or 7.00, and a long number into 1.2e+11.
    if re.fullmatch(r"[0-9]+([.,]0{1,2})?|[0-9](\.[0-9]+)?e\+[0-9]{2}", name):
        return f"{Decimal(name.replace(',', '.')).normalize():f}"
    return name
