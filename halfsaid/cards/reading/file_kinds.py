"""Which files in a folder make a deck, and whether its pictures are sound."""

import contextlib
import functools
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePath

from halfsaid.cards import limits
from halfsaid.cards.deck_locations import BUILT_IN_FOLDER
from halfsaid.errors import HalfsaidError, refused_as, system_cause
from halfsaid.files.limits import check_bytes, check_count
from halfsaid.home import cache_dir
from halfsaid.languages.message import Message
from halfsaid.progress import Progress

PICTURE_SUFFIXES = frozenset(
    {
        ".jpg",
        ".jpeg",
        ".jpe",
        ".jfif",
        ".png",
        ".webp",
        ".gif",
        ".bmp",
        ".tif",
        ".tiff",
        ".avif",
        ".heic",
        ".heif",
    }
)
NOTES = "cards"
SECOND_NOTES = "cards-second"
# A model's notes, where they could not join the user's file. They only fill its gaps.
ADDED_NOTES = "cards-described"
ALL_NOTES = (NOTES, SECOND_NOTES, ADDED_NOTES)
SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin")
_BACK = re.compile(
    "(dixit)?(cards?|deck)?(back(s|side|face|cover|card|of(the)?(cards?|deck))?|verso|rückseite)"
)
THREADS = min(8, os.cpu_count() or 1)
# Reading so many takes a while, even if none is new.
_MANY_PICTURES = 500


def is_clutter(name: str) -> bool:
    """What operating systems and editors leave in a folder."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_card_back(path: PurePath) -> bool:
    """Going by the letters of its name: `back`, `Card-Back (2)`, but not `back to school`."""
    return bool(_BACK.fullmatch(re.sub(r"[\W\d_]+", "", path.stem.lower())))


def is_spreadsheet(path: PurePath, *stems: str) -> bool:
    return path.stem.lower() in stems and path.suffix.lower() in SPREADSHEET_SUFFIXES


def is_read(path: PurePath) -> bool:
    return is_picture(path) or is_spreadsheet(path, *ALL_NOTES)


def list_files(folder: Path) -> list[Path]:
    files = []
    try:
        for count, path in enumerate(_walk(folder), 1):
            check_count(folder, count, limits.MOST_DECK_FILES, "files")
            if not path.is_dir():
                files.append(path)
    except OSError as error:
        raise HalfsaidError(
            Message("file.cannot_read", path=error.filename, cause=system_cause(error))
        ) from None
    check_few_enough(folder, files)
    return sorted(files)


def check_few_enough(deck: Path, files: Iterable[PurePath]) -> None:
    if (pictures := sum(map(is_picture, files))) > (most := limits.MOST_CARDS):
        raise HalfsaidError(Message("deck.too_many_pictures", deck=deck, count=pictures, most=most))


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
    with refused_as("file.cannot_read", path=path):
        about = path.stat()
        check_bytes(path, about.st_size, most_bytes)
        if not path.is_file():
            raise HalfsaidError(Message("deck.not_a_file", path=path))
        return _digest(path, about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns)


@functools.lru_cache(maxsize=2 * limits.MOST_CARDS)
def _digest(path: Path, *version: int) -> str:
    """A deck is loaded several times on the way to a game."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_pictures(paths: Sequence[Path], progress: Progress) -> dict[Path, str | HalfsaidError]:
    """Each one's digest, or what is wrong with it."""
    results: dict[Path, str | HalfsaidError] = {}
    is_slow = len(paths) > _MANY_PICTURES
    with ThreadPoolExecutor(THREADS) as pool:
        for path, (result, was_new) in zip(paths, pool.map(_check, paths), strict=True):
            results[path] = result
            if is_slow := is_slow or was_new:
                progress.step(Message("upload.checking"), len(results), len(paths))
    return results


def _check(path: Path) -> tuple[str | HalfsaidError, bool]:
    """Most kinds must be decoded to be checked, so those that passed are remembered."""
    try:
        digest = digest_of(path, limits.MOST_PICTURE_BYTES)
        passed = cache_dir() / "sound-pictures-1" / digest
        with contextlib.suppress(OSError):
            if path.parent.parent == BUILT_IN_FOLDER or passed.exists():
                return digest, False
        from halfsaid.cards.pictures import check_picture

        check_picture(path)
    except HalfsaidError as error:
        return error, False
    # Without a cache the deck is only slower to load.
    with contextlib.suppress(OSError):
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()
    return digest, True
