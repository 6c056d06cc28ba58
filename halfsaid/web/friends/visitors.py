"""Who sent a request, and which seat of a game is theirs.

The "host" runs the server and has the seat `PERSON`. A "guest" holds a secret token for a seat. A
shared "screen" holds a token to watch with `NO_SEAT`, and a "stranger" has not joined yet.
"""

from typing import Literal, NamedTuple

from starlette.exceptions import HTTPException

from halfsaid.engine.game import NO_SEAT
from halfsaid.hosting import PERSON
from halfsaid.hosting.seating import Seating


class NoSeat(HTTPException):
    """The refusal is the same for every cause, so a guess cannot reveal which games exist."""

    def __init__(self) -> None:
        super().__init__(
            401,
            "That link or seat does not belong to an open table. Ask the host for a new link.",
            {"WWW-Authenticate": "Bearer"},
        )


class Visitor(NamedTuple):
    role: Literal["host", "guest", "screen", "stranger"]
    address: str = ""
    # For a guest or a shared screen, the one game that the token is for.
    game: str = ""
    token: str = ""

    # The token is left out, so that it cannot reach a log.
    def __repr__(self) -> str:
        return f"Visitor({self.role})"

    @property
    def is_host(self) -> bool:
        return self.role == "host"

    def seat_at(self, seating: Seating | None) -> int | None:
        """Return the visitor's seat, or None if they have no place at this game.

        Ask under the game's lock, since the host may move or remove a guest at any time.
        """
        if self.is_host:
            return PERSON
        if not seating or seating.door == "closed":
            return None
        if self.role == "screen":
            return NO_SEAT if seating.is_screen(self.token) else None
        return seating.seat_of(self.token)

    def seat(self, seating: Seating | None) -> int:
        if (seat := self.seat_at(seating)) is None:
            raise NoSeat
        return seat
