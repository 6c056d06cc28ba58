"""Keeps a deck's *teaching* in a folder of its own, in Halfsaid's data folder.

A *lesson* is what has been taught of one picture. It goes by the picture's digest, so that it
outlasts the file's name. Pictures that were added on the page lie in the same folder.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.deck_locations import Source, is_upload, places_of, why_gone
from halfsaid.cards.notes import Notes
from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.files.text import printable
from halfsaid.home import data_dir, write_atomically
from halfsaid.languages.message import Message

_VERSION = 1
_FILE = "teaching.json"
_SAMPLE = 32

# It changes whenever anything is taught.
Revision = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True)
class Lesson:
    words: tuple[str, ...] = ()
    # Motifs of the lexicon by their English names, and themes of the card's notes.
    struck: tuple[str, ...] = ()
    is_left_out: bool = False
    # From a cards.csv that was added on the page. They come before the deck's own.
    notes: Notes | None = None
    # Written by a vision model. They only fill gaps.
    described: Notes | None = None


@dataclass
class Teaching:
    # By the digest of the picture.
    lessons: dict[str, Lesson] = field(default_factory=dict)
    wants_large_model: bool = False
    # Where the deck lay, and some of its digests, by which to know it again if it moves.
    place: str = ""
    sample: tuple[str, ...] = ()

    def lesson_of(self, card: Card) -> Lesson:
        return next(filter(None, map(self.lessons.get, card.digests)), Lesson())

    def set_lesson(self, card: Card, lesson: Lesson) -> None:
        """It holds for the card's copies too, any of which may be the one that is dealt later."""
        for digest in card.digests:
            self.lessons[digest] = lesson
            if lesson == Lesson():
                del self.lessons[digest]


def added_folder(place: Path) -> Path:
    """The folder of the pictures that were added to a deck, which need not exist."""
    return _folder(place) / "pictures"


def read_teaching(place: Path) -> Teaching:
    return _read(_folder(place) / _FILE)


def revision_of(source: Source) -> Revision:
    found = []
    for place in filter(None, places_of(source)):
        with contextlib.suppress(OSError):
            about = (_folder(place) / _FILE).stat()
            found.append((about.st_ino, about.st_size, about.st_mtime_ns))
    return tuple(found)


@contextlib.contextmanager
def changing_teaching(place: Path, deck: Deck) -> Iterator[Teaching]:
    """Yields the deck's teaching under a lock, and writes it back afterwards."""
    with _locked():
        if gone := why_gone(place):
            raise HalfsaidError(gone)
        teaching = read_teaching(place)
        yield teaching
        _write(teaching, place, deck)


def forget_teaching(place: Path) -> None:
    if (folder := _folder(place)).exists():
        with _locked(), refused_as("file.cannot_delete", path=folder):
            shutil.rmtree(folder)


def follow_move(place: Path, deck: Deck) -> None:
    """Gives an untaught deck the teaching of one that is gone, if it has most of those pictures.

    That is copied and not moved, since the other deck may only be on a drive that is unplugged.
    """
    if is_upload(place) or _folder(place).exists():
        return
    if not (earlier := _earlier_file(deck)):
        return
    with _locked():
        if (added := earlier.with_name(added_folder(place).name)).is_dir():
            shutil.copytree(added, added_folder(place), dirs_exist_ok=True)
        _write(_read(earlier), place, deck)


def _earlier_file(deck: Deck) -> Path | None:
    digests = {digest for card in deck for digest in card.digests}
    found = {}
    for path in _root().glob(f"*/{_FILE}"):
        # A damaged file is named when its own deck is loaded.
        with contextlib.suppress(HalfsaidError, OSError):
            other = _read(path)
            shared = len(digests.intersection(other.sample))
            if 2 * shared > len(other.sample) and why_gone(other.place):
                found[path] = path.stat().st_mtime_ns
    return max(found, key=found.__getitem__, default=None)


def _root() -> Path:
    return data_dir().absolute() / "teaching"


def _folder(place: Path) -> Path:
    if is_upload(place):
        return _root() / place.parent.name
    return _root() / hashlib.sha256(os.fsencode(os.path.realpath(place))).hexdigest()[:16]


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    from filelock import FileLock

    with refused_as("file.cannot_write", path=_root()):
        _root().mkdir(parents=True, exist_ok=True)
        with FileLock(_root() / ".lock"):
            yield


def _read(path: Path) -> Teaching:
    with refused_as("file.cannot_read", path=path):
        try:
            content = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return Teaching()
    # Most decks are untaught, and load without it.
    from pydantic import TypeAdapter

    try:
        data = json.loads(content)
        if data["version"] > _VERSION:
            raise HalfsaidError(Message("teaching.newer", path=path))
        return TypeAdapter(Teaching).validate_python(data)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HalfsaidError(Message("teaching.damaged", path=path)) from None


def _write(teaching: Teaching, place: Path, deck: Deck) -> None:
    # An upload never moves.
    if not is_upload(place):
        own = (card for card in deck if card.path.parent != added_folder(place))
        teaching.place = printable(os.path.realpath(place))
        teaching.sample = tuple(sorted(card.digest for card in own)[:_SAMPLE])
    content = json.dumps({"version": _VERSION} | asdict(teaching), ensure_ascii=False, indent=1)
    write_atomically(_folder(place) / _FILE, content)
