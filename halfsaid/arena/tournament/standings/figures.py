"""Works out each bot's win rate, score and rating from a tournament's stored games.

A deal is one shuffle, played once for each side (a player, or a team) with the bots moved round.
Its games are alike, so the intervals treat a deal as one observation. Deals are read in batches, so
memory does not grow with their number.
"""

import itertools
import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.tournament.database import Columns, Database
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.standings.ratings import Ratings
from halfsaid.arena.tournament.summary import BotFigures, HeadToHead, Standings
from halfsaid.intervals import Array, Means, as_fields


class _Deals:
    """A batch of whole deals. Its arrays are games by sides, taken from each side's first seat."""

    def __init__(self, columns: Columns, schedule: Schedule) -> None:
        games, bots, scores, won, points = columns
        self._sides = sides = schedule.rotations
        self._bots, self.scores, self.won = (np.array(c)[:, :sides] for c in (bots, scores, won))
        self.points = {how: np.array([game[how][:sides] for game in points]) for how in points[0]}
        numbers, deal = np.unique(np.array(games) // sides, return_inverse=True)
        self.games, self.count, self._names = len(games), len(numbers), len(schedule.names)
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


def standings(database: Database) -> Standings:
    schedule = database.schedule
    names, count = schedule.names, len(schedule.names)
    # These are running means: two for each bot, and two for each pair of bots.
    won, score = Means(count), Means(count)
    ahead, lead = Means(count, count), Means(count, count)
    points: dict[str, Means] = defaultdict(lambda: Means(count))
    games = deals = 0
    for columns in database.counted():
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
    # The ratings' intervals need the fitted strengths, and so a second pass over the games.
    ratings = Ratings(ahead.total)
    for columns in database.counted():
        ratings.add(_Deals(columns, schedule).pairs()[0])
    rating = ratings.estimate(won.units)
    best = np.array([schedule.best_win_rate(name) for name in names])
    win_rate, mean_score = won.share(best), score.estimate(least=0)
    times_ahead, mean_lead = ahead.share(), lead.estimate()
    by_source = {source: mean.estimate(least=0) for source, mean in points.items()}
    # The best rating comes first, and a bot that has not played comes last.
    ranked_by = np.nan_to_num(rating.value.round(3), nan=-np.inf)
    order = sorted(range(count), key=lambda at: -ranked_by[at])
    bots = [
        as_fields(
            BotFigures,
            name=names[at],
            played=int(won.count[at]),
            deals=int(won.units[at]),
            win_rate=win_rate.at(at),
            mean_score=mean_score.at(at),
            rating=rating.at(at),
            best_win_rate=float(best[at]),
            points=as_fields(dict, **{source: each.at(at) for source, each in by_source.items()}),
        )
        for at in order
    ]
    pairs = [
        as_fields(
            HeadToHead,
            bot=names[one],
            against=names[other],
            met=int(ahead.count[one, other]),
            ahead=times_ahead.at(one, other),
            lead=mean_lead.at(one, other),
        )
        for one, other in itertools.permutations(order, 2)
        if ahead.count[one, other]
    ]
    return {
        "games": games,
        "deals": deals,
        "fair_share": 1 / schedule.rotations,
        "bots": bots,
        "point_sources": list(points),
        "head_to_head": pairs,
    }
