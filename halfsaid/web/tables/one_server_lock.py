"""A lock file, so that only one server at a time holds a table with guests.

Two servers would save over each other's list of guests.
"""

import contextlib
from collections.abc import Iterable, Iterator

from filelock import FileLock, Timeout

from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.home import data_dir
from halfsaid.hosting import SaveError
from halfsaid.languages.message import Message


class TableLock:
    """The lock is taken on creation, and is released when the process ends, however it ends."""

    def __init__(self, table: str) -> None:
        self._path = data_dir() / "tables" / f"{table}.lock"
        self._lock = FileLock(self._path, thread_local=False)
        with refused_as("storage.cannot_write", SaveError, path=self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(Timeout):
                self._lock.acquire(blocking=False)
        if not self._lock.is_locked:
            raise HalfsaidError(Message("table.served_elsewhere"))

    def give_up(self) -> None:
        self._lock.release()
        with contextlib.suppress(OSError):
            self._path.unlink()


@contextlib.contextmanager
def unserved(tables: Iterable[str]) -> Iterator[None]:
    """Keep servers away from these tables while games are deleted, or refuse if one has any."""
    with contextlib.ExitStack() as stack:
        # On a full disk there may be no room for a lock file.
        with contextlib.suppress(SaveError):
            for table in set(tables):
                stack.callback(TableLock(table).give_up)
        yield
