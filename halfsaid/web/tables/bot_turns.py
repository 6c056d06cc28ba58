"""The loop of every table: it moves the bots when they are due, and moves for people who are late.

A solo game goes on only while a page follows it, so a program can step through it with `answer`. A
"kit" is the bots' cards and models.
"""

import contextlib
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from halfsaid.agent.kit import Kit
from halfsaid.errors import Cancelled, HalfsaidError
from halfsaid.hosting import Session
from halfsaid.languages.message import Message

if TYPE_CHECKING:
    from halfsaid.web.tables.live_table import LiveTable

_RETRY_SECONDS = 5
# A person's move goes out to everyone before the bots take the processor.
_HEAD_START_SECONDS = 0.05
# These threads wait for kits, so that people can go on meanwhile.
_LOADERS = ThreadPoolExecutor(thread_name_prefix="waiting for a kit")


class BotTurns:
    def __init__(self, live: "LiveTable", load_kit: Callable[[Session], Kit]) -> None:
        # Why the bots cannot move, in words for the host.
        self.trouble: str | None = None
        self._live, self._load_kit = live, load_kit
        self._loading: dict[Session, Future[Kit]] = {}
        self._retry_at = 0.0

    def do_what_is_due(self) -> float | None:
        """Return the seconds until something will be due, or None if a person must act first."""
        try:
            if (wait := self._seconds_to_wait()) != 0:
                self._set_trouble(None)
                return wait
            if (rest := self._retry_at - time.monotonic()) > 0:
                return None if rest == math.inf else rest
            if not self._seat_bots():
                return None
            if self._live.session.question.bots_due:
                self.answer(1 if self._reading_pause() else None)
            else:
                self._answer_for_late()
        except Exception as error:
            self._report(error)
            return _RETRY_SECONDS
        return 0

    def answer(self, moves: int | None) -> None:
        """Have the bots make the moves that are due from them, or so many of those."""
        self._live.session.answer(moves)
        self._go_on()

    def _answer_for_late(self) -> None:
        clock = self._live.clock
        drafts = clock.drafts_of_the_late()
        clock.note_late(drafts, played=self._live.session.answer_for_late(drafts))
        self._go_on()

    def _go_on(self) -> None:
        self.trouble, self._retry_at = None, 0
        self._live.publish()

    def _seat_bots(self) -> bool:
        """Return whether they are seated. If not, the owner is woken once their kit has come."""
        session = self._live.session
        if session.kit:
            return True
        if session not in self._loading:
            self._loading = {session: _LOADERS.submit(self._load_kit, session)}
            self._loading[session].add_done_callback(lambda _: self._live.owner.submit(list))
        if self._loading[session].done():
            session.seat_bots(self._loading.pop(session).result())
        return session.kit is not None

    def _reading_pause(self) -> float | None:
        live = self._live
        return (
            live.session.question.pause
            if live.pages.streams and not live.table.quick_bots
            else None
        )

    def _seconds_to_wait(self) -> float | None:
        live = self._live
        is_attended = bool(live.pages.streams) or live.table.door == "open"
        if live.table.is_paused or live.is_dropped or not is_attended:
            return None
        if not live.session.question.bots_due:
            return live.clock.seconds_left()
        pause = self._reading_pause() or (_HEAD_START_SECONDS if live.pages.streams else 0)
        return max(live.clock.moved_at + pause - time.monotonic(), 0)

    def _report(self, error: Exception) -> None:
        """A user's bot may fail, or the disk fill. The table waits, and tries again."""
        is_known = isinstance(error, HalfsaidError)
        trouble = str(error) if is_known else Message("table.unknown_trouble")
        if trouble != self.trouble and not is_known:
            logging.getLogger(__name__).error("The bots could not move.", exc_info=error)
        # Loading that the host has cancelled waits for them to ask again.
        rest = math.inf if isinstance(error, Cancelled) else _RETRY_SECONDS
        self._retry_at = time.monotonic() + rest
        # Whatever went wrong may stop the pages from being told, too.
        with contextlib.suppress(Exception):
            self._set_trouble(trouble)

    def _set_trouble(self, trouble: str | None) -> None:
        if not trouble:
            self._retry_at = 0
        if trouble != self.trouble:
            self.trouble = trouble
            self._live.publish()
