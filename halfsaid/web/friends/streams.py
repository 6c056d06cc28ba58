"""Pushes a game's changes to an open page, as server-sent events.

The first event has the whole "reply", which is all that this visitor may see of the game. Each
later one is a JSON Patch to it.
"""

import asyncio
import contextlib
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping

from halfsaid.engine.game import plain
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.patches import patch

# An empty comment is sent this often, so that a page can tell a quiet game from a lost connection.
_HEARTBEAT_SECONDS = 10
_MOST_UNREAD = 200


class Stream:
    """Made and read in an event loop, and written to from any thread through `deliver`."""

    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.seat = 0
        self.loop = asyncio.get_running_loop()
        self._sent: Mapping[str, object] | None = None
        self._unread: asyncio.Queue[str | None] = asyncio.Queue()

    def event_for(self, reply: Mapping[str, object]) -> str:
        """Return the event that brings the page up to this reply, or "" if nothing has changed."""
        before, self._sent = self._sent, reply
        if before is None:
            return f"event: whole\ndata: {json.dumps(plain(reply))}\n\n"
        changes = patch(before, reply)
        return f"event: patch\ndata: {json.dumps(changes)}\n\n" if changes else ""

    def put(self, event: str | None) -> None:
        """Queue an event. None ends the stream, as does falling far behind: the page reconnects."""
        behind = self._unread.qsize()
        if behind <= _MOST_UNREAD:
            self._unread.put_nowait(event if behind < _MOST_UNREAD else None)

    async def events(self) -> AsyncIterator[str]:
        heart = asyncio.create_task(self._beat())
        try:
            while (event := await self._unread.get()) is not None:
                yield event
        finally:
            heart.cancel()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            self.put(":\n\n")


def deliver(events: Iterable[tuple[Stream, str | None]]) -> None:
    """Queue events from any thread. Each event loop is woken once, with all that is for it."""
    by_loop = defaultdict(list)
    for stream, event in events:
        if event != "":
            by_loop[stream.loop].append((stream, event))
    for loop, batch in by_loop.items():
        # The loop of a listener that has stopped is closed.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(_put_all, batch)


def _put_all(batch: Iterable[tuple[Stream, str | None]]) -> None:
    for stream, event in batch:
        stream.put(event)
