"""Limits on the size of text files and spreadsheets, and the checks that refuse larger ones.

In each check, `mend` is advice to add to the error message.
"""

from pathlib import Path

from halfsaid.errors import HalfsaidError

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
        raise HalfsaidError(f"{path} has more than the limit of {most:,} {of_what}.{mend}")


def check_bytes(
    path: Path, size: int, most: int, exceeds: str = "is larger", mend: str = ""
) -> None:
    if size > most:
        raise HalfsaidError(f"{path} {exceeds} than the limit of {most // MEGABYTE:,} MB.{mend}")
