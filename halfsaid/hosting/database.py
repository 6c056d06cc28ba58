"""Opens the one SQLite file that holds the saved games, and puts its errors into plain words.

The file also has the "tables" that guests join, "seatings" (who sits where in each of their games),
"impressions" (the clues, decoys and votes that the bots remember of the host) and settings. Its
format is its `user_version`.
"""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.home import data_dir
from halfsaid.languages.message import Message, Sentences
from halfsaid.sqlite_files import is_cut_short

_FORMAT = 3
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
# Format 2 added the first two, and format 3 the rest.
_FOR_GUESTS = (
    "CREATE TABLE IF NOT EXISTS seatings (game TEXT PRIMARY KEY, seating TEXT NOT NULL)",
    """CREATE TRIGGER IF NOT EXISTS unseat AFTER DELETE ON games
        BEGIN DELETE FROM seatings WHERE game = old.id; END""",
    "CREATE TABLE IF NOT EXISTS tables (id TEXT PRIMARY KEY, fields TEXT NOT NULL)",
    """CREATE TRIGGER IF NOT EXISTS clear_table AFTER DELETE ON games
        BEGIN DELETE FROM tables WHERE json_valid(fields) AND NOT EXISTS (
            SELECT 1 FROM json_each(fields, '$.games') AS own JOIN games ON games.id = own.value
        ); END""",
)
# The key of the message that says what to do about each of SQLite's errors.
_REMEDIES = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "maybe_full",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
}
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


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
        failure = Message("storage.cannot_keep", path=path.parent, cause=system_cause(error))
        raise SaveError(Sentences(failure, Message("storage.remedy.elsewhere"))) from None
    except sqlite3.Error as error:
        # The low byte of SQLite's extended error code is the primary code.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        kind = _NoRoom if code in _NO_ROOM else SaveError
        failure = Message("storage.cannot_use", path=path, cause=error)
        remedy = Message(f"storage.remedy.{_REMEDIES.get(code, 'elsewhere')}")
        raise kind(Sentences(failure, remedy)) from None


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


def rows_of(
    database: sqlite3.Connection, name: Literal["seatings", "tables", "settings"]
) -> dict[str, bytes]:
    """Map each row's key to its value. A file of an earlier format may have no such rows."""
    columns = [row[1] for row in database.execute(f"PRAGMA table_info({name})")]
    if not columns:
        return {}
    return dict(database.execute(f"SELECT {columns[0]}, CAST({columns[1]} AS BLOB) FROM {name}"))


def make_room_for_guests(database: sqlite3.Connection) -> None:
    """Upgrade the file to the latest format.

    This waits until a table is to be stored, so that an older file opens even on a full disk.
    """
    if _version(database) < _FORMAT:
        for statement in (*_FOR_GUESTS, f"PRAGMA user_version = {_FORMAT}"):
            database.execute(statement)


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    if is_cut_short(connection, path):
        failure = Message("storage.cut_short", path=path)
        raise SaveError(Sentences(failure, Message("storage.remedy.damaged")))
    if (version := _version(connection)) > _FORMAT:
        raise SaveError(Message("storage.newer", path=path, version=version, latest=_FORMAT))
    if version < 1:
        connection.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            connection.execute(table)
        # The version is read again, since another process may have raised it meanwhile.
        connection.execute(f"PRAGMA user_version = {max(_version(connection), 1)}")
        connection.commit()
