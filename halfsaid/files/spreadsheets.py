"""The one reader and the one writer for all of Halfsaid's spreadsheets.

The reader takes CSV, TSV or xlsx, and gives rows whose cells are looked up by column name. The
writer makes CSV that is safe to open in Excel.
"""

import codecs
import contextlib
import itertools
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from pathlib import Path

from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.files.spreadsheet_cells import Header, read_grid, row_error
from halfsaid.files.text import tidy, without_controls
from halfsaid.files.workbooks import Cell
from halfsaid.home import replacing
from halfsaid.languages.message import Message

# Matches text that a spreadsheet would take for a formula, which is written with an apostrophe in
# front. If it has apostrophes already it gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*[=+\-@]")
_KEPT_IN_MEMORY = 8 * limits.MEGABYTE


@dataclass(frozen=True, slots=True)
class Row:
    """One row's text, by column name. `number` is the row's number as a spreadsheet shows it."""

    path: Path
    number: int
    _cells: Mapping[str, str]
    # Columns with a value to their right that no header claims, as when a list spills over.
    _spilt: tuple[str, ...] = ()

    def __getitem__(self, column: str) -> str:
        return self._cells[column]

    def items(self, column: str) -> list[str]:
        """Splits a cell that holds a list with ';' between its items."""
        if column in self._spilt:
            raise self.error(Message("sheet.cause.spilt", column=column))
        return split_list(self[column], ";")

    def check(self, text: str, what: str, *, may_be_empty: bool = False) -> None:
        """Raises an error that names this row, unless a game can take the text as a `what`."""
        try:
            check_text(text, what, may_be_empty=may_be_empty)
        except HalfsaidError as error:
            raise self.error(error) from None

    def error(self, cause: object) -> HalfsaidError:
        return row_error(self.path, self.number, cause)


def split_list(text: str, separators: str) -> list[str]:
    return [item for part in re.split(f"[{separators}]", text) if (item := part.strip())]


def read_spreadsheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> list[Row]:
    """The rows under the header of a CSV, TSV or xlsx file. Only empty rows are left out.

    `aliases` gives other headings for a column, the best first, for a file that lacks its own.
    """
    columns = (*required, *optional)
    headings = {column: (column, *(aliases or {}).get(column, ())) for column in columns}
    header, records = _grid(path, [headings[c] for c in required], [headings[c] for c in optional])
    places = {c: place for c in columns if (place := _place(header, headings[c], path)) is not None}
    gaps = {column: place + 1 for column, place in places.items() if header.is_unnamed(place + 1)}
    rows: list[Row] = []
    for number, cells in enumerate(records, header.number + 1):
        if not any(str(cell).strip() for cell in cells) or header.is_repeated_by(cells):
            continue
        limits.check_count(path, len(rows) + 1, limits.MOST_ROWS, "rows")
        values = dict.fromkeys(columns, "")
        for column, place in places.items():
            cell = cells[place] if place < len(cells) else ""
            if not isinstance(cell, str):
                cause = Message("sheet.cause.date", column=column, cell=cell)
                raise row_error(path, number, cause)
            values[column] = _unguarded(tidy(cell))
        spilt = tuple(c for c, gap in gaps.items() if gap < len(cells) and str(cells[gap]).strip())
        rows.append(Row(path, number, values, spilt))
    return rows


def _grid(
    path: Path, required: Sequence[Sequence[str]], optional: Sequence[Sequence[str]]
) -> tuple[Header, Iterable[Sequence[Cell]]]:
    """The header and the rows below it. Each column is given as its headings, the best first."""
    others = list(itertools.chain(*optional))
    # The first combination is the columns' own names. The rest are tried only if that one fails.
    own, *aliased = itertools.product(*required)
    try:
        return read_grid(path, own, others)
    except HalfsaidError:
        grids = []
        for headings in aliased:
            with contextlib.suppress(HalfsaidError):
                grid = read_grid(path, headings, others)
                # An everyday word such as 'name' makes a header only beside another heading.
                if _place(grid[0], others, path) is not None:
                    grids.append(grid)
        if not grids:
            raise
        return min(grids, key=lambda grid: grid[0].number)


def _place(header: Header, headings: Sequence[str], path: Path) -> int | None:
    places = (header.place_of(heading, path) for heading in headings)
    return next((place for place in places if place is not None), None)


def write_spreadsheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes UTF-8 CSV in which a spreadsheet will take no text for a formula."""
    write_lines(path, header, (csv_line(row).encode() for row in rows))


def write_lines(path: Path, header: Sequence[str], lines: Iterable[bytes]) -> None:
    """`lines` are rows that `csv_line` has made, one or several at a time.

    They are gathered first, since any of them may call for a byte-order mark at the start.
    """
    with replacing(path) as file, tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY) as content:
        mark = b""
        for some in itertools.chain([csv_line(header).encode()], lines):
            mark = mark or mark_for(some)
            content.write(some)
        content.seek(0)
        file.write(mark)
        shutil.copyfileobj(content, file)


def mark_for(content: bytes) -> bytes:
    """The byte-order mark to put before this CSV, if any. Without it Excel garbles non-ASCII."""
    return b"" if content.isascii() else codecs.BOM_UTF8


def csv_line(row: Sequence[object]) -> str:
    return ",".join(map(_written, row)) + "\n"


def _written(value: object) -> str:
    text = "" if value is None else without_controls(str(value))
    if not isinstance(value, Number) and _FORMULA.match(text.lstrip()):
        text = "'" + text.lstrip()
    # Semicolons and tabs too, since some spreadsheets split on them.
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def _unguarded(text: str) -> str:
    """Takes off the apostrophe that `_written` puts before text that looks like a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
