"""From stored games to each bot's figures, in memory that does not grow with their number."""

import itertools
import math
from collections import defaultdict
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.standings.ratings import Ratings
from halfsaid.arena.tournament.summary import BotFigures, HeadToHead, Standings
from halfsaid.intervals import Array, Estimates, Fields, Means, as_fields


class _Deals:
    """Some whole deals. Arrays are games by sides: the first seats are one of each side."""

    def __init__(self, columns: list[list[Any]], schedule: Schedule) -> None:
        games, *by_seat, points = columns
        self._sides, self._names = schedule.rotations, len(schedule.names)
        self._bots, self.scores, self.won = (np.array(c)[:, : self._sides] for c in by_seat)
        self.points = {
            source: np.array([game[source][: self._sides] for game in points])
            for source in points[0]
        }
        numbers, self._deal = np.unique(np.array(games) // self._sides, return_inverse=True)
        self.games, self.count = len(games), len(numbers)

    def by_bot(self, values: NDArray[Any]) -> Array:
        """Totals, deals by bots."""
        places = self._deal[:, None] * self._names + self._bots
        totals = np.bincount(places.ravel(), values.ravel(), self.count * self._names)
        return totals.astype(np.float64).reshape(self.count, -1)

    def pairs(self) -> tuple[Array, Array]:
        """Deals by bots by bots: the times finished ahead, and the total lead in points."""
        one, other = np.array(list(itertools.permutations(range(self._sides), 2))).T
        lead = self.scores[:, one] - self.scores[:, other]
        # The winner of Dibs need not have the most locks.
        ahead = np.sign(self.won[:, one] - self.won[:, other])
        ahead = (np.where(ahead, ahead, np.sign(lead)) + 1) / 2
        first, second = self._bots[:, one], self._bots[:, other]
        places = ((self._deal[:, None] * self._names + first) * self._names + second).ravel()
        shape = self.count, self._names, self._names

        def total(values: NDArray[Any]) -> Array:
            totals = np.bincount(places, (values * (first != second)).ravel(), math.prod(shape))
            return totals.astype(np.float64).reshape(shape)

        return total(ahead), total(lead)


def standings(database: Database, schedule: Schedule) -> Standings:
    names = schedule.names
    count = len(names)
    won, score, ahead, lead = Means(count), Means(count), Means(count, count), Means(count, count)
    points: dict[str, Means] = defaultdict(lambda: Means(count))
    games = deals = 0
    for columns in database.counted(schedule.rotations):
        some = _Deals(columns, schedule)
        games, deals = games + some.games, deals + some.count
        played = some.by_bot(np.ones(some.won.shape))
        won.add(some.by_bot(some.won), played)
        score.add(some.by_bot(some.scores), played)
        for source, gained in some.points.items():
            points[source].add(some.by_bot(gained), played)
        times, margins = some.pairs()
        met = times + times.swapaxes(1, 2)
        ahead.add(times, met)
        lead.add(margins, met)
    ratings = Ratings(ahead.total)
    for columns in database.counted(schedule.rotations):
        ratings.add(_Deals(columns, schedule).pairs()[0])
    rating = ratings.estimate(won.units)
    best = np.array([schedule.best_win_rate(name) for name in names])
    of_bots = {"win_rate": won.share(best), "mean_score": score.estimate(least=0), "rating": rating}
    of_pairs = {"ahead": ahead.share(), "lead": lead.estimate()}
    of_points = {source: mean.estimate(least=0) for source, mean in points.items()}
    order = sorted(range(count), key=lambda at: -np.nan_to_num(rating[0][at].round(3), nan=-1e9))
    bots = [
        {"name": names[at], "played": int(won.count[at]), "deals": int(won.units[at])}
        | _fields(of_bots, at)
        | {"best_win_rate": float(best[at]), "points": _fields(of_points, at)}
        for at in order
    ]
    pairs = [
        {"bot": names[one], "against": names[other], "met": int(ahead.count[one, other])}
        | _fields(of_pairs, (one, other))
        for one, other in itertools.permutations(order, 2)
        if ahead.count[one, other]
    ]
    return {
        "games": games,
        "deals": deals,
        "fair_share": 1 / schedule.rotations,
        "bots": cast(list[BotFigures], bots),
        "point_sources": list(points),
        "head_to_head": cast(list[HeadToHead], pairs),
    }


def _fields(estimates: dict[str, Estimates], place: int | tuple[int, int]) -> Fields:
    return as_fields(**{name: each.at(place) for name, each in estimates.items()})
