"""Finds the header of a CSV, TSV or xlsx file, and splits the rows below it into cells.

The header is a row that names all the required columns, and titles may stand above it. Finding it
also settles which delimiter a text file uses, or which sheet of a workbook is read.
"""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.files.text import decode, lines_of, read_bytes
from halfsaid.files.workbooks import Cell, is_workbook, read_sheets
from halfsaid.languages.message import Message

# In looking for the header: how many rows are tried, how much of each line is read, and how many
# lines a header with line ends in its cells may span.
_HEADER_WITHIN = 50
_HEADER_CHARACTERS = 20_000
_HEADER_LINES = 5
_LONGEST_LINE = 1_000_000
# `decode` lets no NUL through, so with this delimiter a line is one cell.
_WHOLE_LINE = "\0"
_DELIMITERS = (_WHOLE_LINE, ",", ";", "\t", "|")


class Header(NamedTuple):
    # The number of its row, counted from 1.
    number: int
    # Its headings in lower case, without spaces or marks such as _ and *.
    names: list[str]

    def place_of(self, column: str, path: Path) -> int | None:
        """The column's index, or None if the header lacks it."""
        name = _name(column)
        if name not in self.names:
            # Try the singular or the plural, or else 'theme' for 'themes' would be silently
            # ignored.
            name = name[:-1] if name.endswith("s") else name + "s"
        if self.names.count(name) > 1:
            raise row_error(path, self.number, Message("sheet.cause.column_twice", column=column))
        return self.names.index(name) if name in self.names else None

    def is_unnamed(self, place: int) -> bool:
        return place >= len(self.names) or not self.names[place]

    def is_repeated_by(self, cells: Sequence[Cell]) -> bool:
        """Whether this row is the header again, as happens in files joined end to end."""
        pairs = itertools.zip_longest(cells, self.names, fillvalue="")
        return all(_name(cell) == name for cell, name in pairs)


def read_grid(
    path: Path, required: Sequence[str], optional: Sequence[str]
) -> tuple[Header, Iterable[Sequence[Cell]]]:
    """Returns the file's header, and the rows below it."""
    content = read_bytes(path)
    if is_workbook(content, path):
        return _choose_sheet(path, content, required)
    return _choose_delimiter(path, decode(content, path), required, optional)


def row_error(path: Path, number: int, cause: object) -> HalfsaidError:
    sentence = str(cause) if str(cause).endswith(".") else f"{cause}."
    return HalfsaidError(Message("sheet.row", path=path, number=number, cause=sentence))


def _name(cell: Cell) -> str:
    return re.sub(r"[\s_\-*:#\u200b]+", "", str(cell)).casefold()


def _candidates(records: Iterable[Sequence[Cell]]) -> Iterator[Header]:
    for number, cells in enumerate(itertools.islice(records, _HEADER_WITHIN), 1):
        yield Header(number, [_name(cell) for cell in cells[: limits.MOST_COLUMNS]])


def _missing(header: Header, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if not _spellings(column) & set(header.names)]


def _spellings(column: str) -> set[str]:
    return {_name(column), _name(column) + "s"}


def _no_header(path: Path, headers: Sequence[Header], required: Sequence[str]) -> HalfsaidError:
    """Makes the error for a file with no header, pointing at the row that comes nearest."""
    needs = ", ".join(required)
    if not any(any(header.names) for header in headers):
        return HalfsaidError(Message("sheet.empty", path=path, needs=needs))
    nearest = min(headers, key=lambda h: (len(_missing(h, required)), not any(h.names), h.number))
    absent = [f"'{column}'" for column in _missing(nearest, required)]
    return row_error(
        path, nearest.number, Message("sheet.cause.no_column", absent=absent, needs=needs)
    )


def _choose_sheet(
    path: Path, content: bytes, required: Sequence[str]
) -> tuple[Header, Iterable[Sequence[Cell]]]:
    sheets = read_sheets(content, path)
    headers = {title: list(_candidates(records)) for title, records in sheets.items()}
    found = {
        title: fitting[0]
        for title in sheets
        if (fitting := [header for header in headers[title] if not _missing(header, required)])
    }
    if not found:
        raise _no_header(path, list(itertools.chain(*headers.values())), required)
    if len(found) > 1:
        titles = ", ".join(f"'{title}'" for title in found)
        raise HalfsaidError(Message("sheet.several_sheets", path=path, titles=titles))
    title, header = found.popitem()
    return header, sheets[title][header.number :]


def _choose_delimiter(
    path: Path, text: str, required: Sequence[str], optional: Sequence[str]
) -> tuple[Header, Iterable[Sequence[Cell]]]:
    """Picks the delimiter that yields a header, and returns that header and the rows below.

    Counting delimiters instead would be misled by the lists within cells.
    """
    lines = [line[:_HEADER_CHARACTERS] for line in itertools.islice(lines_of(text), _HEADER_WITHIN)]
    headers = [
        (header, delimiter)
        for delimiter in _DELIMITERS
        # Parsing starts afresh at each line, so that a stray quote in a title hides nothing.
        for header in _candidates(
            next(_reader(lines[start : start + _HEADER_LINES], delimiter))
            for start in range(len(lines))
        )
    ]
    fitting = [found for found in headers if not _missing(found[0], required)]
    if not fitting:
        raise _no_header(path, [header for header, _ in headers], required)
    header, delimiter = min(fitting, key=lambda found: found[0].number)
    if len(header.names) == 1:
        # A row of one word is only a title, if another possible header has optional columns too.
        fuller = (
            (found, splitter)
            for found, splitter in fitting
            if any(found.place_of(column, path) is not None for column in optional)
        )
        header, delimiter = next(fuller, (header, delimiter))
    return header, _records(path, text, header, delimiter)


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(_short(lines), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _short(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if len(line) > _LONGEST_LINE:
            raise csv.Error("line longer than limit")
        yield line


def _records(path: Path, text: str, header: Header, delimiter: str) -> Iterator[Sequence[Cell]]:
    number = header.number
    lines = itertools.islice(lines_of(text), number - 1, None)
    is_one_column = not any(header.names[1:])
    try:
        next(_reader(lines, delimiter))
        for cells in _reader(lines, delimiter, strict=True):
            number += 1
            if is_one_column and delimiter in (";", _WHOLE_LINE):
                # With no other column, semicolons can only belong to a list, or to an empty row.
                line = ";".join(cells)
                cells = [line.rstrip(";") if delimiter == ";" else line]
                if not line.strip(",;\t "):
                    cells = []
            elif any(cell.strip() for cell in cells[len(header.names) :]):
                cause = Message(
                    "sheet.cause.too_many_cells",
                    count=len(cells),
                    header=len(header.names),
                    delimiter=repr(delimiter),
                )
                raise row_error(path, number, cause)
            yield cells
    except csv.Error as error:
        cause = (
            Message("sheet.cause.too_long", count=csv.field_size_limit(), line=_LONGEST_LINE)
            if "limit" in str(error)
            else Message("sheet.cause.open_quote")
        )
        raise row_error(path, number + 1, cause) from None
