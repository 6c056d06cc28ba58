"""Receives and keeps the decks that are dropped on the page: a zip, or pictures with their notes.

Files arrive one a request, into a hidden draft folder. A finished upload becomes a folder named for
a random "key", which holds the deck (its `source`, a folder or a zip) and perhaps a file with its
name. "Notes" are spreadsheets that describe the cards.
"""

import contextlib
import itertools
import os
import re
import secrets
import shutil
import time
import unicodedata
import weakref
from collections.abc import AsyncIterable, Iterable, Iterator
from pathlib import Path, PurePath

from starlette.exceptions import HTTPException

from halfsaid.cards import limits
from halfsaid.cards.deck_locations import NAME_FILE, name_of, uploads_folder
from halfsaid.cards.decks import Deck, abridged, gather_deck
from halfsaid.cards.reading.file_kinds import (
    ALL_NOTES,
    is_clutter,
    is_picture,
    is_spreadsheet,
)
from halfsaid.cards.reading.zips import unpack, unpacked_at
from halfsaid.cards.teaching.adding import Added, add_files
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.home import write_atomically
from halfsaid.languages.message import Lines, Message, edited
from halfsaid.presenter.catalogue import say
from halfsaid.progress import Progress

_UNFINISHED = ".part-"
_ABANDONED_SECONDS = 24 * 3600
# This matches what some operating system cannot have in a file's name, such as Windows' devices.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)
_LONGEST_NAME = 240
_LONGEST_TITLE = 80


def kept_decks() -> dict[str, Path]:
    """Map each uploaded deck's key to its folder or zip."""
    found = sorted(uploads_folder().glob("*/*"), key=lambda path: (path.name, path))
    return {
        path.parent.name: path
        for path in found
        if not (is_clutter(path.name) or is_clutter(path.parent.name))
    }


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Return the name or, if it is taken, the name with the first number that sets it apart."""
    known = set(map(_name_key, taken))
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(each for each in names if _name_key(each) not in known)


def rename(source: Path, name: str, taken: Iterable[str] = ()) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_TITLE:
        raise HalfsaidError(Message("decks.rename.length", count=_LONGEST_TITLE))
    check_text(name, "deck_name")
    if unused_name(name, taken) != name:
        raise HalfsaidError(Message("decks.rename.taken", name=name))
    write_atomically(source.with_name(NAME_FILE), name.encode())


def remove(source: Path) -> None:
    """Delete a deck. Its name file stays, so that its saved games can say which deck is gone."""
    _remove_unpacked(source)
    with refused_as("decks.remove.failed", deck=name_of(source)):
        if source.is_dir():
            shutil.rmtree(source)
        else:
            source.unlink()
    with contextlib.suppress(OSError):
        source.parent.rmdir()


class Upload:
    def __init__(self) -> None:
        self.key = secrets.token_hex(6)
        self._draft = uploads_folder() / f"{_UNFINISHED}{self.key}"
        self._files = self._draft / ".files"
        self._count = self._bytes = 0
        # Calling this deletes the draft. As a finalizer, it is also called when the server stops.
        self.discard = weakref.finalize(self, shutil.rmtree, self._draft, ignore_errors=True)
        with self._or_discard():
            for old in uploads_folder().glob(f"{_UNFINISHED}*"):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)

    async def add(self, name: str, chunks: AsyncIterable[bytes]) -> None:
        """`name` may have the file's folders in front, with `/` after each."""
        with self._or_discard():
            for part in name.split("/"):
                _check_name(part)
            kind = PurePath(name)
            if not (is_picture(kind) or is_spreadsheet(kind, *ALL_NOTES) or _is_zip(kind)):
                raise HalfsaidError(Message("upload.wrong_kind", name=name))
            if (self._files / name).exists():
                raise HalfsaidError(Message("upload.twice", name=name))
            self._count += is_picture(kind)
            if self._count > limits.MOST_CARDS:
                raise HalfsaidError(Message("upload.too_many", count=limits.MOST_CARDS))
            (self._files / name).parent.mkdir(parents=True, exist_ok=True)
            with (self._files / name).open("xb") as file:
                async for chunk in chunks:
                    self._bytes += len(chunk)
                    if self._bytes > limits.MOST_ZIP_BYTES:
                        most = limits.MOST_ZIP_BYTES // limits.MEGABYTE
                        raise HTTPException(413, Message("upload.too_large", size=most))
                    file.write(chunk)

    def finish(self, name: str | None, taken: Iterable[str], progress: Progress) -> None:
        """Keep the upload as a deck, if it has a card that can be read.

        With no name given, a zip keeps its own. A name that is `taken` gets a number.
        """
        with self._or_discard():
            self._files.mkdir(parents=True, exist_ok=True)
            files = [path for path in self._files.rglob("*") if path.is_file()]
            if not any(map(_is_zip, files)):
                name = say("upload.usual_name") if name is None else name
                _check_name(name)
                source = self._files.rename(self._draft / name)
            elif len(files) == 1:
                source = files[0].rename(self._draft / files[0].name)
                shutil.rmtree(self._files)
                if name is not None:
                    rename(source, name)
            else:
                raise HalfsaidError(Message("upload.zip_alone"))
            if errors := gather_deck(source, progress).errors:
                _remove_unpacked(source)
                raise HalfsaidError(Lines(*abridged(errors)))
            if (unused := unused_name(name_of(source), taken)) != name_of(source):
                write_atomically(source.with_name(NAME_FILE), unused.encode())
            self._draft.rename(uploads_folder() / self.key)

    def add_to(self, place: Path, deck: Deck, progress: Progress) -> Added:
        """Add the upload to a deck's teaching, instead of keeping it as a deck."""
        with self._or_discard(), contextlib.ExitStack() as afterwards:
            afterwards.callback(self.discard)
            self._files.mkdir(parents=True, exist_ok=True)
            files = [path for path in self._files.rglob("*") if path.is_file()]
            if not any(map(_is_zip, files)):
                return add_files(place, deck, self._files, progress)
            if len(files) > 1:
                raise HalfsaidError(Message("upload.zip_alone"))
            # It may be the very zip that a deck on the page is read from.
            if not unpacked_at(files[0]).exists():
                afterwards.callback(_remove_unpacked, files[0])
            try:
                folder = unpack(files[0])
            except HalfsaidError as error:
                draft = f"{self._files}{os.sep}"
                cause = edited(str(error), lambda text: text.replace(draft, ""))
                raise HalfsaidError(cause) from None
            return add_files(place, deck, folder, progress)

    @contextlib.contextmanager
    def _or_discard(self) -> Iterator[None]:
        if not self.discard.alive:
            raise HTTPException(404, Message("upload.not_under_way"))
        try:
            with refused_as("upload.cannot_keep", folder=uploads_folder()):
                yield
        except BaseException:
            self.discard()
            raise


def _name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _remove_unpacked(source: Path) -> None:
    """Delete a zip's unpacked copy, unless another upload of the same zip still uses it."""
    if not source.is_file():
        return
    with contextlib.suppress(HalfsaidError):
        copy = unpacked_at(source)
        others = (place for place in kept_decks().values() if place != source and place.is_file())
        if copy not in map(unpacked_at, others):
            shutil.rmtree(copy, ignore_errors=True)


def _is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def _check_name(name: str) -> None:
    if len(name.encode()) > _LONGEST_NAME:
        raise HalfsaidError(Message("upload.long_name", count=_LONGEST_NAME, name=repr(name)[:80]))
    if not name or is_clutter(name) or _UNSAFE.search(name):
        raise HalfsaidError(Message("upload.unsafe_name", name=repr(name)[:80]))
