"""Where a game's cards come from, and what those decks are called.

A place is where one deck lies: a folder, a zip, or None for the first built-in deck. A source is
all that a game is dealt from: one place, or several whose decks are mixed. An upload is a deck that
was added on the web page, and is kept in Halfsaid's data folder.
"""

import contextlib
import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from halfsaid.files.text import printable
from halfsaid.home import data_dir
from halfsaid.languages.message import Message

BUILT_IN = "built-in"
# It has a folder for each built-in deck, named as --deck names it.
BUILT_IN_FOLDER = Path(__file__).resolve().with_name("built_in_decks")
# This file holds the name of a deck. It lies in a built-in deck, and beside an upload. Saved games
# hold the upload's path, so renaming the deck must not move it.
NAME_FILE = ".name"

# A folder or a zip. None is the first built-in deck.
Place = Path | None


@dataclass(frozen=True)
class AsDealt:
    """Decks whose cards keep the ids that they had when a saved game was dealt."""

    places: tuple[Place, ...]
    ids: tuple[str, ...]


Source = Path | str | Sequence[Path | str | None] | AsDealt | None


@functools.cache
def built_in_decks() -> dict[str, Place]:
    """The places of our own decks, by the names that --deck takes."""
    folders = sorted(path for path in BUILT_IN_FOLDER.iterdir() if path.is_dir())
    return {path.name: None if path.name == BUILT_IN else path for path in folders}


def is_built_in(source: Source) -> bool:
    return all(place in built_in_decks().values() for place in places_of(source))


def places_of(source: Source) -> tuple[Place, ...]:
    """The source's places, without repeats. An empty source means the first built-in deck."""
    if isinstance(source, AsDealt):
        return source.places
    given = [source] if source is None or isinstance(source, str | os.PathLike) else source
    places = {place and os.path.realpath(place): place for place in map(_place, given)}
    return tuple(places.values()) or (None,)


def settled(source: Source) -> Source:
    """Makes a source hashable and absolute, so that a saved game opens from any folder.

    A single place is returned by itself, not in a tuple.
    """
    if isinstance(source, AsDealt):
        return source
    places = tuple(place and place.absolute() for place in places_of(source))
    return places if len(places) > 1 else places[0]


def stored(source: Source) -> list[str | None] | str | None:
    """The source as JSON data. Our own decks go by name, since an upgrade may move them."""
    paths = [
        (place.name if is_built_in(place) else str(place)) if place else None
        for place in places_of(source)
    ]
    return paths if len(paths) > 1 else paths[0]


def uploads_folder() -> Path:
    return data_dir().absolute() / "decks"


def is_upload(place: Place) -> bool:
    return place is not None and place.parent.parent == uploads_folder()


def why_gone(source: Source) -> str | None:
    """Says which deck of a saved game is missing, without showing its path. None if none is."""
    for place in places_of(source):
        if place and not os.path.exists(place):  # noqa: PTH110  (Path's raises if it is barred)
            key = "deck.removed" if is_upload(place) else "deck.moved"
            return Message(key, deck=name_of(place))
    return None


def file_name(place: Place) -> str:
    if place is None:
        return BUILT_IN
    return printable(re.sub(r"(?i)\.zip$", "", Path(os.path.realpath(place)).name))


def name_of(source: Source) -> str:
    return " + ".join(map(_name, places_of(source)))


def _name(place: Place) -> str:
    if not place or is_built_in(place):
        return (BUILT_IN_FOLDER / file_name(place) / NAME_FILE).read_text("utf-8").strip()
    if is_upload(place):
        with contextlib.suppress(OSError):
            return printable(place.with_name(NAME_FILE).read_text("utf-8", "replace"))
    return file_name(place)


def _place(given: Path | str | None) -> Place:
    if given is None:
        return None
    path = Path(os.path.expanduser(given))  # noqa: PTH111  (Path's raises for an unknown user)
    is_ours = str(path) in built_in_decks() and not path.exists()
    return built_in_decks()[str(path)] if is_ours else path
