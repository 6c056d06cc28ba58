"""Which pages of a PDF hold cards, and where, going by all its pages together."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.cards.importing.artworks import Artwork
from halfsaid.cards.importing.card_artworks import cards_among
from halfsaid.cards.importing.frames import Frame
from halfsaid.cards.importing.layout import Box, Grid, area

# Of a card's width: how far one scanned page may lie from the next.
_DRIFT = 0.15
# Beside the usual page of cards, one this much paler is text.
_PALE = 0.25
_ALIKE = 0.15
# The share of a card that is printed on is more than this, and that of text is less.
INKED = 0.5


class Survey(NamedTuple):
    """What one page shows by itself."""

    frame: Frame
    # In pixels, as its cells are.
    size: tuple[int, int]
    artworks: list[Artwork]
    cells: list[Box]
    # Of the cells that are not blank, and the share of the darkest that is printed on.
    sketches: list[NDArray[np.int16]]
    ink: float
    # Its one card, if cutting out all that is printed would leave that tilted or take in a logo.
    lone: Artwork | None = None

    @property
    def filled(self) -> int:
        return len(self.sketches)

    def share(self, box: Box) -> float:
        return area(box) / (self.size[0] * self.size[1])

    def frame_of(self, box: Box) -> Frame:
        scale = self.frame.width / self.size[0]
        return Frame.around([complex(*box[:2]) * scale, complex(*box[2:]) * scale])

    def cells_apart(self) -> list[Box]:
        """Those that no picture lies on."""
        return [
            cell
            for cell in self.cells
            if not any(each.frame.covers(self.frame_of(cell)) for each in self.artworks)
        ]


class PagePlan(NamedTuple):
    """A page's cards: pictures that are set on it, and cells to cut from it as it is drawn."""

    artworks: Sequence[Artwork] = ()
    cells: Sequence[Box] = ()
    # Cards that the document has shown already.
    repeats: Sequence[Artwork] = ()


def plan_pages(pages: Sequence[Survey], grid: Grid | None) -> list[PagePlan]:
    """A page that repeats a picture, while others do not, holds their backs."""
    plans = _places(pages, grid)
    varieties = [
        _variety([each.sketch for each in plan.artworks] if not plan.cells else page.sketches)
        for page, plan in zip(pages, plans, strict=True)
    ]
    least = _ALIKE * max(variety or 0 for variety in varieties)
    seen: set[int] = set()
    return [
        _less_repeats(plan, seen) if variety is None or variety >= least else PagePlan()
        for plan, variety in zip(plans, varieties, strict=True)
    ]


def _variety(sketches: Sequence[NDArray[np.int16]]) -> float | None:
    """How far cards differ, if there are several."""
    return max((float(np.abs(each - sketches[0]).mean()) for each in sketches[1:]), default=None)


def _less_repeats(plan: PagePlan, seen: set[int]) -> PagePlan:
    new: list[Artwork] = []
    repeats: list[Artwork] = []
    for each in plan.artworks:
        (repeats if each.look in seen else new).append(each)
        seen.add(each.look)
    return PagePlan(new, plan.cells, repeats)


def _places(pages: Sequence[Survey], grid: Grid | None) -> list[PagePlan]:
    singly = [PagePlan([page.lone]) if page.lone else PagePlan(cells=page.cells) for page in pages]
    if all(page.lone for page in pages):
        return singly
    cards = cards_among([page.artworks for page in pages])
    most = max(map(len, cards))
    if most > 1 and grid and most == grid.columns * grid.rows:
        return [PagePlan(own) for own in cards]
    if most > 1 and not grid:
        return [_with_cells(page, own) for page, own in zip(pages, cards, strict=True)]
    if all(page.lone or len(page.cells) == 1 for page in pages):
        return singly
    least_ink = _PALE * statistics.median_high(page.ink for page in pages)
    printed = [page for page in pages if page.ink >= least_ink]
    fullest = max(page.filled for page in printed)
    full = [page for page in printed if page.filled == fullest]
    model = sorted(full, key=lambda page: page.share(page.cells[0]))[(len(full) - 1) // 2]
    return [
        PagePlan(cells=_following(page, model, grid) if page.ink >= least_ink else [])
        for page in pages
    ]


def _with_cells(page: Survey, cards: Sequence[Artwork]) -> PagePlan:
    """Scanned pages may stand among the others, and drawn cards among the pictures."""
    if page.filled < 2 or page.ink <= INKED:
        return PagePlan(cards)
    half_a_cell = page.frame_of(page.cells[0]).area / 2
    if page.filled > len(cards) and all(card.frame.area < half_a_cell for card in cards):
        # Any pictures that it has are only logos.
        return PagePlan(cells=page.cells)
    size = cards[0].frame
    return PagePlan(cards, [c for c in page.cells_apart() if page.frame_of(c).is_sized_like(size)])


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
