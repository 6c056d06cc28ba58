"""Who sent a request."""

from typing import Literal, NamedTuple

from starlette.exceptions import HTTPException

from halfsaid.engine.game import NO_SEAT
from halfsaid.hosting import PERSON
from halfsaid.hosting.seating import Seating


class NoSeat(HTTPException):
    """The same for every cause, so that a guess tells nothing of which games there are."""

    def __init__(self) -> None:
        super().__init__(
            401,
            "That link or seat does not belong to an open table. Ask the host for a new link.",
            {"WWW-Authenticate": "Bearer"},
        )


class Visitor(NamedTuple):
    role: Literal["host", "guest", "screen", "stranger"]
    address: str = ""
    # Of a guest or a shared screen: the one game that the token is for.
    game: str = ""
    token: str = ""

    def __repr__(self) -> str:
        return f"Visitor({self.role})"

    @property
    def is_host(self) -> bool:
        return self.role == "host"

    def seat_at(self, seating: Seating | None) -> int | None:
        """Ask under the game's lock: the host may have moved or removed a guest meanwhile."""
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
