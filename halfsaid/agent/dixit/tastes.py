"""How one bot's sense of a clue differs from the next one's, so that they do not vote as a bloc.

A clue's *fit* to a card is in log odds, and comes from the phrasebook. Each bot adds likings that
its seed fixes, in the amounts that its `Temperament` gives. `Impressions` add to the cards that the
human player has linked with such a clue before.
"""

import random
import zlib
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from halfsaid.agent.dixit.impressions import Impressions
from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.models.arrays import Floats
from halfsaid.models.tuning import Temperament

# Drawing noise for every move would cost more than the move. Bots read it from different places.
_NOISE_SIZE = 1 << 15
_draw = random.Random(0).random
_normal = NormalDist().inv_cdf
_NOISE = [_normal(_draw()) for _ in range(_NOISE_SIZE)]
# Which half of a card's themes a bot knows it by.
_HALVES = [1 if noise > 0 else -1 for noise in _NOISE]
# Knuth's multiplier, which spreads out checksums that are near each other.
_SPREAD = 2654435761


def understood(
    book: Phrasebook, clue: str, impressions: Impressions, literalness: float = 0
) -> Floats:
    """A clue's fit to every card, before any one bot's likings.

    `literalness`, from 0 to 1, draws it towards the fit to what is plainly in the picture.
    """
    fit = book.fit_of(clue)
    if literalness:
        fit = fit + literalness * (book.scores(clue).surface - fit)
    recalled = impressions.recall(book, clue)
    return fit if recalled is None else np.asarray(fit + recalled)


class Tastes:
    """One bot's likings. The same bot, clue and card always give the same answer."""

    def __init__(
        self, book: Phrasebook, temperament: Temperament, seed: int, impressions: Impressions
    ) -> None:
        self._impressions = impressions
        self._book = book
        self._temperament = temperament
        self._salt = zlib.crc32(str(seed).encode())

    def understood(self, clue: str) -> Floats:
        """The fit to every card, before this bot's own associations."""
        return understood(self._book, clue, self._impressions, self._temperament.literalness)

    def for_giving(self, clue: str, cards: Sequence[str]) -> list[float]:
        """The cards' fits without this bot's likings, since a decoy is for others to vote for."""
        return list(map(self.understood(clue).item, map(self._book.column.__getitem__, cards)))

    def for_voting(self, clue: str, cards: Sequence[str]) -> list[float]:
        """How well each card fits the clue, as this bot sees it."""
        # Whims are likings for a pair of clue and card. Favourites are for a card, whatever the
        # clue.
        own_themes, whims, favourites, _ = self._temperament
        fit = self.understood(clue).item
        # How much better a card fits by the first half of its themes, and worse by the second.
        lean = self._book.scores(clue).lean.item
        # Where this bot starts to read the noise, for this clue.
        of_clue = (zlib.crc32(clue.encode(errors="replace"), self._salt) * _SPREAD) >> 16
        columns = list(map(self._book.column.__getitem__, cards))
        sensed = [
            fit(at)
            + own_themes * _HALVES[(self._salt + at) % _NOISE_SIZE] * lean(at)
            + whims * _NOISE[(of_clue + at) % _NOISE_SIZE]
            for at in columns
        ]
        if favourites:
            liked = (favourites * _NOISE[((self._salt >> 16) + at) % _NOISE_SIZE] for at in columns)
            sensed = [value + liking for value, liking in zip(sensed, liked, strict=True)]
        return sensed
