"""One person against bots, in any of the five games. The browser and the terminal share this.

    session = Session.start(rules, load_kit(rules, setup, progress), bots=["hard"])
    # or: session = Session.resume(saved_games()[0].id)
    #     session.seat_bots(load_kit(session.rules, session.setup, progress))
    while True:
        session.answer()
        snapshot = session.snapshot()
        if snapshot.outcome:
            break
        session.move(ask_the_person(snapshot.view), snapshot.state)

What the bots have learned of the person is in `halfsaid.hosting.impressions`. With a
`Seating` the person is a host, and a session serves their guests' seats too.
"""

from halfsaid.hosting.characters import PERSON, Character
from halfsaid.hosting.database import SaveError
from halfsaid.hosting.history import Thought
from halfsaid.hosting.position import Snapshot
from halfsaid.hosting.saves import NoSuchGame, SavedGame, StaleMove, delete_game, saved_games
from halfsaid.hosting.session import Session
from halfsaid.hosting.statistics import Statistics, statistics

__all__ = [
    "PERSON",
    "Character",
    "NoSuchGame",
    "SaveError",
    "SavedGame",
    "Session",
    "Snapshot",
    "StaleMove",
    "Statistics",
    "Thought",
    "delete_game",
    "saved_games",
    "statistics",
]
