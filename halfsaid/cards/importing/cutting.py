"""A sprite sheet or a print-and-play PDF, cut up into a deck folder."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from halfsaid.cards import limits
from halfsaid.cards.importing.card_pages import Survey, plan_pages
from halfsaid.cards.importing.layout import Box, Grid, find_layout, ink_share, is_blank
from halfsaid.cards.pictures import open_picture
from halfsaid.cards.reading.file_kinds import is_picture
from halfsaid.cards.reading.findings import some
from halfsaid.cards.writing.export import copy_into
from halfsaid.errors import HalfsaidError
from halfsaid.files.limits import check_count
from halfsaid.progress import SILENT, Progress

_LEAST_SIDE = 8
_GIVE_GRID = "Give its columns and rows, as in --grid 10x7"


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
    cells = (
        _of_pdf(file, grid, progress) if file.suffix.lower() == ".pdf" else _of_sheet(file, grid)
    )
    with tempfile.TemporaryDirectory() as scratch:
        drafts: list[Path] = []
        for cell in cells:
            check_count(file, len(drafts) + 1, limits.MOST_CARDS, "cards")
            drafts.append(Path(scratch, f"{len(drafts)}.png"))
            cell.save(drafts[-1], compress_level=2)
        if not drafts:
            raise HalfsaidError(f"No card was found in {file}: it is blank.")
        stem, digits = _name_for(file), len(str(len(drafts)))
        names = (f"{stem}-{number:0{digits}}.png" for number in range(1, len(drafts) + 1))
        copy_into(folder, dict(zip(names, drafts, strict=True)))
    return len(drafts)


def _name_for(file: Path) -> str:
    return "-".join(re.findall(r"[^\W_]+", file.stem))[:60] or "card"


def _of_sheet(file: Path, grid: Grid | None) -> Iterator[Image.Image]:
    sheet = open_picture(file)
    cells = _cells(sheet, grid)
    if len(cells) == 1 and not grid:
        raise HalfsaidError(f"No grid of cards was found in {file}. {_GIVE_GRID}.")
    yield from _filled(sheet, cells)


def _of_pdf(file: Path, grid: Grid | None, progress: Progress) -> Iterator[Image.Image]:
    from halfsaid.cards.importing.pdfs import draw_page, open_pdf

    with open_pdf(file) as pdf:
        surveys, steps, task = [], 2 * len(pdf), "Cutting the pages"
        for number in range(len(pdf)):
            surveys.append(_survey(*draw_page(pdf, number), grid))
            progress.step(task, number + 1, steps)
        skipped = []
        for number, boxes in enumerate(plan_pages(surveys, grid)):
            cards = _filled(draw_page(pdf, number).picture, boxes) if boxes else []
            if not cards:
                skipped.append(str(number + 1))
            yield from cards
            progress.step(task, len(pdf) + number + 1, steps)
    if skipped:
        progress.notice(f"Pages with no cards, or only backs, are left out: {some(skipped)}.")
    if not grid and all(len(page.cells) == 1 and len(page.embedded) < 2 for page in surveys):
        progress.notice(f"Each page is taken for one card. If it holds more: {_GIVE_GRID}.")


def _cells(picture: Image.Image, grid: Grid | None) -> list[Box]:
    columns, rows = grid or (1, 1)
    if min(picture.width / columns, picture.height / rows) < _LEAST_SIDE:
        size = f"{picture.width} by {picture.height} pixels"
        raise HalfsaidError(f"A sheet of {size} is too small to cut into {columns}x{rows} cards.")
    return find_layout(picture, grid)


def _filled(picture: Image.Image, boxes: Sequence[Box]) -> list[Image.Image]:
    cells = (picture.crop(box) for box in boxes)
    return [cell for cell in cells if min(cell.size) and not is_blank(cell)]


def _survey(picture: Image.Image, embedded: list[Box], grid: Grid | None) -> Survey:
    cells = _cells(picture, grid)
    inks = [ink_share(card) for card in _filled(picture, cells)]
    cards = _filled(picture, embedded if len(embedded) > 1 else cells)
    small = np.array([card.resize((8, 8), Image.Resampling.BOX) for card in cards], np.int16)
    variety = float(np.abs(small - small[0]).mean(axis=(1, 2, 3)).max()) if cards[1:] else None
    return Survey(picture.size, embedded, cells, len(inks), max(inks, default=0), variety)
