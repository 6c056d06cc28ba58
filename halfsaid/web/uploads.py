"""A deck that is dropped on the page: a zip, or pictures with their notes, one file a request."""

import contextlib
import os
import re
import secrets
import shutil
import time
from collections.abc import AsyncIterable, Iterator
from pathlib import Path, PurePath

from starlette.exceptions import HTTPException

from halfsaid.cards import limits
from halfsaid.cards.deck_files import NOTES, SECOND_NOTES, is_clutter, is_picture, is_table
from halfsaid.cards.decks import load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.home import data_dir

_UNFINISHED = ".part-"
_ABANDONED_SECONDS = 24 * 3600
# What some system cannot have in a file's name.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)
_LONGEST_NAME = 240


def kept_decks() -> dict[str, Path]:
    """Each is the one folder or zip in a folder named for its key."""
    found = sorted(_root().glob("*/*"), key=lambda path: path.name)
    return {
        path.parent.name: path
        for path in found
        if not (is_clutter(path.name) or is_clutter(path.parent.name))
    }


class Upload:
    def __init__(self) -> None:
        self.key = secrets.token_hex(6)
        self._draft = _root() / f"{_UNFINISHED}{self.key}"
        self._files = self._draft / ".files"
        self._count = self._bytes = 0
        with self._or_discard():
            for old in _root().glob(f"{_UNFINISHED}*"):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
            self._files.mkdir(parents=True)

    async def add(self, name: str, chunks: AsyncIterable[bytes]) -> None:
        with self._or_discard():
            _check_name(name)
            kind = PurePath(name)
            if not (is_picture(kind) or is_table(kind, NOTES, SECOND_NOTES) or _is_zip(kind)):
                raise HalfsaidError(f"{name} is not a picture, a zip or {NOTES}.csv.")
            if (self._files / name).exists():
                raise HalfsaidError(f"Two files are called {name}. Rename one.")
            self._count += is_picture(kind)
            if self._count > limits.MOST_CARDS:
                raise HalfsaidError(f"A deck may have {limits.MOST_CARDS:,} cards at most.")
            with (self._files / name).open("xb") as file:
                async for chunk in chunks:
                    self._bytes += len(chunk)
                    if self._bytes > limits.MOST_ZIP_BYTES:
                        most = limits.MOST_ZIP_BYTES // limits.MEGABYTE
                        raise HTTPException(413, f"A deck may take {most:,} MB at most.")
                    file.write(chunk)

    def finish(self, name: str) -> None:
        """It goes on the shelf only if it can be played with. A zip keeps its own name."""
        with self._or_discard():
            files = list(self._files.iterdir())
            if not any(map(_is_zip, files)):
                _check_name(name)
                source = self._files.rename(self._draft / name)
            elif len(files) == 1:
                source = files[0].rename(self._draft / files[0].name)
            else:
                raise HalfsaidError("Add one zip by itself, or pictures without a zip.")
            try:
                load_deck(source)
            except HalfsaidError as error:
                raise HalfsaidError(str(error).replace(f"{self._draft}{os.sep}", "")) from None
            self._draft.rename(_root() / self.key)

    @contextlib.contextmanager
    def _or_discard(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            shutil.rmtree(self._draft, ignore_errors=True)
            if isinstance(error, OSError):
                cause = error.strerror or error
                raise HalfsaidError(f"Cannot keep the deck in {_root()}: {cause}.") from None
            raise


def _root() -> Path:
    return data_dir().absolute() / "decks"


def _is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def _check_name(name: str) -> None:
    if not 0 < len(name.encode()) <= _LONGEST_NAME or is_clutter(name) or _UNSAFE.search(name):
        raise HalfsaidError(f"{name!r:.80} cannot be the name of a file. Rename it.")
