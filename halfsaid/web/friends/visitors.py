"""Who sent a request.

The "host" runs the server. A "guest" holds a secret token for a seat, a shared "screen" holds a
token to watch with no seat, and a "stranger" has not joined yet.
"""

from typing import Literal, NamedTuple

from starlette.exceptions import HTTPException

from halfsaid.languages.message import Message

Reason = Literal["removed", "left", "closed", "deleted", "unconfirmed", "declined", "wrong_code"]


class NoSeat(HTTPException):
    """A wrong secret gets no reason, so a guess cannot reveal which games exist."""

    def __init__(self, reason: Reason | None = None) -> None:
        message = Message(f"no_seat.{reason or 'unknown'}")
        super().__init__(401, message, {"WWW-Authenticate": "Bearer"})
        self.reason = reason


class Visitor(NamedTuple):
    role: Literal["host", "guest", "screen", "stranger"]
    address: str = ""
    # For a guest or a shared screen, a game of their table: the one that they asked for, if it is.
    game: str = ""
    token: str = ""

    # The token is left out, so that it cannot reach a log.
    def __repr__(self) -> str:
        return f"Visitor({self.role})"

    @property
    def is_host(self) -> bool:
        return self.role == "host"
