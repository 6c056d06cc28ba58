"""What the SQLite files of saves and of tournaments have in common."""

import sqlite3
from pathlib import Path


def is_cut_short(connection: sqlite3.Connection, path: Path) -> bool:
    """SQLite notices pages that are missing, but writes on if a page is there in part."""
    # Reading first rolls back a write that was interrupted, and holds other writers off.
    connection.execute("BEGIN")
    try:
        connection.execute("PRAGMA user_version")
        (page,) = connection.execute("PRAGMA page_size").fetchone()
        return bool(path.stat().st_size % page)
    finally:
        connection.rollback()
