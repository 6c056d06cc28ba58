"""A lock file, so that only one server at a time holds a game with guests (a "table").

Two servers would save over each other's list of guests.
"""

import contextlib

from filelock import FileLock, Timeout

from halfsaid.errors import HalfsaidError, trying_to
from halfsaid.home import data_dir
from halfsaid.hosting import SaveError


class TableLock:
    """The lock is taken on creation, and is released when the process ends, however it ends."""

    def __init__(self, game: str) -> None:
        self._path = data_dir() / "tables" / f"{game}.lock"
        self._lock = FileLock(self._path, thread_local=False)
        with trying_to(f"write {self._path}", SaveError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(Timeout):
                self._lock.acquire(blocking=False)
        if not self._lock.is_locked:
            raise HalfsaidError(
                "Another Halfsaid on this computer is serving that table. Go on there, or stop it."
            )

    def give_up(self) -> None:
        self._lock.release()
        with contextlib.suppress(OSError):
            self._path.unlink()
