"""The routes of a game with guests (a "table"): joining it, following it, and the host's controls.

A table's "seating" says who sits where and what the host allows. Who may use which route is checked
before a request gets here.
"""

import io
from dataclasses import replace
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from halfsaid.errors import HalfsaidError
from halfsaid.hosting.seating import Seating
from halfsaid.web.friends.guest_table import GuestTable
from halfsaid.web.friends.streams import Stream
from halfsaid.web.routes import Body, Sender, Server, reply

router = APIRouter(prefix="/games/{game}")

_LONGEST_TIMER = 3600


class _Invitation(Body):
    invite: str


class _Joining(_Invitation):
    name: str
    face: str | None = None


class _Settings(Body):
    """A setting that the request leaves out stays as it is: these defaults are never applied."""

    timer: Annotated[int, Field(ge=1, le=_LONGEST_TIMER)] | None = None
    allows_coach: bool = False
    quick_bots: bool = False
    waits_for_host: bool = False


class _SeatChange(Body):
    name: str | None = None
    face: str | None = None
    has_stand_in: bool | None = None
    swap_with: int | None = None


class _Events(StreamingResponse):
    """A response of server-sent events, which tells the table when its page has gone."""

    def __init__(self, table: GuestTable, stream: Stream) -> None:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(stream.events(), media_type="text/event-stream", headers=headers)
        self._table, self._stream = table, stream

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._table.unwatch(self._stream)


@router.post("/invitation")
def invitation(server: Server, sender: Sender, game: str, shown: _Invitation) -> Response:
    """Tell an invitation's holder what the joining page shows: who is here, and what is free."""
    table = server.tables.invited(sender.address, game, shown.invite)
    seating = table.seating
    return reply(
        title=table.session.rules.kind.title,
        people=[each.character for each in seating.seats],
        faces=seating.free_faces(),
        open_seats=seating.open_seats,
    )


@router.post("/join")
def join(server: Server, sender: Sender, game: str, wish: _Joining) -> Response:
    guest = server.tables.join(sender.address, game, wish.invite, wish.name, wish.face)
    return reply(seat=guest.seat(server.table(game).seating), token=guest.token)


@router.get("/events")
async def events(server: Server, sender: Sender, game: str) -> Response:
    stream = Stream(sender)

    def watch() -> GuestTable:
        with server.session(game):
            table = server.table(game)
            table.watch(stream)
        return table

    return _Events(await run_in_threadpool(watch), stream)


@router.post("/start")
def start(server: Server, game: str) -> Response:
    """Begin the game now. Bots take the seats that are still open."""
    server.table(game).change(Seating.begun)
    return reply()


@router.post("/settings")
def settle(server: Server, game: str, settings: _Settings) -> Response:
    given = settings.model_dump(exclude_unset=True)
    server.table(game).change(lambda seating: replace(seating, **given).begun_if_ready())
    return reply()


@router.post("/seats/{seat}")
def change_seat(server: Server, game: str, seat: int, change: _SeatChange) -> Response:
    def changed(seating: Seating) -> Seating:
        if change.name is not None or change.face is not None:
            seating = seating.renamed(seat, change.name, change.face)
        if change.has_stand_in is not None:
            seating = seating.with_stand_in(seat, change.has_stand_in)
        return seating if change.swap_with is None else seating.swapped(seat, change.swap_with)

    server.table(game).change(changed)
    return reply()


@router.delete("/seats/{seat}")
def remove_guest(server: Server, game: str, seat: int) -> Response:
    table = server.table(game)
    table.change(lambda seating: seating.without(seat))
    # Removing a guest cancels the old invitations, so an open table needs a new one.
    return reply(invite=server.tables.open(table).invite if table.links else None)


@router.post("/open")
def open_table(server: Server, game: str) -> Response:
    return reply(**server.tables.open(server.table(game))._asdict())


@router.post("/close")
def close_table(server: Server, game: str) -> Response:
    server.tables.shut(server.table(game), "closed")
    return reply()


@router.get("/qr")
def qr_code(
    server: Server, game: str, of: Literal["invite", "screen"] = "invite", origin: int = 0
) -> Response:
    if not (links := server.table(game).links):
        raise HalfsaidError("The table is closed, so it has no links.")
    picture = io.BytesIO()
    link = links.link(game, of, origin % len(links.origins))
    segno.make_qr(link).save(picture, kind="svg", omitsize=True, light="#fff")
    headers = {"Cache-Control": "no-store"}
    return Response(picture.getvalue(), media_type="image/svg+xml", headers=headers)
