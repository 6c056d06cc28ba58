"""A contact sheet: the whole deck in one picture."""

import contextlib
import math
import re
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from halfsaid.cards.decks import Card, Deck
from halfsaid.cards.pictures import open_picture, usual_shape
from halfsaid.errors import HalfsaidError
from halfsaid.home import replacing

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_CARD_WIDTH = 200
_WIDEST = 6000
_BACKGROUND = (30, 27, 38)
_INK = (236, 228, 212)
# Pillow's own font has few letters beyond ASCII. These come with Linux, macOS and Windows.
_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def draw_sheet(deck: Deck, out: Path, *, labels: bool = True) -> None:
    kind = _FORMATS.get(out.suffix.lower())
    if kind is None:
        raise HalfsaidError(f"Cannot draw {out}: its name must end in .png, .jpg or .webp.")
    if not deck.cards:
        raise HalfsaidError("The deck has no cards to draw.")
    if any(card.path.resolve() == out.resolve() for card in deck.cards):
        raise HalfsaidError(f"{out} is one of the deck's cards. Choose another name.")
    columns = _columns(len(deck))
    width = min(_CARD_WIDTH, _WIDEST // columns)
    height, gap = round(width / usual_shape([card.path for card in deck])), width // 16
    type_size = max(9, width // 13)
    across, down = width + gap, height + gap + (type_size * 3 // 2 if labels else 0)
    size = (gap + columns * across, gap + math.ceil(len(deck) / columns) * down)
    sheet = Image.new("RGB", size, _BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), font_of_size(type_size)
    for place, card in enumerate(sorted(deck.cards, key=_counting_order)):
        left, top = gap + place % columns * across, gap + place // columns * down
        picture = open_picture(card.path, max(width, height))
        sheet.paste(ImageOps.pad(picture, (width, height), color=_BACKGROUND), (left, top))
        if labels:
            middle = (left + width // 2, top + height + type_size * 5 // 4)
            pen.text(middle, _shortened(card.id, font, width), _INK, font, anchor="ms")
    with replacing(out) as file:
        sheet.save(file, kind, quality=85)


def _columns(cards: int) -> int:
    """A landscape sheet, with the last row as full as it can be."""
    least = min(cards, math.ceil(math.sqrt(2 * cards)))
    return min(range(least, least + 3), key=lambda columns: -cards % columns)


def _counting_order(card: Card) -> str:
    """Card 2 comes before card 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), card.id.casefold())


def font_of_size(size: int) -> _Font:
    for name in _FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


def _shortened(label: str, font: _Font, width: int) -> str:
    while len(label) > 4 and font.getlength(label) > width:
        label = label.removesuffix("...")[:-1] + "..."
    return label
