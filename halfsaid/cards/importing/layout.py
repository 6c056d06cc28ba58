"""Where the cards lie on a sheet: inside its margins, and between its gutters or seams."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Box = tuple[int, int, int, int]
# From its first pixel to the one after its last.
Span = tuple[int, int]
_Pixels = NDArray[np.int16]

# Colours this close in every channel are one colour, as scans and JPEG blur them.
_SAME_COLOUR = 20
# And these, once a cell's grain is smoothed away.
_SAME_INK = 6
_NEAR_WHITE = 200
# The share of a blank cell that may be specks.
_DUST = 0.003
# Pixels taken from each line of the sheet.
_SAMPLES = 400
# A line is flat if this share of it is one colour.
_FLAT = 0.97
# The share of a margin that is the paper's colour, and of a blank cell's lines that are flat.
_NEARLY_ALL = 0.9
# What cards cover of a line is this quantile of all the lines' ink.
_INK_QUANTILE = 0.9
# Crop marks and specks cover less of a line than this share of what cards cover.
_FAINT = 0.12
# How much sharper than the lines round it a seam is, on a scale of 0 to 8.
_SEAM = 1.6
# The sharpness of the lines round a seam is this quantile of theirs.
_SURROUNDINGS_QUANTILE = 0.6
# A printed band is not of cards if it is narrower than this share of the widest.
_NARROW_BAND = 0.4
# Bands are even if the narrowest is this share of the widest.
_EVEN_BANDS = 0.85
# A sheet is taken to have room for this many times the cells that its length holds.
_ROOM_TO_SPARE = 1.1
_MOST_ACROSS = 20
_LEAST_PIXELS = 24
# As a share of a cell.
_WIDEST_GUTTER = 0.2
# A card's long side over its short one.
_LONGEST_SHAPE = 2.5


class Grid(NamedTuple):
    columns: int
    rows: int


def find_layout(sheet: Image.Image, grid: Grid | None) -> list[Box]:
    """In reading order. With no `grid`, a sheet that shows no cuts is one card."""
    columns, rows = (_lines(sheet, (0, 0, *sheet.size), axis) for axis in (0, 1))
    paper = _paper(columns)
    paper = _paper(rows) if paper is None else paper
    printed = _bands(rows, paper)
    down = _less_banners(sheet, printed, paper)
    if down != printed:
        columns = _lines(sheet, (0, down[0][0], sheet.width, down[-1][1]), 0)
    across = _bands(columns, paper)
    # Each way is looked at again without the other's margins.
    columns = _lines(sheet, (0, down[0][0], sheet.width, down[-1][1]), 0)
    rows = _lines(sheet, (across[0][0], 0, across[-1][1], sheet.height), 1)
    xs, ys = _spans(columns, across, grid and grid.columns), _spans(rows, down, grid and grid.rows)
    boxes = [(left, top, right, bottom) for top, bottom in ys for left, right in xs]
    if grid or is_card_shaped(xs[0][1] - xs[0][0], ys[0][1] - ys[0][0]):
        return boxes
    return [(across[0][0], down[0][0], across[-1][1], down[-1][1])]


def area(box: Box) -> int:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def is_card_shaped(width: float, height: float) -> bool:
    return max(width, height) <= _LONGEST_SHAPE * min(width, height)


def is_blank(cell: Image.Image) -> bool:
    """Of one colour, but for cutting lines round its edge. One small star makes it a card."""
    pixels = _inside(cell, 1 / 12)
    colour = np.median(pixels, axis=(0, 1))
    if colour.min() < _NEAR_WHITE:
        return bool(np.abs(_inside(cell, 1 / 30) - colour).max() <= _SAME_INK)
    # Bare paper may be shaded, and have specks of dust on it.
    marks = ~_same(pixels, colour)
    blots = marks[1:, 1:] & marks[1:, :-1] & marks[:-1, 1:] & marks[:-1, :-1]
    return bool(marks.mean() < _DUST and not blots.any())


def ink_share(cell: Image.Image) -> float:
    """How much of it is not near white."""
    pixels = np.asarray(cell.resize((64, 64), Image.Resampling.NEAREST))
    return float((pixels.min(axis=2) < _NEAR_WHITE).mean())


def sketch_of(card: Image.Image) -> _Pixels:
    """Enough to tell one card from another."""
    return np.asarray(card.resize((8, 8), Image.Resampling.BOX), np.int16)


def printed_beside(sheet: Image.Image, cells: Sequence[Box]) -> list[str]:
    """Whether there is more than crop marks "above" the cells, and "below" them."""
    strips = {"above": (0, cells[0][1]), "below": (cells[-1][3], sheet.height)}
    sides = []
    for side, (top, bottom) in strips.items():
        if bottom - top >= _LEAST_PIXELS:
            pixels = _inside(sheet.crop((0, top, sheet.width, bottom)), 1 / 12)
            if _same(pixels, np.median(pixels, axis=(0, 1))).mean() < _FLAT:
                sides.append(side)
    return sides


def _inside(cell: Image.Image, margin: float) -> _Pixels:
    """Made small, less that share of it at each edge."""
    x, y = int(cell.width * margin), int(cell.height * margin)
    inner = cell.resize((64, 64), Image.Resampling.BOX, (x, y, cell.width - x, cell.height - y))
    return np.asarray(inner, np.int16)


def _lines(sheet: Image.Image, box: Box, axis: int) -> _Pixels:
    """Every column (axis 0) or row of the box, each as a sample of its pixels."""
    size = (box[2] - box[0], _SAMPLES) if axis == 0 else (_SAMPLES, box[3] - box[1])
    pixels = np.asarray(sheet.resize(size, Image.Resampling.NEAREST, box), np.int16)
    return pixels.swapaxes(0, 1) if axis == 0 else pixels


def _same(pixels: _Pixels, colour: NDArray[np.number]) -> NDArray[np.bool_]:
    return _apart(pixels, colour) <= _SAME_COLOUR


def _apart(pixels: _Pixels, others: NDArray[np.number]) -> NDArray[np.number]:
    """In the channel that differs most. NumPy's `max` is slow along so short an axis."""
    channels: list[NDArray[np.number]] = list(np.moveaxis(np.abs(pixels - others), -1, 0))
    return functools.reduce(np.maximum, channels)


def _paper(lines: _Pixels) -> _Pixels | None:
    """The colour of the margins, if there are any. A scan may have a shadow at its very edge."""
    for inset in (0, len(lines) // 60):
        sides = lines[[inset, -1 - inset]]
        colour: _Pixels = np.median(sides, axis=(0, 1)).astype(np.int16)
        if _same(sides, colour).mean(axis=1).min() > _NEARLY_ALL:
            return colour
    return None


def _bands(lines: _Pixels, paper: _Pixels | None) -> list[Span]:
    """The stretches that are printed on, less narrow ones such as a title."""
    if paper is None:
        return [(0, len(lines))]
    ink = 1 - _same(lines, paper).mean(axis=1)
    runs = _runs(ink > _FAINT * np.quantile(ink, _INK_QUANTILE))
    longest = max((end - start for start, end in runs), default=0)
    wide = [(start, end) for start, end in runs if end - start > _NARROW_BAND * longest]
    return wide or [(0, len(lines))]


def _less_banners(sheet: Image.Image, rows: list[Span], paper: _Pixels | None) -> list[Span]:
    """A banner above or below the rows of cards has another height, or lies over their gutters."""

    def columns(*some: Span) -> list[Span]:
        return _bands(_lines(sheet, (0, some[0][0], sheet.width, some[-1][1]), 0), paper)

    def is_banner(row: Span, cards: list[Span]) -> bool:
        across = columns(*cards)
        if not _are_even(across):
            return False
        gutters = [(left[1] + right[0]) // 2 for left, right in itertools.pairwise(across)]
        is_over = any(start < gutter < end for start, end in columns(row) for gutter in gutters)
        # The last row may be one pale card, which looks lower than it is.
        return is_over or (row < cards[0] and _are_even(cards) and not _are_even([row, *cards]))

    for above, below in ((1, 0), (0, 1), (1, 1)):
        cards = rows[above : len(rows) - below]
        ends = rows[:above] + rows[len(rows) - below :]
        if cards and all(is_banner(row, cards) for row in ends):
            return _less_banners(sheet, cards, paper)
    return rows


def _are_even(bands: list[Span]) -> bool:
    sizes = [end - start for start, end in bands]
    return len(bands) > 1 and min(sizes) > _EVEN_BANDS * max(sizes)


def _runs(marks: NDArray[np.bool_]) -> list[Span]:
    ends = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))


def _spans(lines: _Pixels, bands: list[Span], count: int | None) -> list[Span]:
    """The cells along one side of the sheet: `count` of them, or as many as it shows."""
    start, end, length = bands[0][0], bands[-1][1], len(lines)
    is_even = _are_even(bands)
    # There may be fewer than were asked for, if the sheet has room for blank ones.
    if is_even and (
        not count or len(bands) <= count < _ROOM_TO_SPARE * length / (bands[1][0] - start)
    ):
        return bands
    seams = _Seams(lines)
    if count is None:
        counts = range(min(_MOST_ACROSS, (end - start) // _LEAST_PIXELS), 1, -1)
        count = next((n for n in counts if seams.bear_out((start, end), n)), 1)
        return seams.cut((start, end), count)
    # The last cells may be blank, and what looks like a margin may be part of the cards.
    extents = [(start, end), (start, max(end, length - start)), (0, length)]
    fitting = (extent for extent in extents if seams.bear_out(extent, count))
    return seams.cut(next(fitting, extents[0]), count)


class _Seams:
    """How plainly each line of a sheet parts one card from the next."""

    def __init__(self, lines: _Pixels) -> None:
        self._colours = np.median(lines, axis=1).astype(np.int16)
        self._flat = _same(lines, self._colours[:, None]).mean(axis=1) > _FLAT
        # Across a few pixels, since a scan's edges are soft.
        self._reach = reach = 1 + len(lines) // 1500
        steps = _apart(lines[reach:], lines[:-reach])
        # Damped, so that a long faint edge counts for more than a short bright one.
        self._steps = np.pad(np.sqrt(steps.clip(max=64), dtype=np.float32).mean(axis=1), (reach, 0))

    def bear_out(self, extent: Span, count: int) -> bool:
        """Whether three cuts in four are seams. Those with nothing on either side do not count."""
        cells = list(itertools.pairwise(_cuts(extent, count)))
        blank = [self._flat[start:end].mean() > _NEARLY_ALL for start, end in cells]
        cut = [cell for at, cell in enumerate(cells[:-1]) if not (blank[at] and blank[at + 1])]
        misses = 0
        for start, end in cut:
            misses += self._at(end, end - start) < _SEAM
            if misses > len(cut) // 4:
                return False
        return bool(cut)

    def cut(self, extent: Span, count: int) -> list[Span]:
        """Equal cells, less their gutters if every cut falls on a plain line."""
        cuts = _cuts(extent, count)
        gutter = min((self._plain_width(cut) for cut in cuts[1:-1]), default=0)
        gutter *= gutter <= _WIDEST_GUTTER * (cuts[1] - cuts[0])
        starts = _cuts((extent[0], extent[1] + gutter), count)
        return [(start, end - gutter) for start, end in itertools.pairwise(starts)]

    def _at(self, cut: int, cell: int) -> float:
        if 0 < self._plain_width(cut) <= _WIDEST_GUTTER * cell:
            return _SEAM
        near = self._steps[max(cut - self._reach, 0) : cut + 2 * self._reach + 1]
        around = self._steps[max(cut - cell // 6, 0) : cut + cell // 6 + 1]
        return float(near.max() - np.quantile(around, _SURROUNDINGS_QUANTILE))

    def _plain_width(self, cut: int) -> int:
        """Of the stripe of one colour that a cut falls in."""
        if cut >= len(self._flat) or not self._flat[cut]:
            return 0
        plain = self._flat & _same(self._colours, self._colours[cut])
        return next((end - start for start, end in _runs(plain) if start <= cut < end), 0)


def _cuts(extent: Span, count: int) -> list[int]:
    return [round(place) for place in np.linspace(*extent, count + 1).tolist()]
