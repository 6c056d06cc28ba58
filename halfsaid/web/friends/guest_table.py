"""One game with guests (a "table"), as the server holds it.

A thread of its own moves the bots when they are due, and answers for people who run out of time.
Each open page has a `Stream`, to which every change is pushed as that seat may see it. The
"session" is the saved game, its "seating" says who sits where, its "question" is what it is waiting
for, and a "kit" is the bots' cards and models.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from halfsaid.agent.kit import Kit
from halfsaid.engine.game import NO_SEAT
from halfsaid.engine.text_checks import LONGEST_TEXT
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import PERSON, Session, Snapshot
from halfsaid.hosting.seating import Door, Seating
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.names import Names
from halfsaid.web.deck_library import DeckLibrary, ShownCard
from halfsaid.web.friends.clock import Clock
from halfsaid.web.friends.streams import Stream, deliver
from halfsaid.web.game_reply import game_reply

MOST_STREAMS_EACH = 6
HOSTS_TROUBLE = "The host’s computer has run into trouble. The host can see what it is."
_RETRY_SECONDS = 5
# A person's move goes out to everyone before the bots take the processor.
_HEAD_START_SECONDS = 0.05
_MOST_NAMED = 3


class Links(NamedTuple):
    """The secrets that let in guests and a shared screen.

    Only their hashes are saved, so the links can be shown only until the server stops.
    """

    invite: str
    screen: str
    # The server's addresses, such as http://192.168.1.20:8000, with the one that guests are
    # likeliest to reach first. Without a network there is only loopback.
    origins: Sequence[str]

    def link(self, game: str, of: Literal["invite", "screen"] = "invite", origin: int = 0) -> str:
        """Build a link. Browsers never send what follows #, so no log or proxy sees its secret."""
        page, secret = ("join", self.invite) if of == "invite" else ("screen", self.screen)
        return f"{self.origins[origin]}/#/{page}/{game}/{secret}"


class SeatStatus(NamedTuple):
    kind: str
    is_connected: bool
    has_stand_in: bool


class TableStatus(NamedTuple):
    """What a page is told about the table itself. It is the `friends` field of a reply."""

    title: str
    longest_text: int
    has_begun: bool
    waits_for_host: bool
    door: Door
    timer: int | None
    allows_coach: bool
    quick_bots: bool
    rematch: str | None
    seats: tuple[SeatStatus, ...]
    # The people who are to move, as seats and in words.
    waiting_for: tuple[int, ...]
    seconds_left: float | None
    waiting: str
    trouble: str | None
    # Only the host is sent these.
    links: Links | None


class GuestTable:
    """Hold `lock` to use the session, and call `publish` after changing it."""

    def __init__(
        self, session: Session, library: DeckLibrary, load_kit: Callable[[Session], Kit]
    ) -> None:
        self.session = session
        self.lock = threading.RLock()
        self.links: Links | None = None
        self._library = library
        self._load_kit = load_kit
        self._question = session.question()
        self.clock = Clock(self._question, self.seating)
        self._streams: list[Stream] = []
        # The seating from which the streams' seats were last worked out.
        self._streams_seated_by = self.seating
        # Streams that have ended. An event loop adds them, and must not wait for the lock.
        self._ended: list[Stream] = []
        self._trouble: str | None = None
        self._woken = threading.Event()
        self._is_stopped = False
        self._runner = threading.Thread(target=self._run, daemon=True)
        self._runner.start()

    @property
    def seating(self) -> Seating:
        assert self.session.seating
        return self.session.seating

    @property
    def is_watched(self) -> bool:
        return bool(self._streams)

    @cached_property
    def pictures(self) -> dict[str, ShownCard]:
        """The pictures of the game's whole deck, which are all that a guest may fetch."""
        deck = self.session.deck
        return self._library.show(deck, deck.ids) if deck else {}

    def change(self, changed: Callable[[Seating], Seating]) -> Seating:
        with self.lock:
            self.session.reseat(seating := changed(self.seating))
            self.publish()
        return seating

    def reply(self, seat: int, at: int | None = None) -> dict[str, object]:
        snapshot = self.session.snapshot(at, seat)
        if self.session.question() != self._question:
            # Another process has moved.
            self.publish()
        return self._replies({seat: snapshot})[seat]

    def publish(self) -> None:
        """Tell every open page how things stand, and wake the bots' thread."""
        self._question = self.session.question()
        self.clock.follow(self._question, self.seating)
        self._follow_guests()
        seats = {stream.seat for stream in self._streams}
        replies = self._replies(self.session.snapshots(seats)) if seats else {}
        deliver((stream, stream.event_for(replies[stream.seat])) for stream in self._streams)
        if self.seating.door == "closed":
            # The guests have just been told that the table is closed.
            self._end(stream for stream in self._streams if not stream.visitor.is_host)
        self._woken.set()

    def watch(self, stream: Stream) -> None:
        with self.lock:
            stream.seat = stream.visitor.seat(self.seating)
            # A deck that cannot be read is refused here, and not in the middle of a stream.
            self.reply(stream.seat)
            self._streams.append(stream)
            own = [each for each in self._streams if each.visitor.token == stream.visitor.token]
            self._end(own[:-MOST_STREAMS_EACH])
            self.publish()

    def unwatch(self, stream: Stream) -> None:
        self._ended.append(stream)
        self._woken.set()

    def stop(self) -> None:
        with self.lock:
            self._is_stopped = True
            self._end(self._streams)
        self._woken.set()

    def _end(self, streams: Iterable[Stream]) -> None:
        if ending := set(streams):
            deliver((stream, None) for stream in ending)
            self._streams = [stream for stream in self._streams if stream not in ending]

    def _follow_guests(self) -> None:
        """Streams follow guests who change seats. Those of removed guests are told nothing more."""
        leaving = [self._ended.pop() for _ in range(len(self._ended))]
        if self._streams_seated_by.seats != self.seating.seats:
            for stream in self._streams:
                if (seat := stream.visitor.seat_at(self.seating)) is None:
                    leaving.append(stream)
                else:
                    stream.seat = seat
        self._streams_seated_by = self.seating
        self._end(leaving)

    def _replies(self, snapshots: dict[int, Snapshot]) -> dict[int, dict[str, object]]:
        shared, names, replies = self._shared_status(), self.session.names.by_seat, {}
        for seat, snapshot in snapshots.items():
            reader = Names(names, None if seat == NO_SEAT else seat)
            status = shared._replace(waiting=_waiting(shared.waiting_for, reader))
            if seat == PERSON:
                status = status._replace(trouble=self._trouble, links=self.links)
            cards = snapshot.scene.cards
            pictures = {card: self.pictures[card] for card in cards if card in self.pictures}
            replies[seat] = game_reply(self.session, snapshot, pictures, status)
        return replies

    def _shared_status(self) -> TableStatus:
        """What anyone at the table may know. `waiting` is left to be worded for each reader."""
        kind, seating = self.session.rules.kind, self.seating
        connected = {stream.seat for stream in self._streams}
        return TableStatus(
            title=kind.title,
            longest_text=LONGEST_TEXT,
            has_begun=seating.has_begun,
            waits_for_host=seating.waits_for_host,
            door=seating.door,
            timer=seating.timer,
            allows_coach=seating.allows_coach,
            quick_bots=seating.quick_bots,
            rematch=seating.rematch,
            seats=tuple(
                SeatStatus(each.kind, seat in connected, each.has_stand_in)
                for seat, each in enumerate(seating.seats)
            ),
            waiting_for=self._question.people,
            seconds_left=self.clock.seconds_left(),
            waiting="",
            trouble=self._trouble and HOSTS_TROUBLE,
            links=None,
        )

    def _run(self) -> None:
        while not self._is_stopped:
            self._woken.clear()
            try:
                wait = self._do_what_is_due()
            except Exception as error:
                self._report_trouble(error)
                wait = _RETRY_SECONDS
                self._woken.clear()
            self._woken.wait(wait)

    def _do_what_is_due(self) -> float | None:
        """Move the bots if it is time. Return the seconds to sleep, or None for until woken."""
        session = self.session
        if self._ended:
            with self.lock:
                self.publish()
        if (wait := self._seconds_to_wait()) != 0:
            return wait
        # The kit loads without the lock, so that people can go on meanwhile.
        kit = session.kit or self._load_kit(session)
        with self.lock:
            if self._is_stopped or self._seconds_to_wait() != 0:
                return 0
            if not session.kit:
                session.seat_bots(kit)
            if self._question.bots_due:
                session.answer(1 if self._reading_pause() else None)
            else:
                session.answer_for_late(self._question.asked)
            self._trouble = None
            self.publish()
        return 0

    def _reading_pause(self) -> float | None:
        is_read = self.is_watched and not self.seating.quick_bots
        return self._question.pause if is_read else None

    def _seconds_to_wait(self) -> float | None:
        """Seconds until the bots move or the timer runs out, or None if neither is to come."""
        due = self.clock.deadline
        if self._question.bots_due:
            head_start = _HEAD_START_SECONDS if self.is_watched else 0
            due = self.clock.moved_at + (self._reading_pause() or head_start)
        return None if due is None else max(due - time.monotonic(), 0)

    def _report_trouble(self, error: Exception) -> None:
        """A user's bot may fail, or the disk fill. The table waits, and tries again."""
        is_known = isinstance(error, HalfsaidError)
        trouble = str(error) if is_known else "Something went wrong. The terminal says more."
        if trouble != self._trouble and not is_known:
            logging.getLogger(__name__).error("The bots could not move.", exc_info=error)
        with self.lock, contextlib.suppress(HalfsaidError):
            self._trouble = trouble
            self.publish()


def _waiting(people: Sequence[int], names: Names) -> str:
    if len(people) > _MOST_NAMED:
        return say("friends.waiting_many", count=len(people))
    in_order = sorted(people, key=lambda seat: seat != names.you)
    return say("friends.waiting", who=names.whom(*in_order)) if people else ""
