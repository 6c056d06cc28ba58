"""How one bot's sense of a clue differs from the next one's, so that they do not vote as a bloc."""

import functools
import random
import zlib
from collections.abc import Sequence
from math import asinh
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.impressions import Impressions
from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.models import audience
from halfsaid.models.arrays import Floats
from halfsaid.models.sight.scores import Scores

# Drawing noise for every move would cost more than the move. Bots read it from different places.
_POOL_SIZE = 1 << 15
_draw, _normal = random.Random(0).random, NormalDist().inv_cdf
_POOL = [_normal(_draw()) for _ in range(_POOL_SIZE)]

# The fit, and the likeness to what is shown, from which a clue all but names its card.
_PLAIN_FIT, _PLAIN_SURFACE = 2.4, 1.7
# A bot's clue was picked for its fit as all the bots see it, so they would find it far more often
# than people. Their tastes count this many times more for it, by the notes' richness. Chosen so
# that about half of them find the card at every table.
_FANCY_AMONG_BOTS = (1.65, 1.9, 1.0)
# A decoy is for others to vote for, so a bot sets most of its own associations aside.
FANCY_IN_GIVING = 0.3


def _felt(fit: float, surface: float) -> float:
    """People find a card ever more slowly as its fit grows, until it is plain to see."""
    if fit > _PLAIN_FIT or surface > _PLAIN_SURFACE:
        return 0.7 * asinh(2 * fit) + max(fit - _PLAIN_FIT, surface - _PLAIN_SURFACE)
    return 0.7 * asinh(2 * fit)


@functools.cache
def _among_bots(evidence: audience.Evidence) -> float:
    return float(np.interp(evidence.richness, audience.RICHNESS, _FANCY_AMONG_BOTS))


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

    def __init__(
        self, book: Phrasebook, temperament: Temperament, seed: int, impressions: Impressions
    ) -> None:
        self._impressions = impressions
        self._book = book
        self._temperament = temperament
        self._salt = zlib.crc32(str(seed).encode())
        self._for_bots = 1.0 if book.sight.reads_second_notes else _among_bots(book.sight.evidence)

    def sense(
        self, clue: str, cards: Sequence[str], *, by_person: bool, giving: bool = False
    ) -> list[float]:
        """How well each card fits the clue, as this bot sees it."""
        book, (fancy, favourites, literalness) = self._book, self._temperament
        columns = [*map(book.column.__getitem__, cards)]
        fit, surface = book.scores(clue, by_person)
        if literalness:
            fit = fit + literalness * (surface - fit)
        start = (zlib.crc32(clue.encode(errors="replace"), self._salt) * 2654435761) >> 16
        if giving:
            fancy *= FANCY_IN_GIVING
        elif not by_person:
            fancy *= self._for_bots
        fit_of, surface_of = fit.item, surface.item
        sensed = [
            _felt(fit_of(at), surface_of(at)) + fancy * _POOL[(start + at) % _POOL_SIZE]
            for at in columns
        ]
        if favourites:
            liked = (favourites * _POOL[(self._salt + at) % _POOL_SIZE] for at in columns)
            sensed = [value + liking for value, liking in zip(sensed, liked, strict=True)]
        if (recalled := self._impressions.recall(book, clue)) is not None:
            sensed = [value + recalled.item(at) for value, at in zip(sensed, columns, strict=True)]
        return sensed


def chances(scores: Scores, sensed: list[float]) -> Floats:
    """That each of the sensed cards is the storyteller's."""
    deck = np.array(list(map(_felt, scores.fit.tolist(), scores.surface.tolist())))
    return audience.chances(np.array(sensed), deck)
