"""Which pages of a PDF hold cards, and where, going by all its pages together."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfsaid.cards.importing.layout import Box, Grid, area

# Of a card's width: how far one scanned page may lie from the next.
_DRIFT = 0.15
# Beside the usual card, a picture this much smaller is a logo, and a page this much paler is text.
_MINOR = 0.25
_ALIKE = 0.15


class Survey(NamedTuple):
    """What one page shows by itself."""

    size: tuple[int, int]
    embedded: list[Box]
    cells: list[Box]
    # How many of the cells are not blank, and the share of the darkest that is printed on.
    filled: int
    ink: float
    # How far its cards differ, if it has several.
    variety: float | None

    def share(self, box: Box) -> float:
        return area(box) / (self.size[0] * self.size[1])


def plan_pages(pages: Sequence[Survey], grid: Grid | None) -> list[list[Box]]:
    """Each page's cards. One that repeats a picture, while others do not, holds their backs."""
    least = _ALIKE * max(page.variety or 0 for page in pages)
    return [
        boxes if page.variety is None or page.variety >= least else []
        for page, boxes in zip(pages, _places(pages, grid), strict=True)
    ]


def _places(pages: Sequence[Survey], grid: Grid | None) -> list[list[Box]]:
    embedded = _less_logos(pages)
    most = max(map(len, embedded))
    if most > 1 and (not grid or most == grid.columns * grid.rows):
        # Scans may stand among them.
        return [
            boxes or (page.cells if page.filled > 1 and page.ink > 0.5 and not grid else [])
            for page, boxes in zip(pages, embedded, strict=True)
        ]
    if all(len(page.cells) == 1 for page in pages):
        return [page.cells for page in pages]
    least_ink = _MINOR * statistics.median_high(page.ink for page in pages)
    printed = [page for page in pages if page.ink >= least_ink]
    fullest = max(page.filled for page in printed)
    full = [page for page in printed if page.filled == fullest]
    model = sorted(full, key=lambda page: page.share(page.cells[0]))[(len(full) - 1) // 2]
    return [_following(page, model, grid) if page in printed else [] for page in pages]


def _less_logos(pages: Sequence[Survey]) -> list[list[Box]]:
    shares = sorted(page.share(box) for page in pages for box in page.embedded)
    least = _MINOR * shares[len(shares) * 3 // 4] if shares else 0
    return [[box for box in page.embedded if page.share(box) >= least] for page in pages]


def _following(page: Survey, model: Survey, grid: Grid | None) -> list[Box]:
    """A page that is not full may hide its grid, so it borrows that of a full one."""
    own = page.cells if page.filled > 1 else []
    scale = page.size[0] / model.size[0]
    if abs(page.size[1] / model.size[1] / scale - 1) > 0.05:
        return own
    cells = np.array(model.cells) * scale
    drift = _DRIFT * (cells[0, 2] - cells[0, 0])
    shift = np.array(page.cells[0][:2]) - cells[0, :2]
    if shift.min() < -drift:
        # It is printed where the others have margins: a cover, unless it shows a grid of its own.
        return [] if grid else own
    if shift.max() > drift:
        shift[:] = 0
    elif len(page.cells) == len(cells) and np.abs(page.cells - cells).max() < drift:
        return page.cells
    elif not grid and np.abs(cells[:, 2:] + shift - page.cells[-1][2:]).min(axis=0).max() > drift:
        # What is printed does not end where a card does.
        return own
    moved = (cells + np.tile(shift, 2)).round().astype(int).tolist()
    return [(left, top, right, bottom) for left, top, right, bottom in moved]
