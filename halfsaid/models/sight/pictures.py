"""Scores clues by the cards' pictures, with CLIP, a model that embeds both in one space.

Each card's scores are measured against those of the *reference clues*, a fixed list of ordinary
ones, so that no card attracts every clue.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Card
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.meanings import Meanings, mean_and_spread, standardised
from halfsaid.models.runtime import cache
from halfsaid.progress import Progress

# A clue's vector is used twice: whitened, which damps what all clues share, and plain, as CLIP
# gives it. Whitening alone misleads a model that knows few words.
_WHITENED_WEIGHT = 0.75
_PLAIN_WEIGHT = 0.25


class PictureSource:
    def __init__(self, clip: Clip, cards: Sequence[Card], progress: Progress) -> None:
        self.name = f"CLIP ({clip.name})"
        self._clip = clip
        pictures = clip.look(cards, progress)
        # What all the cards share, such as a painter's style, tells none from another.
        self._pictures = pictures - pictures.mean(axis=0)
        self.meanings = Meanings(clip, progress)
        self.key = cache.key_of(self.meanings.key, [card.digest for card in cards])
        # How like each picture an ordinary clue is.
        self._usual_whitened = mean_and_spread(self._whitened_cosines(reference_clues()))
        self._usual_plain = mean_and_spread(self._plain_cosines(reference_clues()))

    def likeness(self, clues: Sequence[str]) -> Floats:
        """Clues by cards, in standard deviations from each card's usual likeness."""
        whitened = standardised(self._whitened_cosines(clues), *self._usual_whitened)
        plain = standardised(self._plain_cosines(clues), *self._usual_plain)
        return _WHITENED_WEIGHT * whitened + _PLAIN_WEIGHT * plain

    def _whitened_cosines(self, clues: Sequence[str]) -> Floats:
        return np.asarray(self.meanings.of(clues) @ self._pictures.T)

    def _plain_cosines(self, clues: Sequence[str]) -> Floats:
        return np.asarray(self._clip.embed(clues) @ self._pictures.T)
