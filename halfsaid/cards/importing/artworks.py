"""The separate pictures that a reader sees on a PDF's page. Each may be built of layers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from halfsaid.cards.importing.frames import Frame
from halfsaid.cards.importing.layout import is_blank, sketch_of
from halfsaid.cards.importing.pdfs import PdfPage, Placed

# Of the page's area. A larger picture is a scan or a backdrop, unless the page is one card.
LARGEST_CARD = 0.5
# So many pictures of one size are a set of cards.
FEWEST_IN_A_SET = 3
_MOSTLY = 0.75
_THUMBNAIL = (96, 96)
_SAME_LEVEL = 16


class Artwork(NamedTuple):
    frame: Frame
    layers: list[Placed]
    # The same wherever the document repeats it.
    look: int
    sketch: NDArray[np.int16]
    is_blank: bool
    # A scan, or what the others are laid on.
    is_backdrop: bool


class ArtworkFinder:
    """It is shown each page in turn, and knows a picture again."""

    def __init__(self) -> None:
        self._seen: dict[int, list[tuple[int, NDArray[np.uint8]]]] = defaultdict(list)
        self._looks = 0

    def find(self, page: PdfPage) -> list[Artwork]:
        """In reading order."""
        backdrops = [picture for picture in page.pictures if _is_backdrop(picture, page)]
        stacks = _stacks([picture for picture in page.pictures if picture not in backdrops])
        found = []
        for layers in [*stacks, *([picture] for picture in backdrops)]:
            frame, is_backdrop = layers[0].frame, layers[0] in backdrops
            small = page.cut(frame, layers, _THUMBNAIL)
            look = self._look_of(small, sum(layer.checksum for layer in layers))
            found.append(
                Artwork(frame, layers, look, sketch_of(small), is_blank(small), is_backdrop)
            )
        return _in_reading_order(found)

    def _look_of(self, small: Image.Image, checksum: int) -> int:
        """Cards may share their pictures, and differ in what is written on them."""
        pixels = np.asarray(small)[4:-4, 4:-4]
        for look, earlier in self._seen[checksum]:
            if np.abs(np.subtract(pixels, earlier, dtype=np.int16)).max() <= _SAME_LEVEL:
                return look
        self._looks += 1
        self._seen[checksum].append((self._looks, pixels))
        return self._looks


def _is_backdrop(picture: Placed, page: PdfPage) -> bool:
    frame = picture.frame
    if frame.area >= LARGEST_CARD * page.frame.area:
        return True
    held = [
        other.frame
        for other in page.pictures[picture.layer + 1 :]
        if other.frame.area < frame.area / FEWEST_IN_A_SET and frame.covers(other.frame) > _MOSTLY
    ]
    sets = (list(filter(one.is_sized_like, held)) for one in held)
    # A card's icons cover less of it.
    return any(
        len(alike) >= FEWEST_IN_A_SET and sum(each.area for each in alike) > frame.area / 4
        for alike in sets
    )


def _stacks(pictures: Sequence[Placed]) -> list[list[Placed]]:
    """The first layer of each gives its frame."""
    stacks: list[list[Placed]] = []
    for picture in sorted(pictures, key=lambda picture: -picture.frame.area):
        holders = (stack for stack in stacks if _is_layer_of(picture.frame, stack[0].frame))
        if not (stack := next(holders, None)):
            stacks.append([picture])
        elif picture.layer > stack[0].layer and picture.frame.covers(stack[0].frame) > _MOSTLY:
            # What peeps out from under it is only a shadow or a border.
            stack.insert(0, picture)
        else:
            stack.append(picture)
    return stacks


def _is_layer_of(frame: Frame, card: Frame) -> bool:
    """Cards in a fan cover each other too, but at an angle."""
    is_fanned = frame.is_sized_like(card) and not frame.is_parallel_to(card)
    return not is_fanned and card.covers(frame) > _MOSTLY


def _in_reading_order(artworks: Sequence[Artwork]) -> list[Artwork]:
    rows: list[list[Artwork]] = []
    for artwork in sorted(artworks, key=lambda each: each.frame.centre.imag):
        if not (rows and _are_in_a_row(rows[-1][0].frame, artwork.frame)):
            rows.append([])
        rows[-1].append(artwork)
    return [each for row in rows for each in sorted(row, key=lambda each: each.frame.centre.real)]


def _are_in_a_row(one: Frame, other: Frame) -> bool:
    drop = abs(one.centre.imag - other.centre.imag)
    return drop < min(one.levelled().height, other.levelled().height) / 2
