"""The person's record over all saved games."""

from collections import Counter
from typing import NamedTuple

from halfsaid.engine import GAMES
from halfsaid.solo.characters import PERSON
from halfsaid.solo.saves import saved_games


class Standing(NamedTuple):
    """Finished games of one kind. A shared win counts as a win."""

    game: str
    played: int
    won: int
    best: int


class Statistics(NamedTuple):
    games: list[Standing]
    # Over unfinished games too: see `halfsaid.solo.deeds`.
    deeds: Counter[str]
    # Wins in a row, up to the last game.
    streak: int


def statistics() -> Statistics:
    saved = saved_games()
    finished = [game for game in saved if game.won is not None]
    standings = [
        Standing(
            kind,
            len(games),
            sum(bool(game.won) for game in games),
            max(game.scores[PERSON] for game in games),
        )
        for kind in GAMES
        if (games := [game for game in finished if game.game == kind])
    ]
    streak = next((n for n, game in enumerate(finished) if not game.won), len(finished))
    return Statistics(standings, sum((game.deeds for game in saved), Counter()), streak)
