"""The decks that the page may choose, and their pictures.

The page never sees or names a path: it knows each deck by a "key". A deck's `Place` is its folder
or zip, or None for the first built-in deck. A `Gathered` is a deck as it was read, with any
problems found.
"""

import contextlib
import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.exceptions import HTTPException

from halfsaid.cards.deck_locations import (
    Place,
    Source,
    built_in_decks,
    is_built_in,
    name_of,
    places_of,
)
from halfsaid.cards.decks import Card, Deck, Gathered, abridged, gather_deck
from halfsaid.cards.descriptions import description_of
from halfsaid.cards.inspection import doubts, too_small
from halfsaid.cards.pictures import usual_shape, web_copy
from halfsaid.cards.teaching.stored import (
    Revision,
    changing_teaching,
    forget_teaching,
    read_teaching,
    revision_of,
)
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import impressions
from halfsaid.languages.message import Lines, Message, edited
from halfsaid.models.encoders.clip_files import LARGE_CLIP
from halfsaid.models.runtime import hub
from halfsaid.models.runtime.downloads import size_in_words
from halfsaid.models.runtime.pinned import PINS
from halfsaid.models.sight.associations import needs_lexicon
from halfsaid.web import uploads
from halfsaid.web.page_progress import PageProgress

# The key of one deck, or the keys of several to shuffle together.
Keys = str | Sequence[str]

_SAMPLES = 3

_web_copy = functools.lru_cache(maxsize=128)(lambda card: web_copy(card.path))


class ShownCard(NamedTuple):
    url: str
    alt: str
    # Width over height of the frames in which its deck's cards are shown.
    shape: float


class DeckLibrary:
    def __init__(
        self, given: Source, progress: PageProgress, *, is_model_named: bool = False
    ) -> None:
        """With `is_model_named`, the command line has left the page no picture model to choose."""
        self._is_model_named = is_model_named
        ours = {place: key for key, place in built_in_decks().items()}
        # The command line's decks get the keys "given", "given-2" and so on.
        keys = {
            place: ours.get(place) or f"given-{number}".removesuffix("-1")
            for number, place in enumerate(places_of(given), 1)
        }
        # By key, the decks that were not uploaded: the built-in ones, and the command line's.
        self._fixed = {key: place for place, key in (ours | keys).items()}
        usual = list(keys.values())
        # The deck or decks that a game has unless the page chooses others.
        self.usual: Keys = usual if len(usual) > 1 else usual[0]
        self._progress = progress
        self._decks: dict[Place, tuple[Revision, Gathered]] = {}
        self._shapes: dict[str, float] = {}
        # The cards whose pictures may be fetched, by id and version.
        self._shown: dict[tuple[str, str], Card] = {}

    def sources(self) -> dict[str, Place]:
        return self._fixed | uploads.kept_decks()

    def source(self, key: str) -> Place:
        sources = self.sources()
        if key not in sources:
            raise HTTPException(404, Message("decks.unknown"))
        return sources[key]

    def teachable(self, key: str) -> Path:
        if (source := self.source(key)) is None or is_built_in(source):
            raise HalfsaidError(Message("teaching.fixed"))
        return source

    def places(self, keys: Keys) -> list[Place]:
        return [self.source(key) for key in ([keys] if isinstance(keys, str) else keys)]

    def keys_of(self, places: Iterable[Place]) -> list[str]:
        """Return the keys of those of the decks that are in the library."""
        keys = {place and os.path.realpath(place): key for key, place in self.sources().items()}
        wanted = (place and os.path.realpath(place) for place in places)
        return [keys[place] for place in wanted if place in keys]

    def names(self) -> dict[str, str]:
        """Map each deck's key to its name. No two names are alike, even if their folders' are."""
        names: dict[str, str] = {}
        for key, source in self.sources().items():
            names[key] = uploads.unused_name(name_of(source), names.values())
        return names

    def digests(self, keys: Iterable[str]) -> set[str]:
        """Return the hashes of the pictures in these decks, skipping decks that cannot be read."""
        found: set[str] = set()
        for key in keys:
            with contextlib.suppress(HalfsaidError):
                cards = self.deck(key).with_left_out()
                found.update(digest for card in cards for digest in card.digests)
        return found

    def count_cards(self, keys: Keys) -> int:
        return len(gather_deck(self.places(keys), self._progress).deck)

    def deck(self, key: str) -> Deck:
        return self._gathered(self.source(key)).deck

    def describe(self, key: str) -> dict[str, object]:
        source = self.source(key)
        about = {
            "key": key,
            "name": self.names()[key],
            "removable": key not in self._fixed,
            "is_built_in": is_built_in(source),
        }
        try:
            gathered = self._gathered(source)
        except HalfsaidError as error:
            return about | {"error": str(error)}
        deck, warnings, notices = gathered.deck, gathered.warnings, gathered.notices
        shortfall = too_small(deck)
        return about | {
            "cards": len(deck),
            "notes": deck.has_notes,
            "noted": sum(card.notes is not None for card in deck),
            "too_small": shortfall and _pathless(shortfall, source, deck),
            "notices": [_pathless(text, source, deck) for text in abridged(notices)],
            "warnings": [_pathless(t, source, deck) for t in abridged(doubts(deck) + warnings)],
            "samples": list(self.show(deck, deck.ids[:_SAMPLES]).values()),
            "large_model": self._large_model(source, deck),
        }

    def choose_large_model(self, key: str, *, on: bool) -> None:
        with changing_teaching(self.teachable(key), self.deck(key)) as teaching:
            teaching.wants_large_model = on

    def rename(self, key: str, name: str) -> None:
        if (source := self.source(key)) is None or key in self._fixed:
            raise HalfsaidError(Message("decks.rename.fixed"))
        others = (taken for other, taken in self.names().items() if other != key)
        uploads.rename(source, name, others)

    def remove(self, key: str) -> None:
        """Delete an uploaded deck. The bots forget its pictures, unless another deck has them."""
        if (source := self.source(key)) is None or key in self._fixed:
            raise HalfsaidError(Message("decks.remove.fixed"))
        impressions.forget(self.digests([key]) - self.digests(self.sources().keys() - {key}))
        uploads.remove(source)
        forget_teaching(source)
        _, gathered = self._decks.pop(source, (None, None))
        if gathered:
            self._progress.forget_notices(abridged(gathered.notices))
        self._shown = {name: card for name, card in self._shown.items() if card.path.exists()}

    def show(self, deck: Deck, cards: Iterable[str]) -> dict[str, ShownCard]:
        """Return what the page needs to show these cards.

        The whole deck is served from then on, so probing for a picture cannot reveal which cards
        are in play.
        """
        self._shown.update(((card.id, _version(card)), card) for card in deck)
        if deck.fingerprint not in self._shapes:
            self._shapes[deck.fingerprint] = usual_shape([card.path for card in deck])
        return {
            card.id: ShownCard(
                picture_url(card.id, _version(card)),
                description_of(card) or card.id,
                self._shapes[deck.fingerprint],
            )
            for card in (deck[name] for name in cards if name in deck)
        }

    def picture(self, card: str, version: str) -> tuple[bytes, str]:
        if (card, version) not in self._shown:
            raise HTTPException(404, Message("decks.unknown_card"))
        return _web_copy(self._shown[card, version])

    def _large_model(self, source: Place, deck: Deck) -> dict[str, object] | None:
        """The offer of it, which is for decks that the bots know mostly by their pictures."""
        if source is None or is_built_in(source) or self._is_model_named:
            return None
        is_on = read_teaching(source).wants_large_model
        if not (is_on or 2 * sum(map(needs_lexicon, deck)) >= len(deck)):
            return None
        size = size_in_words(PINS[LARGE_CLIP].size)
        return {"is_on": is_on, "size": size, "is_at_hand": bool(hub.at_hand(LARGE_CLIP))}

    def _gathered(self, source: Place) -> Gathered:
        revision = revision_of(source)
        read_at, gathered = self._decks.get(source, (None, None))
        if not gathered or read_at != revision:
            gathered = gather_deck(source, self._progress)
            if gathered.errors:
                message = Lines(*abridged(gathered.errors))
                raise HalfsaidError(_pathless(message, source, gathered.deck))
            self._decks[source] = revision, gathered
        return gathered


def picture_url(card: str, version: str) -> str:
    return f"/api/picture?{urlencode({'card': card, 'version': version})}"


def _version(card: Card) -> str:
    return card.digest[:16]


def _pathless(message: str, source: Place, deck: Deck) -> str:
    """Take the deck's path out of a message, so that files are named from the deck's folder."""

    def shortened(text: str) -> str:
        if source:
            text = text.replace(f"{source}{os.sep}", "").replace(str(source), source.name)
        return text.replace(str(deck.cards[0].path), deck.cards[0].path.name) if deck else text

    return edited(message, shortened)
