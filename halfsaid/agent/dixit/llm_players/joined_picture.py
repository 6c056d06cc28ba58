"""Joins several cards into one picture, for a model's server that takes only one in a request."""

import io
import math
from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont

from halfsaid.cards.decks import Card
from halfsaid.cards.pictures import open_picture

_CARD_SIDE = 448
_NUMBER_SIZE, _GAP = 48, 16


def joined_jpeg(cards: Mapping[int, Card]) -> bytes:
    """Lay each card under its number, in a nearly square grid, as servers shrink long pictures."""
    pictures = {number: open_picture(card.path, _CARD_SIDE) for number, card in cards.items()}
    heading = _NUMBER_SIZE + _GAP
    width = max(_NUMBER_SIZE * 2, *(picture.width for picture in pictures.values())) + _GAP
    height = max(picture.height for picture in pictures.values()) + heading + _GAP
    rows = max(1, round(math.sqrt(len(cards) * width / height)))
    columns = math.ceil(len(cards) / rows)
    sheet = Image.new("RGB", (columns * width, math.ceil(len(cards) / columns) * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(_NUMBER_SIZE)
    for place, (number, picture) in enumerate(pictures.items()):
        row, column = divmod(place, columns)
        middle, top = column * width + width // 2, row * height + heading
        pen.text((middle, top), str(number), "black", font, anchor="md", stroke_width=1)
        sheet.paste(picture, (middle - picture.width // 2, top))
    content = io.BytesIO()
    sheet.save(content, "JPEG", quality=85)
    return content.getvalue()
