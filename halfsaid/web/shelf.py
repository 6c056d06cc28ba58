"""The decks that the page may choose, and their pictures. The page never sees or names a path."""

import functools
import shutil
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlencode

from starlette.exceptions import HTTPException

from halfsaid.cards.decks import Card, Deck, load_deck
from halfsaid.cards.pictures import web_copy
from halfsaid.errors import HalfsaidError
from halfsaid.web.uploads import kept_decks

BUILT_IN = "built-in"
_GIVEN = "given"

_web_copy = functools.lru_cache(maxsize=128)(lambda card: web_copy(card.path))


class Shelf:
    def __init__(self, given: Path | None) -> None:
        self._fixed: dict[str, Path | None] = {BUILT_IN: None} | ({_GIVEN: given} if given else {})
        self.usual = _GIVEN if given else BUILT_IN
        self._decks: dict[Path | None, Deck] = {}
        self._shown: dict[tuple[str, str], Card] = {}

    def sources(self) -> dict[str, Path | None]:
        return self._fixed | kept_decks()

    def source(self, key: str) -> Path | None:
        sources = self.sources()
        if key not in sources:
            raise HTTPException(404, "There is no such deck here.")
        return sources[key]

    def deck(self, key: str) -> Deck:
        source = self.source(key)
        if source not in self._decks:
            self._decks[source] = load_deck(source)
        return self._decks[source]

    def is_upload(self, key: str) -> bool:
        return key not in self._fixed

    def remove(self, key: str) -> None:
        source = self.source(key)
        if source is None or not self.is_upload(key):
            raise HalfsaidError("Only a deck that was added on this page can be removed.")
        try:
            shutil.rmtree(source.parent)
        except OSError as error:
            raise HalfsaidError(f"Cannot remove {source}: {error.strerror}.") from None
        self._decks.pop(source, None)

    def show(self, deck: Deck, cards: Iterable[str]) -> dict[str, dict[str, str]]:
        """An address and alt text for each card.

        The whole deck is served from then on, so that asking for a picture tells nothing of a game.
        """
        self._shown.update(((card.id, _version(card)), card) for card in deck)
        return {
            card.id: {
                "url": f"/api/picture?{urlencode({'card': card.id, 'version': _version(card)})}",
                "alt": (card.notes and card.notes.description) or card.id,
            }
            for card in (deck[name] for name in cards if name in deck)
        }

    def picture(self, card: str, version: str) -> tuple[bytes, str]:
        if (card, version) not in self._shown:
            raise HTTPException(404, "There is no such card.")
        return _web_copy(self._shown[card, version])


def _version(card: Card) -> str:
    return card.digest[:16]
