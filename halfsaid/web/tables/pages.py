"""What the pages at a table are told: the reply for each visitor, and the streams that push it.

Only the table's owner may use a method here.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from halfsaid.hosting import PERSON, Session
from halfsaid.web.deck_library import DeckLibrary, ShownCard
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.game_reply import ReplyFields, game_reply
from halfsaid.web.tables.status import Farewell, TableStatus, own_status, shared_status
from halfsaid.web.tables.streams import Stream, deliver

if TYPE_CHECKING:
    from halfsaid.web.tables.live_table import LiveTable

MOST_STREAMS_EACH = 6


class Pages:
    def __init__(self, live: "LiveTable", library: DeckLibrary) -> None:
        # Any thread may read these two, which are replaced and never changed.
        self.streams: tuple[Stream, ...] = ()
        # By game, the pictures of its whole deck. They are all that a guest may fetch.
        self.pictures: dict[str, dict[str, ShownCard]] = {}
        self._live, self._library = live, library

    def connected_seats(self, session: Session) -> set[int]:
        return {stream.seat for stream in self.streams if stream.game == session.id}

    def reply(self, visitor: Visitor, session: Session, at: int | None = None) -> ReplyFields:
        seat = self._live.seat_of(visitor, session)
        return self._reply(visitor, session, seat, shared_status(self._live, session), at)

    def watch(self, stream: Stream) -> None:
        live = self._live
        session = live.session_of(stream.game)
        stream.seat = live.seat_of(stream.visitor, session)
        # What is wrong with the saves or the deck is refused here, and not in mid-stream.
        live.catch_up(session)
        self._pictures_of(session)
        is_news = stream.seat not in self.connected_seats(session)
        own = [each for each in self.streams if each.visitor.token == stream.visitor.token]
        self.end(own[: 1 - MOST_STREAMS_EACH])
        self.streams += (stream,)
        if is_news:
            live.publish()
        else:
            self.tell([stream])

    def unwatch(self, stream: Stream) -> None:
        if stream in self.streams:
            self.end([stream])
            if stream.seat not in self.connected_seats(self._live.session):
                self._live.publish()

    def follow_guests(self) -> None:
        """Streams follow guests who change seats. Those who are shut out are told only why."""
        live = self._live
        for stream in (each for each in self.streams if not each.visitor.is_host):
            if reason := live.why_shut_out(stream.visitor.token):
                self.end([stream], reason)
            else:
                stream.seat = live.seat_of(stream.visitor, live.record_of(stream.game))

    def tell(self, streams: Iterable[Stream]) -> None:
        """Bring these pages up to date, each in its own language."""
        sessions = {stream: self._live.record_of(stream.game) for stream in streams}
        shared = {each: shared_status(self._live, each) for each in set(sessions.values())}

        def event_for(stream: Stream) -> str:
            session = sessions[stream]
            reply = self._reply(stream.visitor, session, stream.seat, shared[session])
            return stream.event_for(reply)

        deliver((stream, stream.context.run(event_for, stream)) for stream in sessions)

    def end(self, streams: Iterable[Stream], farewell: Farewell | None = None) -> None:
        ending = set(streams)
        if farewell:
            deliver((stream, stream.context.run(stream.farewell, farewell)) for stream in ending)
        deliver((stream, None) for stream in ending)
        self.streams = tuple(stream for stream in self.streams if stream not in ending)

    def _pictures_of(self, session: Session) -> dict[str, ShownCard]:
        if session.id not in self.pictures:
            deck = session.deck
            shown = self._library.show(deck, deck.ids) if deck else {}
            self.pictures = self.pictures | {session.id: shown}
        return self.pictures[session.id]

    def _reply(
        self,
        visitor: Visitor,
        session: Session,
        seat: int,
        shared: TableStatus | None,
        at: int | None = None,
    ) -> ReplyFields:
        live, pictures = self._live, self._pictures_of(session)
        snapshot = session.known_snapshot(at, seat)
        # A page that let calls pass for someone who has gone would make them seem to be there.
        is_coached = (seat == PERSON or live.table.allows_coach) and not live.clock.is_idle(seat)
        return game_reply(
            session,
            snapshot,
            guide=session.guide(snapshot, is_coached=is_coached),
            pictures={card: pictures[card] for card in snapshot.scene.cards if card in pictures},
            trouble=live.trouble_for(visitor),
            friends=shared and own_status(shared, live, session, visitor, seat),
        )
