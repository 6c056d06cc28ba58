"""Opens the one SQLite file that holds the saved games, and puts its errors into plain words.

The file also has "seatings" (who sits where in a game with guests), "impressions" (the clues,
decoys and votes that the bots remember of the host) and settings. Its format is its `user_version`.
"""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from halfsaid.errors import HalfsaidError
from halfsaid.home import data_dir
from halfsaid.sqlite_files import is_cut_short

_FORMAT = 2
_WAIT_SECONDS = 15
_TABLES = (
    """CREATE TABLE IF NOT EXISTS games (
        id TEXT PRIMARY KEY, state INTEGER NOT NULL, played REAL NOT NULL,
        summary TEXT NOT NULL, record TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS impressions (
        game TEXT NOT NULL, round INTEGER NOT NULL, how TEXT NOT NULL, digest TEXT NOT NULL,
        clue TEXT NOT NULL, UNIQUE (game, round, how, digest))""",
    "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value NOT NULL)",
)
# Format 2 added these, and changed nothing else.
_FOR_GUESTS = (
    "CREATE TABLE IF NOT EXISTS seatings (game TEXT PRIMARY KEY, seating TEXT NOT NULL)",
    """CREATE TRIGGER IF NOT EXISTS unseat AFTER DELETE ON games
        BEGIN DELETE FROM seatings WHERE game = old.id; END""",
)
_MOVE_ASIDE = "It has been left as it is: restore a copy, or move it aside to start afresh."
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some space and try again: every earlier move is safe.",
    sqlite3.SQLITE_IOERR: "The disk may be full. Try again: every earlier move is safe.",
    sqlite3.SQLITE_BUSY: "Another program is holding it. Try again.",
    sqlite3.SQLITE_CORRUPT: _MOVE_ASIDE,
    sqlite3.SQLITE_NOTADB: _MOVE_ASIDE,
}
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_ELSEWHERE = "Make it writable, or set HALFSAID_HOME to a folder that is."


class SaveError(HalfsaidError):
    """The saves cannot be read or written. Nothing has changed."""


class _NoRoom(SaveError):
    """The disk is full, or may be."""


def saves_file() -> Path:
    return data_dir() / "saves.sqlite"


@contextlib.contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """Yield a connection whose changes are all saved, or none. Any thread or process may call."""
    path = saves_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level="IMMEDIATE")
        with contextlib.closing(connection), connection:
            _prepare(connection, path)
            # Deleted games and wiped impressions leave no trace in the file.
            connection.execute("PRAGMA secure_delete = ON")
            yield connection
    except OSError as error:
        cause = error.strerror or error
        raise SaveError(f"Cannot keep saves in {path.parent}: {cause}. {_ELSEWHERE}") from None
    except sqlite3.Error as error:
        # The low byte of SQLite's extended error code is the primary code.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        kind = _NoRoom if code in _NO_ROOM else SaveError
        remedy = _REMEDIES.get(code, _ELSEWHERE)
        raise kind(f"Cannot use the saves in {path}: {error}. {remedy}") from None


def delete_rows(statement: str, each: Sequence[Sequence[object]] = ((),)) -> int:
    """Run a DELETE with `each` of the values, even on a full disk, and count the rows deleted."""
    try:
        with transaction() as database:
            return database.executemany(statement, each).rowcount
    except _NoRoom:
        with transaction() as database:
            # The journal is what needs room. In memory it is no guard against a power cut.
            database.execute("PRAGMA journal_mode = MEMORY")
            return database.executemany(statement, each).rowcount


def has_seatings(database: sqlite3.Connection) -> bool:
    return _version(database) > 1


def make_room_for_guests(database: sqlite3.Connection) -> None:
    """Upgrade the file to format 2, which has seatings.

    This waits for the first game with guests, so that a file of format 1 opens even on a full disk.
    """
    if not has_seatings(database):
        for statement in (*_FOR_GUESTS, "PRAGMA user_version = 2"):
            database.execute(statement)


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    if is_cut_short(connection, path):
        raise SaveError(f"Cannot use the saves in {path}: it is cut short. {_MOVE_ASIDE}")
    if (version := _version(connection)) > _FORMAT:
        raise SaveError(
            f"The saves in {path} have format {version}, and this Halfsaid reads up to {_FORMAT}. "
            "Upgrade Halfsaid to open them."
        )
    if version < 1:
        connection.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            connection.execute(table)
        # The version is read again, since another process may have raised it meanwhile.
        connection.execute(f"PRAGMA user_version = {max(_version(connection), 1)}")
        connection.commit()
