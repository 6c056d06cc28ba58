"""How one bot's sense of a clue differs from the next one's, so that they do not vote as a bloc."""

import random
import zlib
from collections.abc import Sequence
from math import asinh
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.models import audience
from halfsaid.models.arrays import Floats

# Drawing noise for every move would cost more than the move. Bots read it from different places.
_POOL_SIZE = 1 << 15
_draw = random.Random(0).random
_POOL = [NormalDist().inv_cdf(_draw()) for _ in range(_POOL_SIZE)]

# The fit from which a clue all but names its card.
_PLAIN = 1.7
# A decoy is for others to vote for, so a bot sets most of its own associations aside.
FANCY_IN_GIVING = 0.3


def _felt(fit: float, surface: float) -> float:
    """People find a card ever more slowly as its fit grows, until it is plain to see."""
    most = fit if fit > surface else surface
    return 0.7 * asinh(2 * fit) + (most - _PLAIN if most > _PLAIN else 0)


class Temperament(NamedTuple):
    """Each in log odds, but `literalness`, which is a share."""

    # Associations of its own between a clue and a card.
    fancy: float = 0.0
    # Cards that it is drawn to, whatever the clue.
    favourites: float = 0.0
    # How far it goes by what is plainly in the picture, and misses allusions.
    literalness: float = 0.0


class Tastes:
    """The same bot, clue and card always give the same answer."""

    def __init__(self, book: Phrasebook, temperament: Temperament, seed: int) -> None:
        self._book = book
        self._temperament = temperament
        self._salt = zlib.crc32(str(seed).encode())
        # Memory spreads the fits wider, and tastes must keep up.
        self.fancy = temperament.fancy * (1 + book.sight.trust * 0.3)

    def sense(self, clue: str, cards: Sequence[str], *, giving: bool = False) -> list[float]:
        """How well each card fits the clue, as this bot sees it."""
        book, (_, favourites, literalness) = self._book, self._temperament
        columns = [book.column[card] for card in cards]
        fit, surface = book.scores(clue)
        if literalness:
            fit = fit + literalness * (surface - fit)
        start = (zlib.crc32(clue.encode(errors="replace"), self._salt) * 2654435761) >> 16
        fancy = self.fancy * FANCY_IN_GIVING if giving else self.fancy
        fit_of, surface_of = fit.item, surface.item
        sensed = [
            _felt(fit_of(at), surface_of(at)) + fancy * _POOL[(start + at) % _POOL_SIZE]
            for at in columns
        ]
        if favourites:
            liked = (favourites * _POOL[(self._salt + at) % _POOL_SIZE] for at in columns)
            sensed = [value + liking for value, liking in zip(sensed, liked, strict=True)]
        if (recalled := book.recall(clue)) is not None:
            sensed = [value + recalled.item(at) for value, at in zip(sensed, columns, strict=True)]
        return sensed

    def chances(self, clue: str, sensed: list[float]) -> Floats:
        """That each of the sensed cards is the storyteller's."""
        fit, surface = self._book.scores(clue)
        deck = np.array(list(map(_felt, fit.tolist(), surface.tolist())))
        return audience.chances(np.array(sensed), deck)
