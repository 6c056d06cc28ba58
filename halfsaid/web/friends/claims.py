"""One server at a time holds a table. Two would save over each other's list of guests."""

import contextlib

from filelock import FileLock, Timeout

from halfsaid.errors import HalfsaidError
from halfsaid.home import data_dir
from halfsaid.solo import SaveError


class Claim:
    """It ends with the process, however that ends."""

    def __init__(self, game: str) -> None:
        self._path = data_dir() / "tables" / f"{game}.lock"
        self._lock = FileLock(self._path, thread_local=False)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise HalfsaidError(
                "Another Halfsaid on this computer is serving that table. Go on there, or stop it."
            ) from None
        except OSError as error:
            raise SaveError(f"Cannot write {self._path}: {error.strerror or error}.") from None

    def give_up(self) -> None:
        self._lock.release()
        with contextlib.suppress(OSError):
            self._path.unlink()
