import numpy as np

from halfsaid.cards.decks import load_deck
from halfsaid.cards.pictures import open_picture

SIZE = (80, 120)


def distances(folder, cards):
    """How far each card that was cut is from the one that it should be, in levels."""
    cut = [open_picture(card.path) for card in load_deck(folder)]
    assert len(cut) == len(cards)
    return [
        np.abs(np.subtract(*(each.resize((10, 15)) for each in pair), dtype=int)).mean()
        for pair in zip(cut, cards, strict=True)
    ]
