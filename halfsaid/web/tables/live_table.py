"""One table as the server holds it: its games, and who may look at them and move.

The `session` is the saved game that is being played, and its "seating" says who sits where. A solo
game has no seating, and its `table` is never stored. Only the table's `owner` may use a method
here, unless the method says otherwise.
"""

import contextlib
from collections.abc import Callable

from starlette.exceptions import HTTPException

from halfsaid.agent.kit import Kit
from halfsaid.engine import IllegalMove, Move, Outcome
from halfsaid.engine.game import NO_SEAT
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import PERSON, NoSuchGame, Session
from halfsaid.hosting.seating import Seating, SeatingError
from halfsaid.hosting.stand_ins import Draft
from halfsaid.hosting.tables import Table
from halfsaid.hosting.tokens import digest_of, is_among
from halfsaid.languages.message import Message, Sentences
from halfsaid.web.deck_library import DeckLibrary
from halfsaid.web.friends.visitors import NoSeat, Visitor
from halfsaid.web.tables.bot_turns import BotTurns
from halfsaid.web.tables.clock import Clock
from halfsaid.web.tables.links import Links, ScreenRequests
from halfsaid.web.tables.owner import Owner
from halfsaid.web.tables.pages import Pages
from halfsaid.web.tables.status import Farewell

DECK_GONE = 410


class LiveTable:
    def __init__(
        self,
        table: Table,
        session: Session,
        library: DeckLibrary,
        load_kit: Callable[[Session], Kit],
    ) -> None:
        # Any thread may read these two, which are replaced and never changed.
        self.table = table
        self.links: Links | None = None
        self.screen_requests = ScreenRequests()
        # The server has let it go, so it does nothing more.
        self.is_dropped = False
        self.pages = Pages(self, library)
        self._sessions: dict[str, Session] = {}
        for game in table.games[:-1]:
            # A damaged game is left out of the tally, and says what is wrong when it is opened.
            with contextlib.suppress(HalfsaidError):
                self._sessions[game] = Session.resume(game)
        self.take_up(session)
        self.turns = BotTurns(self, load_kit)
        self.owner = Owner(self.turns.do_what_is_due)

    @property
    def has_guests(self) -> bool:
        return self.session.seating is not None

    @property
    def seating(self) -> Seating:
        if not self.session.seating:
            raise HalfsaidError(Message("table.solo"))
        return self.session.seating

    @property
    def free_seat(self) -> int | None:
        return self.seating.free_seat(or_a_bots=self.table.allows_latecomers)

    def take_up(self, session: Session) -> None:
        """Make this the game that is being played."""
        self._sessions.pop(session.id, None)
        earlier = self._sessions.values()
        session.earlier_findings = [share for each in earlier for share in each.findings()]
        self.session = self._sessions[session.id] = session
        self.clock = Clock(session.question)

    def forget(self, game: str) -> None:
        """An earlier game has been deleted."""
        self._sessions.pop(game, None)
        self.pages.end(stream for stream in self.pages.streams if stream.game == game)
        self.table = self.table.with_only(tuple(each for each in self.table.games if each != game))
        self.publish()

    def record_of(self, game: str) -> Session:
        """Return one of the table's games, without checking for its deck."""
        if self.is_dropped:
            raise NoSuchGame(game)
        return self._sessions.get(game) or Session.resume(game)

    def session_of(self, game: str) -> Session:
        check_deck(session := self.record_of(game))
        return session

    def games_after(self, game: str) -> list[str]:
        """Those that the table went on to, except any that it left before they began."""
        later = self.table.games[self.table.games.index(game) + 1 :]
        begun = {s.id for s in self._sessions.values() if s.seating and s.seating.has_begun}
        return [each for each in later if each in begun or each == self.session.id]

    def results(self) -> list[tuple[Seating, Outcome]]:
        sessions = self._sessions.values()
        return [(s.seating.as_finished(), s.outcome) for s in sessions if s.seating and s.outcome]

    def why_shut_out(self, token: str) -> Farewell | None:
        """Why a token that once worked here does not. Any thread may ask."""
        departure = self.table.departures.get(digest_of(token))
        return departure or ("closed" if self.table.door == "closed" else None)

    def knows(self, token: str) -> Visitor | None:
        """Return who holds the token, whether or not they are shut out. Any thread may ask."""
        if is_among(token, self.table.screens):
            return Visitor("screen", token=token)
        is_guest = self.has_guests and self.seating.seat_of(token) is not None
        has_gone = is_among(token, self.table.departures)
        return Visitor("guest", token=token) if is_guest or has_gone else None

    def seat_of(self, visitor: Visitor, session: Session) -> int:
        """A guest who came after an earlier game sees it as an onlooker does."""
        if visitor.is_host:
            return PERSON
        if reason := self.why_shut_out(visitor.token):
            raise NoSeat(reason)
        seat = session.seating.seat_of(visitor.token) if session.seating else None
        return NO_SEAT if seat is None else seat

    def links_for(self, visitor: Visitor) -> Links | None:
        """A shared screen shows the invitation while a seat is open."""
        is_inviting = visitor.role == "screen" and self.seating.open_seats
        return self.links if visitor.is_host or is_inviting else None

    def trouble_for(self, visitor: Visitor) -> str | None:
        """The error of a user's own bot may quote its hand, which a guest must not see."""
        trouble = self.turns.trouble
        return trouble if visitor.is_host else trouble and Message("table.hosts_trouble")

    def save(self, table: Table | None = None, seating: Seating | None = None) -> None:
        """Store a change to the table or its seats, and tell everyone."""
        table, before = table or self.table, self.session.seating
        if before and (table != self.table or seating not in (None, before)):
            self.session.reseat(seating or before, table)
        self.table = table
        self.publish()

    def check_playing(self, session: Session) -> None:
        if session is not self.session:
            raise SeatingError(Message("table.gone_on"))
        if self.table.is_paused or self.table.door == "paused":
            raise IllegalMove(Message("table.paused"))

    def move(self, seat: int, move: Move, state: int) -> None:
        self.session.move(move, state, seat)
        self.clock.forget(seat)
        self.publish()

    def draft(self, seat: int, draft: Draft, state: int) -> None:
        question, was_idle = self.session.question, self.clock.is_idle(seat)
        if seat in question.people and question.asked <= state <= question.state:
            self.clock.keep_draft(seat, draft)
        self.clock.hear_from(seat)
        if was_idle:
            self.publish()

    def catch_up(self, session: Session) -> None:
        """Take up any moves that another process has made."""
        state = session.question.state
        session.catch_up()
        if session.question.state != state:
            self.publish()

    def publish(self) -> None:
        """Set the clock, and tell the open pages how things stand. Call it after every change."""
        session, pages = self.session, self.pages
        pages.follow_guests()
        people = session.seating.people if session.seating else (PERSON,)
        self.clock.follow(session.question, self.table, people, pages.connected_seats(session))
        pages.tell(pages.streams)


def check_deck(session: Session) -> None:
    if gone := session.why_deck_is_gone():
        raise HTTPException(DECK_GONE, Sentences(gone, Message("table.needs_deck")))
