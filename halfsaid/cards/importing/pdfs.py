"""A print-and-play PDF's pages, drawn, with the places of the pictures that are set on them."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from halfsaid.cards import limits
from halfsaid.cards.importing.layout import Box, area, is_card_shaped
from halfsaid.errors import HalfsaidError
from halfsaid.files.limits import check_count

_PRINT_SCALE = 300 / 72
_LONGEST_SIDE = 4000
# Of the page's area. A smaller picture is an icon, and a larger one a scan or a backdrop.
_SMALLEST_CARD, _LARGEST_CARD = 0.005, 0.5


class Page(NamedTuple):
    picture: Image.Image
    # In reading order, those that may each be a card.
    embedded: list[Box]


def draw_page(document: Any, number: int) -> Page:
    """One at a time, so that a long file takes little memory."""
    with contextlib.closing(document[number]) as page:
        things = list(page.get_objects(max_depth=1))
        images = [thing for thing in things if isinstance(thing, pdfium.PdfImage)]
        is_scan = images and len(images) == len(things)
        scale = max(map(_own_scale, images)) if is_scan else _PRINT_SCALE
        bitmap = page.render(scale=min(scale, _LONGEST_SIDE / max(page.get_size())))
        picture, place = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap
        boxes = [_box(place, image.get_bounds(), picture.size) for image in images]
    return Page(picture, _cards_among(boxes, picture.width * picture.height))


@contextlib.contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    try:
        with contextlib.closing(pdfium.PdfDocument(path)) as document:
            check_count(path, len(document), limits.MOST_CARDS, "pages")
            yield document
    except pdfium.PdfiumError as error:
        cause = "has a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise HalfsaidError(f"{path} {cause}.") from None


def _own_scale(image: Any) -> float:
    """Pixels to a point."""
    left, bottom, right, top = image.get_bounds()
    # A hair less, since the page's size in pixels is rounded up.
    return float((max(image.get_px_size()) - 0.01) / max(right - left, top - bottom, 1))


def _box(place: Any, bounds: tuple[float, ...], size: tuple[int, int]) -> Box:
    """A page may be turned, and a picture may hang over its edge."""
    xs, ys = zip(place(*bounds[:2]), place(*bounds[2:]), strict=True)
    return max(min(xs), 0), max(min(ys), 0), min(max(xs), size[0]), min(max(ys), size[1])


def _cards_among(boxes: list[Box], page_area: int) -> list[Box]:
    cards: list[Box] = []
    for box in sorted(boxes, key=area, reverse=True):
        is_sized = _SMALLEST_CARD < area(box) / page_area < _LARGEST_CARD
        # A card may be built of layers.
        is_part = any(area(_overlap(box, card)) > area(box) / 2 for card in cards)
        if is_sized and is_card_shaped(box) and not is_part:
            cards.append(box)
    rows: list[list[Box]] = []
    for box in sorted(cards, key=lambda box: box[1]):
        if not rows or (box[1] + box[3]) / 2 > rows[-1][0][3]:
            rows.append([])
        rows[-1].append(box)
    return [box for row in rows for box in sorted(row)]


def _overlap(one: Box, other: Box) -> Box:
    return (
        max(one[0], other[0]),
        max(one[1], other[1]),
        min(one[2], other[2]),
        min(one[3], other[3]),
    )
