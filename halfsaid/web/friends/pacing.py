"""Keeps any one visitor from taking more than a share of the server's time.

Their requests wait in a line of their own. A flood is slowed by keeping it waiting, since a quick
refusal would only bring the next request sooner.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncIterator, Callable, Hashable

from starlette.exceptions import HTTPException

from halfsaid.languages.message import Message
from halfsaid.web.friends.wrong_guesses import keep_recent

MOST_WAITING = 16
_AT_ONCE = 2
_SHARE = 0.1
# So much work is done with no delay, which is enough to load the page and a hand of pictures.
_FREE_SECONDS = 1.0
# A request that takes longer was mostly waiting, for a model or for its own body.
_MOST_CHARGED_SECONDS = 0.5
# A quick request is free if its sender has no other under way, so a program can play at full speed.
_QUICK_SECONDS = 0.02
_REFUSAL_SECONDS = 1


class _Line:
    def __init__(self) -> None:
        self.length = 0
        self.turns = asyncio.Semaphore(_AT_ONCE)
        # When the work that has been done so far will have been no more than the share.
        self._paid_at = 0.0

    def seconds_to_wait(self) -> float:
        return self._paid_at - time.monotonic() - _FREE_SECONDS / _SHARE

    def charge(self, seconds: float) -> None:
        if self.length == 1:
            seconds = max(seconds - _QUICK_SECONDS, 0)
        owed = min(seconds, _MOST_CHARGED_SECONDS) / _SHARE
        self._paid_at = max(self._paid_at, time.monotonic()) + owed


class Pacing(threading.local):
    """Each event loop runs in its own thread, and so has its own lines."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, _Line] = {}

    @contextlib.asynccontextmanager
    async def turn(
        self, sender: Hashable, *, may_refuse: bool
    ) -> AsyncIterator[Callable[[], None]]:
        """Wait for the sender's turn. Yield a call that ends it early, as the reply begins."""
        line = self._lines.get(sender) or _Line()
        keep_recent(self._lines, sender, line)
        if may_refuse and line.length >= MOST_WAITING:
            await asyncio.sleep(_REFUSAL_SECONDS)
            raise HTTPException(429, Message("request.too_many"), {"Retry-After": "1"})

        def leave() -> None:
            line.length -= 1

        with contextlib.ExitStack() as ending:
            line.length += 1
            ending.callback(leave)
            await line.turns.acquire()
            ending.callback(line.turns.release)
            if (wait := line.seconds_to_wait()) > 0:
                await asyncio.sleep(wait)
            started = time.monotonic()
            ending.callback(lambda: line.charge(time.monotonic() - started))
            yield ending.close
