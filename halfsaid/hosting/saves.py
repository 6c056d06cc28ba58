"""Stores, lists and deletes saved games, in the `games` table of the SQLite file.

Each has a "record" (the whole game as data) and a summary, so that listing games replays nothing. A
game's "state" is the number of moves made so far, and "the person" is the host.
"""

import contextlib
import json
import secrets
import sqlite3
import time
from collections import Counter
from typing import NamedTuple

from halfsaid.cards.deck_locations import Source, places_of
from halfsaid.engine import Match, Record, RecordError
from halfsaid.engine.rules import PICTURE_GAMES
from halfsaid.errors import HalfsaidError
from halfsaid.hosting.characters import PERSON
from halfsaid.hosting.database import SaveError, delete_rows, transaction
from halfsaid.hosting.families import history_of
from halfsaid.hosting.seating import Seating
from halfsaid.hosting.stand_ins import people_in
from halfsaid.hosting.tables import write_seating
from halfsaid.languages.message import Message

_RECENT_GAMES = 10
# The key under which a stored summary has its `move_counts`.
_COUNTS = "deeds"


class NoSuchGame(HalfsaidError):
    def __init__(self, game: str) -> None:
        super().__init__(Message("storage.no_such_game", game=f"{game!r:.40}"))


class StaleMove(HalfsaidError):
    def __init__(self) -> None:
        super().__init__(Message("storage.stale"))


class SavedGame(NamedTuple):
    id: str
    # When the last move was made, in seconds since 1970.
    played: float
    # A key of `GAMES`.
    game: str
    players: int
    # The round, or in Dibs the turn, that is being played or was the last.
    round: int
    scores: list[int]
    # The person's share of the win. None until the game is over.
    won: float | None
    # The clues that the person and the bots gave. Guests' clues are left out.
    clues: list[str]
    # What the person did, such as how many clues they `told`.
    move_counts: Counter[str]

    @property
    def is_draw(self) -> bool:
        # Level scores are not enough: in Dibs a team can win with a line while scores are level.
        return self.won not in (None, 0, 1) and len(set(self.scores)) == 1


def saved_games() -> list[SavedGame]:
    """List every saved game, the last one played first."""
    _migrate_party_summaries()
    # To SQLite, a limit of -1 is no limit.
    return _latest(-1)


def saved_decks() -> dict[str, Source]:
    """Map each game's id to where its decks are. Games of Dibs and damaged saves are left out."""
    with transaction() as database:
        rows = database.execute(
            "SELECT id, CAST(json_extract(record, '$.about.setup') AS BLOB) FROM games "
            "WHERE json_valid(record) "
            "AND json_extract(record, '$.rules.game') IN (SELECT value FROM json_each(?))",
            (json.dumps(PICTURE_GAMES),),
        ).fetchall()
    decks: dict[str, Source] = {}
    for game, setup in rows:
        with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
            decks[game] = places_of(json.loads(setup)["deck"])
    return decks


def heard_lately() -> list[str]:
    """The clues of the last few games, which bots should not give again so soon."""
    return [clue for game in _latest(_RECENT_GAMES) for clue in game.clues]


def delete_game(game: str) -> None:
    if not delete_rows("DELETE FROM games WHERE id = ?", [(game,)]):
        raise NoSuchGame(game)


def insert(match: Match, seating: Seating | None = None) -> str:
    game = secrets.token_hex(4)
    with transaction() as database:
        database.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", (game, *_row(match)))
        if seating:
            write_seating(database, game, seating)
    return game


def update(database: sqlite3.Connection, game: str, match: Match, since: int) -> None:
    """Save the match if its save is still at state `since`, or else raise `StaleMove`.

    So of two processes that moved from one state, only the first gets through.
    """
    changed = database.execute(
        "UPDATE games SET state = ?, played = ?, summary = ?, record = ? "
        "WHERE id = ? AND state = ?",
        (*_row(match), game, since),
    )
    if not changed.rowcount:
        raise StaleMove


def read(game: str, unless_at: int | None = None) -> Record | None:
    """Return the game's record, or None if the save is still at the state `unless_at`."""
    with transaction() as database:
        row = database.execute(
            "SELECT CASE WHEN state IS NOT ? THEN CAST(record AS BLOB) END FROM games WHERE id = ?",
            (unless_at, game),
        ).fetchone()
    if row is None:
        raise NoSuchGame(game)
    return None if row[0] is None else Record.loads(row[0])


def _row(match: Match) -> tuple[int, float, str, str]:
    """The columns state, played, summary and record."""
    return len(match.record.entries), time.time(), _summary(match), match.record.dumps()


def _summary(match: Match) -> str:
    history, outcome = history_of(match), match.outcome()
    guests = set(people_in(match.record)) - {PERSON}
    summary = {
        "game": match.rules.game,
        "players": match.rules.players,
        "round": history.step,
        "scores": match.view(PERSON).scores,
        "won": outcome.won[PERSON] if outcome else None,
        "clues": [each.clue for each in history.reveals if each.storyteller not in guests],
        _COUNTS: history.move_counts(),
    }
    return json.dumps(summary)


def _migrate_party_summaries() -> None:
    """Version 0.1 counted no moves in Party. Each such summary is made again from its record."""
    uncounted = f"""
        SELECT id, state, CAST(record AS BLOB) FROM games
        WHERE json_valid(summary) AND json_extract(summary, '$.game') = 'party'
            AND json_array_length(summary, '$.clues') > 0
            AND json_extract(summary, '$.{_COUNTS}') = '{{}}'"""
    # On a full disk the games are still listed, and this is done next time.
    with contextlib.suppress(SaveError), transaction() as database:
        for game, state, record in database.execute(uncounted).fetchall():
            with contextlib.suppress(RecordError):
                summary = _summary(Match.replay(Record.loads(record)))
                database.execute(
                    "UPDATE games SET summary = ? WHERE id = ? AND state = ?",
                    (summary, game, state),
                )


def _latest(count: int) -> list[SavedGame]:
    with transaction() as database:
        rows = database.execute(
            "SELECT id, played, CAST(summary AS BLOB) FROM games ORDER BY played DESC LIMIT ?",
            (count,),
        ).fetchall()
    return [_saved(*row) for row in rows]


def _saved(game: str, played: float, summary: bytes) -> SavedGame:
    try:
        fields = json.loads(summary)
        return SavedGame(game, played, move_counts=Counter(fields.pop(_COUNTS)), **fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        # A game with a damaged summary is still listed, so that it can be opened or deleted. Its
        # next move mends the summary.
        return SavedGame(
            id=game,
            played=played,
            game="",
            players=0,
            round=0,
            scores=[],
            won=None,
            clues=[],
            move_counts=Counter(),
        )
