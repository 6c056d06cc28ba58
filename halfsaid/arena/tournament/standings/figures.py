"""Works out each bot's win rate, score and rating from a tournament's stored games.

A deal is one shuffle, played once for each side (a player, or a team) with the bots moved round.
Its games are alike, so the intervals treat a deal as one observation. Deals are read in batches, so
memory does not grow with their number.
"""

import itertools
from collections import defaultdict

import numpy as np

from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.standings.deal_batch import DealBatch
from halfsaid.arena.tournament.standings.ratings import Ratings
from halfsaid.arena.tournament.summary import BotFigures, HeadToHead, Standings
from halfsaid.intervals import Means, as_fields

# The first of these that has played is the fixed point of the ratings.
_ANCHORS = ("normal", "balanced")


def standings(database: Database) -> Standings:
    schedule = database.schedule
    names, count = schedule.names, len(schedule.names)
    # These are running means: two for each bot, and two for each pair of bots.
    won, score = Means(count), Means(count)
    ahead, lead = Means(count, count), Means(count, count)
    points: dict[str, Means] = defaultdict(lambda: Means(count))
    games = deals = 0
    for columns in database.counted():
        some = DealBatch(columns, schedule)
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
        ratings.add(DealBatch(columns, schedule).pairs()[0])
    anchor = next((n for n in _ANCHORS if n in names and won.units[names.index(n)]), None)
    rating = ratings.estimate(won.units, names.index(anchor) if anchor else None)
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
        "rating_anchor": anchor,
        "bots": bots,
        "point_sources": list(points),
        "head_to_head": pairs,
    }
