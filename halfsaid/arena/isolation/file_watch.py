"""Notices which of the user's files a bot reads, such as its weights, with nothing to declare.

Python reports every file that it opens to an audit hook. A file counts if it lies under the bot's
folder, and is then named by its path from there. It also counts if the bot opens it by a relative
path, and is then named ./PATH. Libraries, hidden folders and Halfsaid's cache never count.
"""

import contextlib
import functools
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import halfsaid
from halfsaid.agent.plugins import source_folder
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.home import cache_dir

# By bot and by file: the SHA-256 of what was read, or None if the bot writes the file itself.
FilesUsed = dict[str, dict[str, str | None]]

_FROM_WORKING_FOLDER = "./"
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class FileWatch:
    """An audit hook cannot be removed, so make one only in a worker process."""

    def __init__(self, targets: Mapping[str, str]) -> None:
        """`targets` says where each bot's code is, as FILE.py:NAME or MODULE:NAME, by its name."""
        self._places = {bot: _Place.of(target) for bot, target in targets.items()}
        self._loading: str | None = None
        # A bot and the path that it gave, for each file since the last `take`, and for all time.
        self._opened: set[tuple[str, str]] = set()
        self._written: set[tuple[str, str]] = set()
        sys.addaudithook(self._hear)

    @contextlib.contextmanager
    def loading(self, bot: str) -> Iterator[None]:
        """Credits the bot with the files that are opened as its code is imported."""
        self._loading = bot
        try:
            yield
        finally:
            self._loading = None

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        match event:
            case "open":
                path, _, flags = arguments
                writes = bool(flags & (os.O_WRONLY | os.O_RDWR))
            case "os.rename":
                path, writes = arguments[1], True
            case _:
                return
        bot = UserCode.running or self._loading
        if bot and bot in self._places and not isinstance(path, int):
            self._opened.add(use := (bot, os.fsdecode(path)))
            if writes:
                self._written.add(use)

    def take(self) -> FilesUsed:
        """The files that have been opened since the last call."""
        used: FilesUsed = {}
        opened, self._opened = self._opened, set()
        # Writing comes last, so that it prevails where one file has gone by two paths.
        for bot, path in sorted(opened, key=self._written.__contains__):
            if not (name := self._places[bot].name_of(Path(path))):
                continue
            if (bot, path) in self._written:
                if Path(path).is_file():
                    used.setdefault(bot, {})[name] = None
            elif digest := digest_of(Path(path)):
                used.setdefault(bot, {})[name] = digest
        return used


class _Place(NamedTuple):
    """Where a bot is. Its files are named from `folder`, and lie under `own`."""

    folder: Path
    own: Path

    @classmethod
    def of(cls, target: str) -> "_Place":
        folder = source_folder(target)
        # Beside an installed package lies every other library.
        is_installed = folder.name in _LIBRARY_FOLDERS
        return cls(folder, folder / re.split("[.:]", target)[0] if is_installed else folder)

    def name_of(self, path: Path) -> str | None:
        # Links are not followed, since pointing `latest.pt` elsewhere changes the bot too.
        whole = Path(os.path.abspath(path))  # noqa: PTH100
        ours = (Path(halfsaid.__file__).parent, Path(os.__file__).parent, cache_dir())
        if any(whole.is_relative_to(each) and not self.own.is_relative_to(each) for each in ours):
            return None
        if whole.is_relative_to(self.own):
            start, path = "", whole.relative_to(self.folder)
        elif not path.is_absolute():
            start = _FROM_WORKING_FOLDER
        else:
            return None
        for part in path.parent.parts:
            is_hidden = part.startswith(".") and part != ".."
            if is_hidden or part in (*_LIBRARY_FOLDERS, "__pycache__"):
                return None
        return start + path.as_posix()


def path_of(name: str, folder: Path) -> Path:
    """Where the file is that a `FileWatch` gave this name, for a bot in `folder`."""
    return Path(name) if name.startswith(_FROM_WORKING_FOLDER) else folder / name


def digest_of(path: Path) -> str | None:
    """The file's SHA-256, or None if it cannot be read. It is read again only if it has changed."""
    with contextlib.suppress(OSError):
        if path.is_file():
            status = path.stat()
            return _digest(path, status.st_ino, status.st_size, status.st_mtime_ns)
    return None


@functools.lru_cache(maxsize=10_000)
def _digest(path: Path, *state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
