"""What a page is told about a table with guests. It is the `friends` field of a reply."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from halfsaid.engine.game import NO_SEAT
from halfsaid.engine.text_checks import LONGEST_TEXT
from halfsaid.hosting import Session
from halfsaid.hosting.tables import Departure, Door
from halfsaid.hosting.tally import TallyRow, tally
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.names import Names
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.tables.clock import LateMove
from halfsaid.web.tables.links import Links

if TYPE_CHECKING:
    from halfsaid.web.tables.live_table import LiveTable

_MOST_NAMED = 3

# Why a page is told nothing more.
Farewell = Departure | Literal["closed", "deleted"]


class SeatStatus(NamedTuple):
    kind: str
    is_connected: bool
    has_stand_in: bool
    # They ran out of time, and have done nothing since.
    is_idle: bool


class TableStatus(NamedTuple):
    title: str
    longest_text: int
    has_begun: bool
    waits_for_host: bool
    door: Door
    is_paused: bool
    timer: int | None
    allows_coach: bool
    allows_latecomers: bool
    quick_bots: bool
    # The game that the table is playing, if it has gone on from this one.
    rematch: str | None
    seats: tuple[SeatStatus, ...]
    # Whether a newcomer would get a seat, and the faces that they could wear.
    can_join: bool
    free_faces: list[str]
    tally: list[TallyRow]
    games_played: int
    # The seats of the people who are to move.
    waiting_for: tuple[int, ...]
    seconds_left: float | None
    # Everyone has run out of time, so the timer waits until someone does something.
    is_deserted: bool
    # The rest differs by reader. This is `waiting_for` in words.
    waiting: str = ""
    trouble: str | None = None
    # What the timer played, if it made the reader's latest move.
    late_move: LateMove | None = None
    farewell: Farewell | None = None
    # The link for guests: for the host, and for a shared screen while a seat is open.
    invitation: str | None = None
    # Only the host is sent these. A request is the number that a screen is showing.
    links: Links | None = None
    screen_requests: Sequence[int] = ()


def shared_status(live: "LiveTable", session: Session) -> TableStatus | None:
    """What anyone who looks at this game of the table may know. A solo game has no status."""
    if not session.seating:
        return None
    table, seating, clock, now = live.table, session.seating, live.clock, live.seating
    is_current, results = session is live.session, live.results()
    connected = live.pages.connected_seats(session) if is_current else ()
    seconds_left = clock.seconds_left() if is_current else None
    return TableStatus(
        title=session.rules.kind.title,
        longest_text=LONGEST_TEXT,
        has_begun=seating.has_begun,
        waits_for_host=seating.waits_for_host,
        door=table.door,
        is_paused=table.is_paused,
        timer=table.timer,
        allows_coach=table.allows_coach,
        allows_latecomers=table.allows_latecomers,
        quick_bots=table.quick_bots,
        rematch=None if is_current else live.session.id,
        seats=tuple(
            SeatStatus(each.kind, seat in connected, each.has_stand_in, clock.is_idle(seat))
            for seat, each in enumerate(seating.seats)
        ),
        can_join=live.free_seat is not None,
        free_faces=now.free_faces(),
        tally=tally(results, now),
        games_played=len(results),
        waiting_for=session.question.people,
        seconds_left=seconds_left and round(seconds_left, 1),
        is_deserted=clock.is_deserted,
    )


def own_status(
    shared: TableStatus, live: "LiveTable", session: Session, visitor: Visitor, seat: int
) -> TableStatus:
    names = Names(session.names.by_seat, None if seat == NO_SEAT else seat)
    links = live.links_for(visitor)
    status = shared._replace(
        waiting=_waiting(shared, names),
        trouble=live.trouble_for(visitor),
        late_move=None if shared.rematch else live.clock.late_moves.get(seat),
        invitation=links and links.link(live.session.id),
    )
    if visitor.is_host:
        return status._replace(links=links, screen_requests=list(live.screen_requests.waiting))
    return status


def _waiting(status: TableStatus, names: Names) -> str:
    people = [seat for seat in status.waiting_for if status.seats[seat].kind != "open"]
    if not people:
        return say("table.waiting.open_seat") if status.waiting_for else ""
    if len(people) > _MOST_NAMED:
        return say("table.waiting.many", count=len(people))
    in_order = sorted(people, key=lambda seat: seat != names.you)
    return say("table.waiting.few", count=len(people), **names.of(*in_order))
