"""The links to an open table, and the shared screens that ask to be let in by its short code."""

import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple

from halfsaid.hosting.seating import SeatingError
from halfsaid.hosting.tokens import digest_of
from halfsaid.languages.message import Message

# Without vowels, a code spells no word.
_CODE_LETTERS, _CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 4
_NUMBERS = range(10, 100)
_MOST_REQUESTS = 5


class Links(NamedTuple):
    """The secrets that let in guests and a shared screen.

    Only their hashes are saved, so the links can be shown only until the server stops.
    """

    invite: str
    screen: str
    # Typed on a TV in place of the screen's link. It opens nothing until the host confirms.
    screen_code: str
    # The server's addresses, such as http://192.168.1.20:8000, with the one that guests are
    # likeliest to reach first. Without a network there is only loopback.
    origins: Sequence[str]

    def link(self, game: str, of: Literal["invite", "screen"] = "invite", origin: int = 0) -> str:
        """Build a link. Browsers never send what follows #, so no log or proxy sees its secret."""
        page, secret = ("join", self.invite) if of == "invite" else ("screen", self.screen)
        return f"{self.origins[origin % len(self.origins)]}/#/{page}/{game}/{secret}"


def new_screen_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


class ScreenRequests:
    """The screens that have typed the code. Each shows a number, by which the host knows it."""

    def __init__(self) -> None:
        # The digest of each one's token. It is replaced and never changed, so any thread may read.
        self.waiting: dict[int, str] = {}

    def add(self, token: str) -> int:
        number = secrets.choice([each for each in _NUMBERS if each not in self.waiting])
        self.waiting = dict([*self.waiting.items(), (number, digest_of(token))][-_MOST_REQUESTS:])
        return number

    def digest(self, number: int) -> str:
        if number not in self.waiting:
            raise SeatingError(Message("table.no_such_screen", number=number))
        return self.waiting[number]

    def drop(self, number: int) -> None:
        self.waiting = {key: each for key, each in self.waiting.items() if key != number}
