"""Adding a model's notes to a deck, with every byte of the user's own left as it is."""

import codecs
import csv
from pathlib import Path

from halfsaid.cards.decks import Card, Notes
from halfsaid.cards.notes import COLUMNS, read_rows, themes_cell
from halfsaid.cards.reading.file_kinds import ADDED_NOTES, NOTES, is_spreadsheet
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import csv_line, mark_for
from halfsaid.files.text import read_bytes
from halfsaid.home import write_atomically

_WRITTEN = COLUMNS[:3]


def add_notes(folder: Path, card: Card, notes: Notes) -> Path:
    """As a new row of `cards.csv` if that is safe, or else of the file that only fills its gaps."""
    # With all its folders, a name cannot be taken for another.
    name = card.path.relative_to(folder).as_posix() if "/" in card.id else card.id
    cells = dict(zip(_WRITTEN, (name, notes.description, themes_cell(notes.themes)), strict=True))
    for stem in (ADDED_NOTES,) if card.notes else (NOTES, ADDED_NOTES):
        path = folder / f"{stem}.csv"
        if any(
            is_spreadsheet(other, stem) and other.name != path.name for other in folder.iterdir()
        ):
            continue
        content = read_bytes(path) if path.exists() else csv_line(_WRITTEN).encode()
        if (header := _plain_header(content)) and not (path.exists() and _lists_by_comma(path)):
            row = csv_line([cells.get(column, "") for column in header]).encode()
            mark = b"" if content.startswith(codecs.BOM_UTF8) else mark_for(row)
            write_atomically(path, mark + content + b"\n" * (content[-1] not in b"\r\n") + row)
            return path
    raise HalfsaidError(
        f"Cannot add to {path}. Save it as CSV in UTF-8, headed {','.join(_WRITTEN)}, "
        "with ';' between themes."
    )


def _plain_header(content: bytes) -> list[str] | None:
    """Its columns, if it is UTF-8 with commas, and has ours in its first line."""
    try:
        first = next(csv.reader(content.decode("utf-8-sig").splitlines()), [])
    except (UnicodeError, csv.Error):
        return None
    header = [cell.strip().casefold() for cell in first]
    return header if set(_WRITTEN) <= set(header) else None


def _lists_by_comma(path: Path) -> bool:
    """Its first semicolon would change how its other rows are read."""
    return any(len(notes.themes) > 1 and ";" not in row["themes"] for row, notes in read_rows(path))
