"""The routes that start, play, list, export and delete games.

A game's "state" is the number of moves made so far. A move that names `since`, the state of the
sender's last reply, is answered with only what has changed. Who may use which route is checked
before a request gets here.
"""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from halfsaid.engine import Move, Name
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Session
from halfsaid.languages.message import Message
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.game_reply import ReplyFields, as_changes
from halfsaid.web.game_server import GameServer, Order
from halfsaid.web.routes import Body, Sender, Server, reply
from halfsaid.web.tables import door
from halfsaid.web.tables.live_table import LiveTable
from halfsaid.web.tables.streams import Stream

router = APIRouter(prefix="/games")


class _NextGame(Body):
    rules: dict[str, object] | None = None
    bots: str | None = None
    deck: str | list[str] | None = None
    language: str | None = None
    referees_ties: bool | None = None
    waits_for_host: bool = False


class _NewGame(_NextGame):
    guests: int | None = None


class _Play(Body):
    state: int
    move: Any
    since: int | None = None


class _Draft(Body):
    state: int
    move: dict[str, Any] | None


class _BotMoves(Body):
    moves: Annotated[int, Field(ge=1, le=1000)] | None = None
    since: int | None = None


class _Events(StreamingResponse):
    """A response of server-sent events, which tells the table when its page has gone."""

    def __init__(self, live: LiveTable, stream: Stream) -> None:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(stream.events(), media_type="text/event-stream", headers=headers)
        self._live, self._stream = live, stream

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._live.owner.submit(lambda: self._live.pages.unwatch(self._stream))


@router.get("")
def listing(server: Server) -> Response:
    return reply(games=server.saved())


@router.post("")
def start(server: Server, order: _NewGame) -> Response:
    """Start a game. What the order leaves out is as in the game that the home screen offers."""
    game = server.start(Order(**order.model_dump(exclude={"guests"})), order.guests or 0)
    return _reply_to_start(server, game)


@router.get("/{game}")
def look(server: Server, sender: Sender, game: str, at: int | None = None) -> Response:
    def look(live: LiveTable) -> ReplyFields:
        if sender.is_host:
            door.visit(live, server.tables.listeners, game)
        live.catch_up(session := live.session_of(game))
        return live.pages.reply(sender, session, at)

    return reply(**server.tables.call(game, look))


@router.get("/{game}/events")
async def events(server: Server, sender: Sender, game: str) -> Response:
    stream = Stream(sender, game)

    def watch(live: LiveTable) -> LiveTable:
        live.pages.watch(stream)
        return live

    return _Events(await run_in_threadpool(server.tables.call, game, watch), stream)


@router.delete("/{game}")
def delete(server: Server, game: str) -> Response:
    server.tables.delete(game)
    return reply()


@router.post("/{game}/move")
def move(server: Server, sender: Sender, game: str, play: _Play) -> Response:
    wanted = Move.from_json(play.move)
    # Naming a thing in Dibs waits for the models, since only they can tell whether it has been
    # named before in other words.
    if isinstance(wanted, Name):
        server.seat_bots(game)

    def move(live: LiveTable, session: Session) -> None:
        seat = live.seat_of(sender, session)
        live.check_playing(session)
        live.move(seat, wanted, play.state)

    return _advance(server, sender, game, play.since, move)


@router.post("/{game}/draft")
def draft(server: Server, sender: Sender, game: str, draft: _Draft) -> Response:
    """Keep what the sender has picked or typed so far, for the timer to play."""

    def keep(live: LiveTable) -> None:
        if game == live.session.id:
            live.draft(live.seat_of(sender, live.session), draft.move or {}, draft.state)

    server.tables.call(game, keep)
    return reply()


@router.post("/{game}/answer")
def answer(server: Server, sender: Sender, game: str, wanted: _BotMoves) -> Response:
    """Have the bots make the moves that are due from them now, with no pause."""
    server.seat_bots(game)

    def answer(live: LiveTable, session: Session) -> None:
        if not session.question.bots_due:
            return
        live.check_playing(session)
        try:
            live.turns.answer(wanted.moves)
        except HalfsaidError:
            if sender.is_host:
                raise
            # The error of a user's own bot may quote its hand, which a guest must not see.
            raise HalfsaidError(Message("table.hosts_trouble")) from None

    return _advance(server, sender, game, wanted.since, answer)


@router.post("/{game}/rematch")
def rematch(server: Server, game: str, order: _NextGame | None = None) -> Response:
    wanted = Order(**order.model_dump()) if order else Order()
    return _reply_to_start(server, server.rematch(game, wanted))


@router.get("/{game}/order")
def order_of(server: Server, game: str) -> Response:
    """Return the order that would start a game like this, as far as the page offers its parts."""
    session = server.tables.call(game, lambda live: live.record_of(game))
    rules = session.rules.to_json()
    del rules["humans"]
    line_ups = (name for name, bots in server.line_ups.items() if {*bots} == {*session.bots})
    return reply(
        rules=rules,
        bots=next(line_ups, None),
        deck=server.library.keys_of(session.deck_places) or None,
        language=session.chosen.language,
        referees_ties=session.referees_ties,
    )


@router.get("/{game}/export")
def export(server: Server, game: str) -> Response:
    return _download(server, game, Session.export, "json", "application/json")


@router.get("/{game}/rounds")
def export_rounds(server: Server, game: str) -> Response:
    return _download(server, game, Session.export_rounds, "csv", "text/csv")


def _advance(
    server: GameServer,
    sender: Visitor,
    game: str,
    since: int | None,
    change: Callable[[LiveTable, Session], None],
) -> Response:
    """Make a change to the game, and reply with how it then stands."""

    def advance(live: LiveTable) -> ReplyFields:
        if sender.is_host:
            door.visit(live, server.tables.listeners, game)
        session = live.session_of(game)
        live.catch_up(session)
        held = live.pages.reply(sender, session) if since == session.question.state else None
        change(live, session)
        now = live.pages.reply(sender, session)
        return as_changes(held, now) if held else now

    return reply(**server.tables.call(game, advance))


def _reply_to_start(server: GameServer, game: str) -> Response:
    if (table := server.tables.get(game)) and (links := table.links):
        screen = links.link(game, "screen")
        return reply(id=game, invite=links.invite, link=links.link(game), screen_link=screen)
    return reply(id=game)


def _download(
    server: GameServer, game: str, write: Callable[[Session], str], suffix: str, media: str
) -> Response:
    def download(live: LiveTable) -> Response:
        session = live.record_of(game)
        name = f"halfsaid-{session.rules.game}-{game}.{suffix}"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(write(session), media_type=media, headers=headers)

    return server.tables.call(game, download)
