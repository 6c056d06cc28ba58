"""A check for truncated SQLite files, shared by saved games and tournaments."""

import sqlite3
from pathlib import Path


def is_cut_short(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether the file ends partway through a page.

    SQLite notices whole pages that are missing, but goes on writing if a page is there in part.
    """
    # Reading first rolls back a write that was interrupted, and holds other writers off.
    connection.execute("BEGIN")
    try:
        connection.execute("PRAGMA user_version")
        (page,) = connection.execute("PRAGMA page_size").fetchone()
        return bool(path.stat().st_size % page)
    finally:
        connection.rollback()
