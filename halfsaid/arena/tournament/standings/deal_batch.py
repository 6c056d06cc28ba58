"""Stored games as arrays, added up by deal.

A deal is one shuffle, played once for each side (a player, or a team) with the bots moved round.
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.tournament.database import Columns
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.intervals import Array


class DealBatch:
    """A batch of whole deals. Its arrays are games by sides, taken from each side's first seat."""

    def __init__(self, columns: Columns, schedule: Schedule) -> None:
        games, bots, scores, won, points = columns
        self._sides = sides = schedule.rotations
        self._bots, self.scores, self.won = (np.array(c)[:, :sides] for c in (bots, scores, won))
        self.points = {how: np.array([game[how][:sides] for game in points]) for how in points[0]}
        self.numbers, deal = np.unique(np.array(games) // sides, return_inverse=True)
        self.games, self.count, self._names = len(games), len(self.numbers), len(schedule.names)
        # This is each side's index in a flattened array of deals by bots.
        self._places = deal[:, None] * self._names + self._bots

    def by_bot(self, values: Array) -> Array:
        """Sums an array of games by sides into one of deals by bots."""
        return _totals(values, self._places, (self.count, self._names))

    def pairs(self) -> list[Array]:
        """Deals by bots by bots: the times finished ahead, and the total lead in points."""
        one, other = np.array(list(itertools.permutations(range(self._sides), 2))).T
        lead = self.scores[:, one] - self.scores[:, other]
        # Winning counts before the score, since the winner of Dibs need not have the top score.
        # `ahead` ends up as 1 for ahead, 0.5 for a tie and 0 for behind.
        ahead = np.sign(self.won[:, one] - self.won[:, other])
        ahead = (np.where(ahead, ahead, np.sign(lead)) + 1) / 2
        are_rivals = self._bots[:, one] != self._bots[:, other]
        places = self._places[:, one] * self._names + self._bots[:, other]
        shape = self.count, self._names, self._names
        return [_totals(values * are_rivals, places, shape) for values in (ahead, lead)]


def _totals(values: Array, places: NDArray[np.intp], shape: tuple[int, ...]) -> Array:
    """Adds each value at its flat index in an array of this shape."""
    totals = np.bincount(places.ravel(), values.ravel(), math.prod(shape))
    return totals.astype(np.float64).reshape(shape)
