"""Reads the cells of an xlsx file, as the text that was typed into them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from halfsaid.errors import HalfsaidError
from halfsaid.files import limits
from halfsaid.languages.message import Message

# A cell is text, except for dates and times: what was typed cannot be recovered from those.
Cell = str | datetime.date | datetime.time | datetime.timedelta
_Sheets = dict[str, list[tuple[Cell, ...]]]

_SPARE_ROWS = 100


def is_workbook(content: bytes, path: Path) -> bool:
    """Whether the file starts as a zip does, which xlsx is. Raises for Excel's older container."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise HalfsaidError(Message("sheet.old_workbook", path=path))
    return content.startswith(b"PK\x03\x04")


def read_sheets(content: bytes, path: Path) -> _Sheets:
    """Every visible sheet's rows, by the sheet's title."""
    use_csv = Message("sheet.use_csv")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        limits.check_bytes(path, size, limits.MOST_TEXT_BYTES, unpacked=True, mend=use_csv)
        with warnings.catch_warnings():
            # openpyxl warns about styles and extensions, which are not read here.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(content, path)
    except HalfsaidError:
        raise
    except Exception:  # A damaged workbook fails anywhere in zipfile, the XML parser or openpyxl.
        raise HalfsaidError(Message("sheet.damaged_workbook", path=path)) from None


def _read(content: bytes, path: Path) -> _Sheets:
    sheets: _Sheets = {}
    # The columns that hold formulas, by sheet and row. A second pass fetches their results, since
    # openpyxl gives either formulas or results. Its data types are "f" for a formula, "e" for an
    # error and "str" for a result that is text.
    formulas = {}
    count = filled = 0
    use_csv = Message("sheet.use_csv")
    for title, number, cells in _rows(content, results=False):
        # Gaps count, since openpyxl fills them.
        count += len(cells) or 1
        limits.check_count(path, count, limits.MOST_WORKBOOK_CELLS, "cells", use_csv)
        row = tuple(map(_typed, cells))
        filled += any(row)
        # Workbooks are slow to read, so stop early, with room for titles and headers.
        limits.check_count(path, filled - _SPARE_ROWS, limits.MOST_ROWS, "rows")
        sheets.setdefault(title, []).append(row)
        if places := [place for place, cell in enumerate(cells) if cell.data_type == "f"]:
            formulas[title, number] = places
    if formulas:
        for title, number, cells in _rows(content, results=True):
            for place in formulas.get((title, number), ()):
                # A formula with no result, such as =love, was meant as text.
                cell = cells[place]
                if cell.data_type == "str" or (cell.value is not None and cell.data_type != "e"):
                    row = sheets[title][number]
                    sheets[title][number] = (*row[:place], _typed(cell), *row[place + 1 :])
    return sheets


def _rows(content: bytes, *, results: bool) -> Iterator[tuple[str, int, tuple[Any, ...]]]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs state the size wrongly, which would lose rows.
            sheet.reset_dimensions()
            for number, cells in enumerate(sheet.iter_rows()):
                yield sheet.title, number, cells


def _typed(cell: Any) -> Cell:
    """The cell as it was probably typed: a number keeps its percent sign or leading zeros."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if cell.number_format.endswith("%"):
            return f"{value * 100:.15g}%"
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return (str(value) if isinstance(value, int) else f"{value:.15g}").zfill(width)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return value
    # An array formula is an object. Excel spells a carriage return _x000D_.
    return str(getattr(value, "text", value)).replace("_x000D_", "").replace("\r\n", "\n")
