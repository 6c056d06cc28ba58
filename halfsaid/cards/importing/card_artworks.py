"""Which of a PDF's pictures are cards, and not logos or banners, going by all its pages."""

import statistics
from collections import Counter
from collections.abc import Sequence

from halfsaid.cards.importing.artworks import FEWEST_IN_A_SET, Artwork
from halfsaid.cards.importing.frames import Frame
from halfsaid.cards.importing.layout import is_card_shaped

# Beside the usual card, a picture this much smaller is a logo.
_MINOR = 0.25
# If fewer of the pictures than this are of a usual size, they are photos of all sizes.
_MOST = 0.6
# Of the area of a page that holds one card.
_SMALLEST_LONE = 0.1

_Pages = Sequence[Sequence[Artwork]]


def cards_among(pages: _Pages) -> list[list[Artwork]]:
    """For each page."""
    letterheads = _letterheads(pages)
    pages = [
        [
            each
            for each in page
            if is_card_shaped(*each.frame.sides)
            and not (each.is_backdrop or each.is_blank or each.look in letterheads)
        ]
        for page in pages
    ]
    areas = sorted(frame.area for frame in _different(*pages))
    least = _MINOR * areas[len(areas) * 3 // 4] if areas else 0
    pages = [[each for each in page if each.frame.area > least] for page in pages]
    sizes = _usual_sizes(pages)
    return [_of_usual_sizes(page, sizes) if sizes else list(page) for page in pages]


def lone_card(artworks: Sequence[Artwork], page: Frame) -> Artwork | None:
    """The picture that a page is given to, if it is tilted or has logos beside it."""
    if not 0 < len(artworks) <= FEWEST_IN_A_SET + 1:
        return None
    card, *others = sorted(artworks, key=lambda each: -each.frame.area)
    least = max([_SMALLEST_LONE * page.area, *(2 * each.frame.area for each in others)])
    parts = [each for each in others if card.frame.covers(each.frame) > 0.5]
    if card.frame.area < least or not (card.frame.is_tilted or len(parts) < len(others)):
        return None
    return card._replace(layers=[layer for each in (card, *parts) for layer in each.layers])


def _different(*pages: Sequence[Artwork]) -> list[Frame]:
    """A picture that is repeated counts once."""
    return list({each.look: each.frame for page in pages for each in page}.values())


def _letterheads(pages: _Pages) -> set[int]:
    """The looks of those that stand in one place on several pages, while the others change."""
    uses = Counter(each.look for page in pages for each in page)
    places = Counter[tuple[int, int, int]]()
    for page in filter(None, pages):
        usual = statistics.median_low(uses[each.look] for each in page)
        places.update(
            (each.look, round(each.frame.centre.real), round(each.frame.centre.imag))
            for each in page
            if uses[each.look] > usual
        )
    return {look for (look, _, _), count in places.items() if count > 1}


def _usual_sizes(pages: _Pages) -> list[Frame]:
    """The commonest size, and any other that a set of cards on one page has."""
    frames = _different(*pages)
    if not frames:
        return []
    counts = Counter(Frame(0, round(frame.sides[0]), round(frame.sides[1])) for frame in frames)
    sizes = [max(counts, key=lambda one: sum(counts[f] for f in counts if f.is_sized_like(one)))]
    for page in map(_different, pages):
        # Three logos of one size may stand over a full page of cards.
        fewest = FEWEST_IN_A_SET + (len(page) > 3 * FEWEST_IN_A_SET)
        for frame in page:
            is_new = not any(map(frame.is_sized_like, sizes))
            if is_new and sum(map(frame.is_sized_like, page)) >= fewest:
                sizes.append(frame)
    usual = sum(any(map(frame.is_sized_like, sizes)) for frame in frames)
    return sizes if usual >= _MOST * len(frames) else []


def _of_usual_sizes(page: Sequence[Artwork], sizes: Sequence[Frame]) -> list[Artwork]:
    usual = [each.frame for each in page if any(map(each.frame.is_sized_like, sizes))]
    return [each for each in page if each.frame in usual or _stands_among(each.frame, usual)]


def _stands_among(frame: Frame, cards: Sequence[Frame]) -> bool:
    """A picture of another size is a card too, if it is within their rows and on their scale."""
    if not any(frame.is_scaled_like(card) and frame.area > card.area / 2 for card in cards):
        return False
    top = min(card.centre.imag - card.levelled().height / 2 for card in cards)
    bottom = max(card.centre.imag + card.levelled().height / 2 for card in cards)
    return top < frame.centre.imag < bottom
