"""Results that are slow to make and safe to lose. A damaged or unwritable cache only costs time.

Small values are bytes in an SQLite table, and sets of arrays are .npz files. Both are found by a
key that hashes all that went into them.
"""

import contextlib
import hashlib
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.home import cache_dir, replacing
from halfsaid.languages.message import Message
from halfsaid.progress import SILENT, Progress

Arrays = dict[str, NDArray[Any]]

# Each folder of arrays keeps this many files, those used most lately.
_KEPT_OF_EACH = 24
_QUERY_SIZE = 500
_PATIENCE_SECONDS = 300

_may_wait = ContextVar("may_wait", default=True)


class NotCached(Exception):
    """A model would have had to run."""


@contextlib.contextmanager
def without_waiting() -> Iterator[None]:
    """Within it, in this thread, an encoder raises `NotCached` instead of running."""
    token = _may_wait.set(False)
    try:
        yield
    finally:
        _may_wait.reset(token)


def check_may_wait() -> None:
    if not _may_wait.get():
        raise NotCached


def key_of(*parts: object) -> str:
    """Hash the parts, which must have a stable `repr`: strings, numbers and tuples of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _database_path() -> Path:
    return cache_dir() / "shelf-1.sqlite"


@contextlib.contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = _database_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=30)) as db, db:
            # Every value is checksummed, so waiting for the disk would buy nothing.
            db.execute("PRAGMA synchronous = OFF")
            db.execute("CREATE TABLE IF NOT EXISTS shelf (key PRIMARY KEY, value BLOB, crc)")
            yield db
    except sqlite3.DatabaseError as error:
        # A damaged database is deleted, to be made anew. One that is only busy or full is kept.
        if not isinstance(error, sqlite3.OperationalError) or "no such" in str(error):
            path.unlink(missing_ok=True)
        raise


def recall(keys: Sequence[str]) -> dict[str, bytes]:
    """The values of those keys that are in the cache and pass their checksums."""
    found = {}
    with contextlib.suppress(sqlite3.Error, OSError), _database() as db:
        for start in range(0, len(keys), _QUERY_SIZE):
            some = keys[start : start + _QUERY_SIZE]
            query = f"SELECT key, value, crc FROM shelf WHERE key IN ({','.join('?' * len(some))})"
            for key, value, crc in db.execute(query, some):
                if isinstance(value, bytes) and zlib.crc32(value) == crc:
                    found[key] = value
    return found


def keep(values: Mapping[str, bytes], progress: Progress = SILENT) -> None:
    rows = [(key, value, zlib.crc32(value)) for key, value in values.items()]
    try:
        with _database() as db:
            db.executemany("INSERT OR REPLACE INTO shelf VALUES (?, ?, ?)", rows)
    except (sqlite3.Error, OSError) as error:
        _carry_on(error, progress)


def remembered(key: str, make: Callable[[], bytes]) -> bytes:
    """The cached value, or else what `make` returns, which is kept unless it is empty."""
    if not (value := recall([key]).get(key, b"")) and (value := make()):
        keep({key: value})
    return value


def _carry_on(error: Exception, progress: Progress) -> None:
    cause = error.__context__ if isinstance(error, HalfsaidError) else error
    said = system_cause(cause) if isinstance(cause, OSError) else cause
    progress.notice(Message("model.no_cache", folder=cache_dir(), cause=said))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file. It is cached by size and time, since weights take seconds to read."""
    # The hub links to a large file by its SHA-256.
    if path.is_symlink() and re.fullmatch("[0-9a-f]{64}", name := path.readlink().name):
        return name
    stat = path.stat()
    key = key_of("digest", str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    with path.open("rb") as file:
        digest = remembered(key, lambda: hashlib.file_digest(file, "sha256").hexdigest().encode())
    return digest.decode()


def cached_arrays(
    name: str, key: str, build: Callable[[], Arrays], progress: Progress = SILENT
) -> Arrays:
    """The arrays from the cache, or else from `build`. `key` must cover all that `build` reads."""
    path = cache_dir() / name / f"{key}.npz"
    if arrays := _stored(path):
        return arrays
    import filelock

    with contextlib.ExitStack() as stack:
        # A second process waits for the first one's result. Without a lock, it builds its own.
        patience = _PATIENCE_SECONDS if _may_wait.get() else 0
        with contextlib.suppress(OSError, NotImplementedError):
            stack.enter_context(filelock.FileLock(path.with_suffix(".lock"), patience))
        if arrays := _stored(path):
            return arrays
        arrays = build()
        _store(path, arrays, progress)
    return arrays


def _stored(path: Path) -> Arrays | None:
    # Damage shows as any of a dozen errors, and the answer to each is to build again.
    with contextlib.suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        arrays = dict(stored)
        with contextlib.suppress(OSError):
            path.touch()
        # The stored count shows whether a damaged file has lost an array.
        if arrays.pop("count") == len(arrays):
            return arrays
    return None


def _store(path: Path, arrays: Arrays, progress: Progress) -> None:
    try:
        with replacing(path) as file:
            # NumPy before 2.2 would store `allow_pickle` as an array. Loading refuses pickles.
            contents: dict[str, Any] = {"count": len(arrays), **arrays}
            np.savez(file, **contents)
    except HalfsaidError as error:
        _carry_on(error, progress)
    with contextlib.suppress(OSError):
        by_age = sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)
        for stale in by_age[:-_KEPT_OF_EACH]:
            stale.unlink()
            stale.with_suffix(".lock").unlink(missing_ok=True)
