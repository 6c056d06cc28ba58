"""The table that guests join, which plays one game after another, and how it is stored.

A `Table` has the invitations and what the host allows. Each of its games has a `Seating`, and the
guests of the table are those in the seating of its last game.
"""

import contextlib
import json
import sqlite3
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from halfsaid.engine import RecordError
from halfsaid.hosting.characters import CHARACTERS, PERSON, Character
from halfsaid.hosting.database import make_room_for_guests, rows_of, transaction
from halfsaid.hosting.seating import Seating
from halfsaid.languages.message import Message

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_Stored = TypeVar("_Stored")

# A paused door keeps nothing listening on the network, and opens at the host's next visit.
Door = Literal["open", "paused", "closed"]
Departure = Literal["removed", "left"]


@dataclass(frozen=True)
class Table:
    # The id of the game that it began with.
    id: str
    # The last is the one being played.
    games: tuple[str, ...]
    door: Door = "closed"
    # The host has stopped play for now.
    is_paused: bool = False
    # The seconds that a person has for each move, or None for no limit.
    timer: int | None = None
    # Whether guests may ask the bots for advice.
    allows_coach: bool = False
    # Whether a newcomer may take a bot's seat.
    allows_latecomers: bool = True
    # If false, the bots in Ultimate Dibs pause so that people can read each move.
    quick_bots: bool = False
    # The port at which guests reach the table. It is kept because their browsers remember a seat
    # for one address only.
    port: int = 0
    # Digests of the invitations, and of the shared screens' tokens.
    invitations: tuple[str, ...] = ()
    screens: tuple[str, ...] = ()
    # By the digests of their tokens, the guests who have gone.
    departures: dict[str, Departure] = field(default_factory=dict)
    # The id of the game that each request for a rematch started.
    rematches: dict[str, str] = field(default_factory=dict)

    def with_door(self, door: Door) -> Self:
        return replace(self, door=door, invitations=() if door == "closed" else self.invitations)

    def with_only(self, games: tuple[str, ...]) -> Self:
        """Losing the game that is being played closes the table."""
        table = replace(self, games=games)
        return table if self.games[-1] in games else table.with_door("closed")


def write_seating(database: sqlite3.Connection, game: str, seating: Seating) -> None:
    make_room_for_guests(database)
    row = game, json.dumps(asdict(seating))
    database.execute("INSERT OR REPLACE INTO seatings VALUES (?, ?)", row)


def write_table(database: sqlite3.Connection, table: Table) -> None:
    make_room_for_guests(database)
    row = table.id, json.dumps(asdict(table))
    database.execute("INSERT OR REPLACE INTO tables VALUES (?, ?)", row)


def read_seating(game: str) -> Seating | None:
    """Return who sits where, or None for a solo game or one that does not exist."""
    with transaction() as database:
        text = rows_of(database, "seatings").get(game)
    return None if text is None else _seating(text)


def all_seatings() -> dict[str, Seating]:
    """Map each game's id to its seating. Damaged seatings are left out."""
    with transaction() as database:
        rows = rows_of(database, "seatings")
    found = {}
    for game, text in rows.items():
        with contextlib.suppress(RecordError):
            found[game] = _seating(text)
    return found


def all_tables() -> dict[str, Table]:
    """Map each game with guests to its table. Games whose seating is damaged are left out."""
    with transaction() as database:
        stored, seatings = rows_of(database, "tables"), rows_of(database, "seatings")
    unclaimed, tables = {}, []
    for game, text in seatings.items():
        with contextlib.suppress(RecordError):
            _seating(text)
            unclaimed[game] = json.loads(text)
    for text in stored.values():
        with contextlib.suppress(RecordError):
            table = _parsed(Table, text)
            if games := tuple(game for game in table.games if unclaimed.pop(game, None)):
                tables.append(table.with_only(games))
    tables += _tables_of_format_2(unclaimed)
    return {game: table for table in tables for game in table.games}


def remember_host(character: Character) -> None:
    with transaction() as database:
        row = "host", json.dumps(character)
        database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", row)


def usual_host() -> Character | None:
    """The name and face that the host chose last."""
    with transaction() as database:
        text = rows_of(database, "settings").get("host")
    with contextlib.suppress(RecordError):
        return _parsed(Character, text or b"")
    return None


def _tables_of_format_2(seatings: dict[str, dict[str, Any]]) -> list[Table]:
    """There each seating also held the table's fields, and named the game that came next.

    Such a table is stored at its next change. A seating without those fields gets a closed table.
    """
    after = {game: str(fields.get("rematch")) for game, fields in seatings.items()}
    tables = []
    for first in seatings.keys() - after.values():
        games = [first]
        while after[games[-1]] in seatings.keys() - games:
            games.append(after[games[-1]])
        # Each game had invitations of its own, and a removal ended only those of the last.
        fields = seatings[games[-1]] | {"id": first, "games": games}
        try:
            tables.append(_parsed(Table, json.dumps(fields)))
        except RecordError:
            tables.append(Table(first, tuple(games)))
    return tables


def _seating(text: bytes) -> Seating:
    seating = _parsed(Seating, text)
    if not 0 < len(seating.seats) <= len(CHARACTERS) or seating.seats[PERSON].kind != "host":
        raise RecordError(Message("storage.damaged.seats"))
    if seating.has_begun and "door" in json.loads(text):
        # In format 2, a bot played each open seat.
        for seat in seating.open_seats:
            seating = seating.with_stand_in(seat, True)
    return seating


def _parsed(kind: type[_Stored], text: str | bytes) -> _Stored:
    try:
        parsed: _Stored = _reader(kind).validate_json(text)  # type: ignore[arg-type]
    except ValueError:
        raise RecordError(Message("storage.damaged.seats")) from None
    return parsed


@cache
def _reader(kind: type) -> "TypeAdapter[Any]":
    # The import is here since pydantic is slow to load, and a solo game has no seating.
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
