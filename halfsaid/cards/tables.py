"""One reader and one writer for every table: rounds, hands, notes, pairs and Dibs files."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards import limits
from halfsaid.cards.text import decode, read_bytes
from halfsaid.cards.workbooks import Cell, is_workbook, read_sheets
from halfsaid.errors import HalfsaidError
from halfsaid.home import write_atomically

_HEADER_WITHIN = 50
# `decode` lets no NUL through, so with this delimiter a line is one cell.
_WHOLE_LINE = "\0"
_DELIMITERS = (_WHOLE_LINE, ",", ";", "\t", "|")
# Apostrophes already there get one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True, slots=True)
class Row:
    """`number` is the row's as a spreadsheet shows it."""

    path: Path
    number: int
    _cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self._cells[column]

    def items(self, column: str) -> list[str]:
        return [item for part in self[column].split(";") if (item := part.strip())]

    def error(self, cause: object) -> HalfsaidError:
        return _error(self.path, self.number, cause)


class _Header(NamedTuple):
    number: int
    names: list[str]


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows under the header of a CSV, TSV or xlsx file. Only empty rows are left out."""
    content = read_bytes(path)
    records: Iterable[Sequence[Cell]]
    if is_workbook(content, path):
        header, records = _choose_sheet(path, content, required)
    else:
        header, records = _choose_delimiter(path, decode(content, path), required, optional)
    places = _places(path, header, required, optional)
    rows: list[Row] = []
    for number, cells in itertools.islice(enumerate(records, 1), header.number, None):
        if not any(str(cell).strip() for cell in cells) or _repeats(header, cells):
            continue
        if len(rows) == limits.MOST_ROWS:
            raise HalfsaidError(f"{path} has more than the limit of {limits.MOST_ROWS:,} rows.")
        values = dict.fromkeys((*required, *optional), "")
        for column, place in places.items():
            cell = cells[place] if place < len(cells) else ""
            if not isinstance(cell, str):
                cause = f"the spreadsheet has made '{column}' a date or time ({cell})"
                raise _error(path, number, f"{cause}. Format the cell as text and type it again")
            values[column] = _unguarded(cell.strip())
        rows.append(Row(path, number, values))
    return rows


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """UTF-8 CSV in which no text is taken for a formula."""
    lines = (",".join(map(_written, row)) + "\n" for row in itertools.chain([header], rows))
    write_atomically(path, "".join(lines).encode("utf-8", "backslashreplace"))


def _written(value: object) -> str:
    text = "" if value is None else str(value)
    if not isinstance(value, Number) and _FORMULA.match(text.lstrip()):
        text = "'" + text.lstrip()
    # Semicolons and tabs too, since some spreadsheets split on them.
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _error(path: Path, number: int, cause: object) -> HalfsaidError:
    return HalfsaidError(f"{path}, row {number}: {str(cause).removesuffix('.')}.")


def _name(cell: Cell) -> str:
    return re.sub(r"[\s_\-*:#\u200b]+", "", str(cell)).casefold()


def _repeats(header: _Header, cells: Sequence[Cell]) -> bool:
    """Files joined end to end have their header again."""
    return len(cells) > 1 and all(
        _name(cell) == name
        for cell, name in itertools.zip_longest(cells, header.names, fillvalue="")
    )


def _candidates(records: Iterable[Sequence[Cell]]) -> Iterator[_Header]:
    for number, cells in enumerate(itertools.islice(records, _HEADER_WITHIN), 1):
        yield _Header(number, [_name(cell) for cell in cells[: limits.MOST_COLUMNS]])


def _missing(header: _Header, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if _name(column) not in header.names]


def _no_header(path: Path, headers: Sequence[_Header], required: Sequence[str]) -> HalfsaidError:
    needs = f"It needs a header row with: {', '.join(required)}"
    if not any(any(header.names) for header in headers):
        return HalfsaidError(f"{path} is empty. {needs}.")
    nearest = min(headers, key=lambda h: (len(_missing(h, required)), not any(h.names), h.number))
    absent = " or ".join(f"'{column}'" for column in _missing(nearest, required))
    return _error(path, nearest.number, f"there is no {absent} column. {needs}")


def _choose_sheet(
    path: Path, content: bytes, required: Sequence[str]
) -> tuple[_Header, Iterable[Sequence[Cell]]]:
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
        raise HalfsaidError(f"{path} has this table on several sheets ({titles}). Keep one.")
    title, header = found.popitem()
    return header, sheets[title]


def _choose_delimiter(
    path: Path, text: str, required: Sequence[str], optional: Sequence[str]
) -> tuple[_Header, Iterable[Sequence[Cell]]]:
    """The header decides: counting delimiters would be misled by the lists in cells."""
    lines = [line[:20_000] for line in text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]]
    headers = [
        (header, delimiter)
        for delimiter in _DELIMITERS
        # Line by line, so that a stray quote in a title hides nothing.
        for header in _candidates(
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines
        )
    ]
    fitting = [found for found in headers if not _missing(found[0], required)]
    if not fitting:
        raise _no_header(path, [header for header, _ in headers], required)
    header, delimiter = min(fitting, key=lambda found: found[0].number)
    if len(header.names) == 1 and optional:
        # A lone word above a fuller header is a title.
        fuller = (found for found in fitting if len(_missing(found[0], optional)) < len(optional))
        header, delimiter = next(fuller, (header, delimiter))
    return header, _records(path, text, header, delimiter)


def _records(path: Path, text: str, header: _Header, delimiter: str) -> Iterator[Sequence[Cell]]:
    number = header.number
    yield from [()] * number
    lines = itertools.islice(io.StringIO(text), number, None)
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            if any(cell.strip() for cell in cells[len(header.names) :]):
                cause = f"it has {len(cells)} cells but the header has {len(header.names)}"
                mend = f"Put double quotes round a cell that holds {delimiter!r}"
                raise _error(path, number, f"{cause}. {mend}")
            yield cells
    except csv.Error as error:
        cause = (
            "a cell is far too long, or its opening quote is never closed"
            if "limit" in str(error)
            else 'a cell opens with a quote but does not end with one. Write "a" b as """a"" b"'
        )
        raise _error(path, number + 1, cause) from None


def _places(
    path: Path, header: _Header, required: Sequence[str], optional: Sequence[str]
) -> dict[str, int]:
    places = {}
    for column in (*required, *optional):
        name = _name(column)
        if name not in header.names:
            # Or else 'theme' for 'themes' would be ignored in silence.
            name = name[:-1] if name.endswith("s") else name + "s"
        if header.names.count(name) > 1:
            raise _error(path, header.number, f"there are two '{column}' columns")
        if name in header.names:
            places[column] = header.names.index(name)
    return places
