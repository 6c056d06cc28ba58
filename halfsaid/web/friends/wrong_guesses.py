"""Slows down anyone who tries to guess the secret of an invitation, or a guest's token."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

from starlette.exceptions import HTTPException

from halfsaid.hosting.tokens import digest_of
from halfsaid.languages.message import Message
from halfsaid.web.friends.visitors import NoSeat

# This many wrong guesses may come at once. After that, one is forgiven every few seconds.
FREE_GUESSES = 10
SECONDS_A_GUESS = 6
_MOST_KEPT = 4096

Found = TypeVar("Found")
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class WrongGuesses:
    """Counts wrong guesses separately for each network address and table."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # For each address and table, the time by which all its wrong guesses will be forgiven.
        self._forgiven_at: dict[Hashable, float] = {}
        # Secrets that have worked from an address, which are never held up.
        # People behind one router or proxy share an address, and must not be locked out together.
        self._known_good: dict[Hashable, float] = {}

    def check(
        self, address: str, table: str, secret: str, find: Callable[[], Found | None]
    ) -> Found:
        """Return what `find` finds for the secret, or raise `NoSeat` if it finds nothing.

        Once the guesses are used up, the request is refused without calling `find`.
        """
        guesser, proof, now = (address, table), (address, digest_of(secret)), time.monotonic()
        with self._lock:
            penalty_seconds = max(self._forgiven_at.get(guesser, now) - now, 0)
            is_proven = proof in self._known_good
            if penalty_seconds > (FREE_GUESSES - 1) * SECONDS_A_GUESS and not is_proven:
                message = Message("request.wrong_guesses")
                raise HTTPException(429, message, {"Retry-After": str(SECONDS_A_GUESS)})
            if (found := find()) is not None:
                keep_recent(self._known_good, proof, now)
                return found
            # The page of a guest whose table has gone keeps asking, and that is no guess.
            if not is_proven:
                keep_recent(self._forgiven_at, guesser, now + penalty_seconds + SECONDS_A_GUESS)
        raise NoSeat

    def vouch(self, address: str, token: str) -> None:
        """Note that a token was just given to this address, so that it is never held up."""
        with self._lock:
            keep_recent(self._known_good, (address, digest_of(token)), time.monotonic())


def keep_recent(entries: dict[_Key, _Value], key: _Key, value: _Value) -> None:
    """Set a key, and forget the oldest if there are too many."""
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _MOST_KEPT:
        del entries[next(iter(entries))]
