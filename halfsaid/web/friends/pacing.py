"""Keeps any one visitor from taking more than a share of the server's time.

Their requests wait in lines of their own: one for moves, which must never wait behind advice, one
for the page's files, and one for the rest. A flood is slowed by keeping it waiting, since a quick
refusal would only bring the next request sooner.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncIterator, Callable, Hashable
from http import HTTPStatus

from starlette.exceptions import HTTPException

from halfsaid.languages.message import Message
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.friends.wrong_guesses import keep_recent

MOST_WAITING = 16
_AT_ONCE = 2
_SHARE = 0.1
# So much work is done with no delay. It covers a hand of pictures, or the page for several people
# who share an address.
_FREE_SECONDS, _FREE_SECONDS_FOR_FILES = 1.0, 2.0
# A request that takes longer was mostly waiting, for a model or for its own body.
_MOST_CHARGED_SECONDS = 0.5
# A player's quick request is free if they have no other under way, so a program can play at speed.
_QUICK_SECONDS = 0.02
# Taking a connection and reading its request come before the turn, and are charged at a flat rate.
# That for a refused request is higher, since no page sends many.
_ARRIVAL_SECONDS, _REFUSED_ARRIVAL_SECONDS = 0.001, 0.005
_FULL_LINE_SECONDS = 1


class _Line:
    def __init__(self, free_seconds: float) -> None:
        self.length = 0
        self.turns = asyncio.Semaphore(_AT_ONCE)
        self._free_seconds = free_seconds
        # When the work that has been done so far will have been no more than the share.
        self._paid_at = 0.0

    def seconds_to_wait(self) -> float:
        return self._paid_at - time.monotonic() - self._free_seconds / _SHARE

    def charge(self, seconds: float) -> None:
        owed = min(max(seconds, 0), _MOST_CHARGED_SECONDS) / _SHARE
        self._paid_at = max(self._paid_at, time.monotonic()) + owed


class Pacing(threading.local):
    """Each event loop runs in its own thread, and so has its own lines."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, _Line] = {}

    @contextlib.asynccontextmanager
    async def turn(self, sender: Visitor, path: str) -> AsyncIterator[Callable[[int], None]]:
        """Wait for the sender's turn. Yield a call that ends it, given the reply's status."""
        is_file = not path.startswith("/api/")
        key = sender.token or sender.address, is_file, path.endswith("/move")
        line = self._lines.get(key) or _Line(_FREE_SECONDS_FOR_FILES if is_file else _FREE_SECONDS)
        keep_recent(self._lines, key, line)
        if line.length >= MOST_WAITING and not is_file:
            await asyncio.sleep(_FULL_LINE_SECONDS)
            raise HTTPException(429, Message("request.too_many"), {"Retry-After": "1"})

        def leave() -> None:
            line.length -= 1

        def end(status: int) -> None:
            seconds = time.monotonic() - started
            if status >= HTTPStatus.BAD_REQUEST:
                line.charge(seconds + _REFUSED_ARRIVAL_SECONDS)
            elif sender.token and line.length == 1:
                line.charge(seconds - _QUICK_SECONDS)
            else:
                line.charge(seconds + _ARRIVAL_SECONDS)
            ending.close()

        with contextlib.ExitStack() as ending:
            line.length += 1
            ending.callback(leave)
            await line.turns.acquire()
            ending.callback(line.turns.release)
            if (wait := line.seconds_to_wait()) > 0:
                await asyncio.sleep(wait)
            started = time.monotonic()
            yield end
