"""A sprite sheet or a print-and-play PDF, cut up into a deck folder."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from halfsaid.cards import limits
from halfsaid.cards.importing import left_out
from halfsaid.cards.importing.cells import GIVE_GRID, cells_of, cut_cells
from halfsaid.cards.importing.layout import Grid, printed_beside
from halfsaid.cards.pictures import open_picture
from halfsaid.cards.reading.file_kinds import is_picture
from halfsaid.cards.writing.export import copy_into
from halfsaid.errors import HalfsaidError
from halfsaid.files.limits import check_count
from halfsaid.progress import SILENT, Progress


def read_grid_option(text: str) -> Grid:
    found = re.fullmatch(r"\s*0*([1-9][0-9]{0,2})\s*[x×*,]\s*0*([1-9][0-9]{0,2})\s*", text.lower())
    if not found:
        raise HalfsaidError(f"--grid takes columns and rows, as in 10x7, not {text!r:.40}.")
    return Grid(int(found[1]), int(found[2]))


def import_cards(file: Path, folder: Path, grid: Grid | None, progress: Progress = SILENT) -> int:
    """How many cards it gave. They are named after the file, so several can share a folder."""
    if not file.is_file():
        raise HalfsaidError(f"There is no file at {file}. Give a picture or a PDF of cards.")
    if is_picture(file) and file.resolve().is_relative_to(folder.resolve()):
        raise HalfsaidError(
            f"{file} would be a card of the deck in {folder}. Choose another --out."
        )
    with tempfile.TemporaryDirectory() as scratch:
        drafts: list[Path] = []
        for card in _cards_of(file, grid, progress):
            check_count(file, len(drafts) + 1, limits.MOST_CARDS, "cards")
            drafts.append(Path(scratch, f"{len(drafts)}.png"))
            card.save(drafts[-1], compress_level=2)
        if not drafts:
            raise HalfsaidError(f"No card was found in {file}: it is blank.")
        stem, digits = _name_for(file), len(str(len(drafts)))
        names = (f"{stem}-{number:0{digits}}.png" for number in range(1, len(drafts) + 1))
        copy_into(folder, dict(zip(names, drafts, strict=True)))
    return len(drafts)


def _name_for(file: Path) -> str:
    return "-".join(re.findall(r"[^\W_]+", file.stem))[:60] or "card"


def _cards_of(file: Path, grid: Grid | None, progress: Progress) -> Iterator[Image.Image]:
    if file.suffix.lower() == ".pdf":
        from halfsaid.cards.importing.pdf_cutting import cards_of_pdf

        yield from cards_of_pdf(file, grid, progress)
        return
    sheet = open_picture(file)
    cells = cells_of(sheet, grid)
    if len(cells) == 1 and not grid:
        raise HalfsaidError(f"No grid of cards was found in {file}. {GIVE_GRID}.")
    cards, blanks = cut_cells(sheet, cells)
    if cards and blanks:
        progress.notice(f"Left out: {left_out.blank_cells(blanks, len(cells))}.")
    if cards and (sides := printed_beside(sheet, cells)):
        progress.notice(f"Left out: {left_out.printing(sides)}.")
    yield from cards
