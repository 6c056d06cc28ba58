"""The cells of a sheet or a scanned page, cut out."""

from collections.abc import Sequence

from PIL import Image

from halfsaid.cards.importing.layout import Box, Grid, find_layout, is_blank
from halfsaid.errors import HalfsaidError

GIVE_GRID = "Give its columns and rows, as in --grid 10x7"
_LEAST_SIDE = 8


def cells_of(picture: Image.Image, grid: Grid | None) -> list[Box]:
    columns, rows = grid or (1, 1)
    if min(picture.width / columns, picture.height / rows) < _LEAST_SIDE:
        size = f"{picture.width} by {picture.height} pixels"
        raise HalfsaidError(f"A sheet of {size} is too small to cut into {columns}x{rows} cards.")
    return find_layout(picture, grid)


def cut_cells(picture: Image.Image, boxes: Sequence[Box]) -> tuple[list[Image.Image], list[int]]:
    """The cards, and the numbers from 1 of the cells that are blank."""
    cards, blanks = [], []
    for number, cell in enumerate(map(picture.crop, boxes), 1):
        if min(cell.size) and not is_blank(cell):
            cards.append(cell)
        else:
            blanks.append(number)
    return cards, blanks
