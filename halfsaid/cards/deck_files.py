"""Which files in a folder make a deck, and whether its pictures are sound."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from halfsaid.cards import limits
from halfsaid.errors import HalfsaidError
from halfsaid.home import cache_dir

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif",
     ".heic", ".heif"}
)  # fmt: skip
NOTES = "cards"
SECOND_NOTES = "cards-second"
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin")


def is_clutter(name: str) -> bool:
    """What operating systems and editors leave in a folder."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_table(path: PurePath, *stems: str) -> bool:
    return path.stem.lower() in stems and path.suffix.lower() in _TABLE_SUFFIXES


def list_files(folder: Path) -> list[Path]:
    files = []
    try:
        for count, path in enumerate(_walk(folder), 1):
            if count > limits.MOST_DECK_FILES:
                most = f"{limits.MOST_DECK_FILES:,}"
                raise HalfsaidError(f"{folder} holds more than the limit of {most} files.")
            if not path.is_dir():
                files.append(path)
    except OSError as error:
        raise HalfsaidError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if (pictures := sum(map(is_picture, files))) > limits.MOST_CARDS:
        most = f"{limits.MOST_CARDS:,}"
        raise HalfsaidError(f"{folder} holds {pictures:,} pictures; the limit is {most} cards.")
    return sorted(files)


def _walk(root: Path) -> Iterator[Path]:
    """Follows links to folders, each folder once."""
    waiting, seen = [root], {root.resolve()}
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if is_clutter(entry.name):
                    continue
                yield (path := Path(entry.path))
                if path.is_dir() and path.resolve() not in seen:
                    seen.add(path.resolve())
                    waiting.append(path)


def digest_of(path: Path, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            most = most_bytes // limits.MEGABYTE
            raise HalfsaidError(f"{path} is larger than the limit of {most:,} MB.")
        if not path.is_file():
            raise HalfsaidError(f"{path} is not an ordinary file.")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise HalfsaidError(f"Cannot read {path}: {error.strerror or error}.") from None


def check_picture(path: Path) -> str:
    """Its digest. Only decoding finds a picture cut short, so those that passed are remembered."""
    digest = digest_of(path, limits.MOST_PICTURE_BYTES)
    passed = cache_dir() / "sound-pictures-1" / digest
    with contextlib.suppress(OSError):
        if passed.exists():
            return digest
    from halfsaid.cards.pictures import open_picture

    open_picture(path, 32)
    # Without a cache the deck is only slower to load.
    with contextlib.suppress(OSError):
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()
    return digest
