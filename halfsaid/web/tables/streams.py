"""Pushes a game's changes to an open page, as server-sent events.

The first event has the whole "reply", which is all that this visitor may see of the game. Each
later one is a JSON Patch to it.
"""

import asyncio
import contextlib
import contextvars
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable

from halfsaid.engine.game import plain
from halfsaid.presenter.catalogue import worded_throughout
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.game_reply import ReplyFields
from halfsaid.web.patches import patch
from halfsaid.web.tables.status import Farewell, TableStatus

# An empty comment is sent this often, so that a page can tell a quiet game from a lost connection.
_HEARTBEAT_SECONDS = 10
_MOST_UNREAD = 200


class Stream:
    """Made and read in an event loop, and written to from any thread through `deliver`."""

    def __init__(self, visitor: Visitor, game: str) -> None:
        self.visitor, self.game = visitor, game
        # It has the language in which this page is to be told things.
        self.context = contextvars.copy_context()
        self.seat = 0
        self.loop = asyncio.get_running_loop()
        self._sent: ReplyFields | None = None
        self._unread: asyncio.Queue[str | None] = asyncio.Queue()

    def event_for(self, reply: ReplyFields) -> str:
        """Return the event that brings the page up to this reply, or "" if nothing has changed."""
        before, self._sent = self._sent, reply
        if before is None:
            return _event("whole", plain(reply))
        changes = patch(before, reply)
        return _event("patch", changes) if changes else ""

    def farewell(self, reason: Farewell) -> str:
        """Return the event that says why there will be no more, and says nothing else."""
        sent = self._sent or {}
        if not isinstance(status := sent.get("friends"), TableStatus):
            return ""
        door = status.door if reason in ("removed", "left") else "closed"
        return self.event_for(sent | {"friends": status._replace(farewell=reason, door=door)})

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


def _event(kind: str, data: object) -> str:
    return f"event: {kind}\ndata: {json.dumps(worded_throughout(data))}\n\n"


def _put_all(batch: Iterable[tuple[Stream, str | None]]) -> None:
    for stream, event in batch:
        stream.put(event)
