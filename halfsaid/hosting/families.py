"""Picks the `History` class that can read what has happened in a match.

There is one for each family of games: the picture games, and Ultimate Dibs.
"""

from halfsaid.engine import Match
from halfsaid.engine.families import Family
from halfsaid.hosting.dibs import DibsHistory
from halfsaid.hosting.dixit import DixitHistory
from halfsaid.hosting.history import History

_HISTORIES: dict[Family, type[History]] = {Family.DIXIT: DixitHistory, Family.DIBS: DibsHistory}


def history_of(match: Match) -> History:
    return _HISTORIES[match.rules.kind.family](match)
