"""Reads a file of clues, which is either plain lines or a spreadsheet with a `clue` column.

A clue may have a gloss, a few words that explain it to the bots. The gloss follows a `|`, or stands
in a `gloss` column.
"""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import read_spreadsheet
from halfsaid.files.text import decode, lines_of, read_bytes, tidy
from halfsaid.files.workbooks import is_workbook
from halfsaid.languages.message import Message

_COMMENT = re.compile(r"#+(\s|$)")
# Matches a line in which one cell is just "clue" or "clues".
_HEADER = re.compile(r'(^|[,;\t|])\s*"?\s*clues?\s*"?\s*([,;\t|]|$)', re.IGNORECASE)
# A header may follow a title or two. Below this many written lines, the word "clue" is a clue.
_HEADER_WITHIN = 4
# A CSV line with one cell, quoted (group 1) or bare (group 2), and any empty cells after it.
_ONE_CELL = re.compile(r'"((?:[^"]|"")*)"[,;\t]*|(.*?)[,;\t]*')


class ListedClue(NamedTuple):
    # Where it stands in the file, for error messages: "line 3" or "row 3".
    place: str
    text: str
    gloss: str


def read_entries(path: Path) -> Iterator[ListedClue]:
    """Yields the file's clues, and skips comments and empty lines."""
    content = read_bytes(path)
    entries = _rows(path) if is_workbook(content, path) else _in_text(path, decode(content, path))
    for place, cell, gloss in entries:
        if cell and not _COMMENT.match(cell):
            text, _, beside = (part.strip() for part in cell.partition("|"))
            yield ListedClue(place, text, gloss or beside)


def _in_text(path: Path, text: str) -> Iterator[ListedClue]:
    is_spreadsheet = path.suffix.lower() in (".csv", ".tsv")
    written = (line for line in map(tidy, lines_of(text)) if line and not _COMMENT.match(line))
    first = list(itertools.islice(written, _HEADER_WITHIN))
    if any(map(_HEADER.search, first[: None if is_spreadsheet else 1])):
        yield from _rows(path)
        return
    if is_spreadsheet and _have_columns(first):
        raise HalfsaidError(Message("clues_file.no_header", path=path))
    for number, line in enumerate(map(tidy, lines_of(text)), 1):
        if is_spreadsheet and (cell := _ONE_CELL.fullmatch(line)):
            line = tidy(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        yield ListedClue(Message("clues_file.line", number=number), line, "")


def _have_columns(lines: list[str]) -> bool:
    """Whether the lines are split into columns, rather than being clues with commas in them.

    A comma that someone typed in a clue has a space after it, and a spreadsheet's has none.
    """
    for delimiter in ",;\t":
        rows = list(csv.reader((line[:10_000] for line in lines), delimiter=delimiter))
        beside = [cell for row in rows for cell in row[1:]]
        if all(row[1:] for row in rows) and any(cell[:1].strip() for cell in beside):
            return True
    return False


def _rows(path: Path) -> Iterator[ListedClue]:
    for row in read_spreadsheet(path, ("clue",), ("gloss",)):
        # A cell may hold line ends.
        text, gloss = (" ".join(row[column].split()) for column in ("clue", "gloss"))
        yield ListedClue(Message("clues_file.row", number=row.number), text, gloss)
