"""Server-sent events: one visitor's whole reply, and then each change to it."""

import asyncio
import contextlib
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping

from halfsaid.engine.game import plain
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.patches import patch

# So that a page can tell a quiet table from a lost connection.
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
        """Empty if nothing has changed."""
        before, self._sent = self._sent, reply
        if before is None:
            return f"event: whole\ndata: {json.dumps(plain(reply))}\n\n"
        changes = patch(before, reply)
        return f"event: patch\ndata: {json.dumps(changes)}\n\n" if changes else ""

    def put(self, event: str | None) -> None:
        """None ends the stream. So does falling far behind: the reader starts afresh."""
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
    """Each loop is woken once, with all that is for it."""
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
