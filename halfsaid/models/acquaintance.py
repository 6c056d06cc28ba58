"""What the bots know of one person, from the rounds that they have played together."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from halfsaid.models.arrays import Floats

# Log odds added when the very same clue comes again. A told card must outweigh any fit.
_STRENGTH = {"told": 6.0, "voted": 0.6, "gave": 0.3}
# Likeness to this power: a clue only loosely like an old one recalls next to nothing.
_FADING = 4


class Impression(NamedTuple):
    """The person told this clue for the card, gave the card for it, or voted for the card."""

    clue: str
    card: str
    how: Literal["told", "gave", "voted"]


class Acquaintance:
    def __init__(self, meanings: Floats, columns: Sequence[int], hows: Sequence[str]) -> None:
        self._meanings = meanings
        self._columns = np.array(columns)
        self._strengths = np.array([_STRENGTH[how] for how in hows], np.float32)

    def recall(self, meaning: Floats, cards: int) -> Floats:
        """Log odds to add to each card's fit."""
        pull = self._strengths * np.maximum(self._meanings @ meaning, 0) ** _FADING
        recalled = np.zeros(cards, np.float32)
        np.maximum.at(recalled, self._columns, pull)
        return recalled
