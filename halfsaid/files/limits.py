"""Limits on the size of text files and spreadsheets, and the checks that refuse larger ones.

In each check, `mend` is a sentence of advice to add to the error.
"""

from pathlib import Path

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message, Sentences

MEGABYTE = 1_000_000

MOST_ROWS = 200_000
# This counts empty lines too, since a spreadsheet may save its million blank rows.
MOST_LINES = 1_100_000
MOST_COLUMNS = 256
MOST_WORKBOOK_CELLS = 5_000_000
# The size of a spreadsheet or a clue file. A workbook's is counted unpacked.
MOST_TEXT_BYTES = 50 * MEGABYTE


def check_count(path: Path, count: int, most: int, of_what: str, mend: str = "") -> None:
    if count > most:
        cause = Message(f"file.too_many.{of_what}", path=path, count=most)
        raise HalfsaidError(Sentences(cause, mend))


def check_bytes(
    path: Path, size: int, most: int, *, unpacked: bool = False, mend: str = ""
) -> None:
    if size > most:
        key = "file.unpacks_too_large" if unpacked else "file.too_large"
        raise HalfsaidError(Sentences(Message(key, path=path, size=most // MEGABYTE), mend))
