"""Adds up the host's wins, best scores and moves over all saved games."""

from collections import Counter
from typing import NamedTuple

from halfsaid.engine import GAMES
from halfsaid.hosting.characters import PERSON
from halfsaid.hosting.saves import SavedGame, saved_games


class GameTotals(NamedTuple):
    """Finished games of one kind. A shared win counts as a win, unless everyone shares it."""

    game: str
    played: int
    won: int
    best: int


class Statistics(NamedTuple):
    games: list[GameTotals]
    # How often the host did each thing, such as telling a clue, in unfinished games too.
    move_counts: Counter[str]
    # Wins in a row, up to the last game.
    streak: int
    # For each kind of game, those that ended with everyone level.
    draws: Counter[str]


def statistics() -> Statistics:
    saved = saved_games()
    finished = [game for game in saved if game.won is not None]
    totals = [
        GameTotals(
            kind,
            len(games),
            sum(map(_is_win, games)),
            max(game.scores[PERSON] for game in games),
        )
        for kind in GAMES
        if (games := [game for game in finished if game.game == kind])
    ]
    # The games come latest first, so the place of the first that is no win is the streak.
    streak = next((n for n, game in enumerate(finished) if not _is_win(game)), len(finished))
    draws = Counter(game.game for game in finished if game.is_draw)
    move_counts = sum((game.move_counts for game in saved), Counter[str]())
    return Statistics(totals, move_counts, streak, draws)


def _is_win(game: SavedGame) -> bool:
    return bool(game.won) and not game.is_draw
