"""The routes of a table with guests: joining it, its seats, and the host's controls.

Any of a table's games names it. Its "seating" says who sits where in the game that it is playing.
Who may use which route is checked before a request gets here.
"""

import io
from dataclasses import replace
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, Response
from pydantic import Field

from halfsaid.errors import HalfsaidError
from halfsaid.hosting import PERSON
from halfsaid.hosting.seating import SeatingError
from halfsaid.hosting.tables import remember_host
from halfsaid.hosting.tokens import new_secret
from halfsaid.languages.message import Message
from halfsaid.web.friends.access import HostOnly
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.routes import Body, Sender, Server, reply
from halfsaid.web.tables import door
from halfsaid.web.tables.live_table import LiveTable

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
    is_paused: bool = False
    allows_coach: bool = False
    allows_latecomers: bool = False
    quick_bots: bool = False
    waits_for_host: bool = False


class _SeatChange(Body):
    name: str | None = None
    face: str | None = None
    has_stand_in: bool | None = None
    # These two are the host's alone.
    is_open: bool | None = None
    swap_with: int | None = None


@router.post("/invitation")
def invitation(server: Server, sender: Sender, game: str, shown: _Invitation) -> Response:
    """Tell an invitation's holder what the joining page shows: who is here, and what is free."""

    def describe(live: LiveTable) -> Response:
        seating = live.seating
        return reply(
            id=live.session.id,
            title=live.session.rules.kind.title,
            has_begun=seating.has_begun,
            people=[each.character for each in seating.seats],
            faces=seating.free_faces(),
            open_seats=seating.open_seats,
            seat=live.free_seat,
        )

    return server.tables.invited(sender.address, game, shown.invite, describe)


@router.post("/join")
def join(server: Server, sender: Sender, game: str, wish: _Joining) -> Response:
    def join(live: LiveTable) -> Response:
        seat = door.seat_guest(live, token := new_secret(), wish.name, wish.face)
        server.tables.guesses.vouch(sender.address, token)
        return reply(id=live.session.id, seat=seat, token=token)

    return server.tables.invited(sender.address, game, wish.invite, join)


@router.post("/start")
def start(server: Server, game: str) -> Response:
    """Begin the game now. Bots take the seats that are still open."""
    server.tables.call(game, lambda live: live.save(seating=live.seating.begun()))
    return reply()


@router.post("/settings")
def settle(server: Server, game: str, settings: _Settings) -> Response:
    given = settings.model_dump(exclude_unset=True)
    waits = given.pop("waits_for_host", None)

    def settle(live: LiveTable) -> None:
        # A solo game has only a pace to set. For the rest, `seating` refuses it.
        is_pace = waits is None and given.keys() <= {"quick_bots"}
        seating = None if is_pace else live.seating
        if seating and waits is not None:
            seating = replace(seating, waits_for_host=waits).begun_if_ready()
        live.clock.hear_from(PERSON)
        live.save(replace(live.table, **given), seating)

    server.tables.call(game, settle)
    return reply()


@router.post("/seats/{seat}")
def change_seat(
    server: Server, sender: Sender, game: str, seat: int, change: _SeatChange
) -> Response:
    if not sender.is_host and (change.is_open, change.swap_with) != (None, None):
        raise HostOnly

    def change_seat(live: LiveTable) -> None:
        seating = live.seating
        _check_own_seat(live, sender, game, seat)
        if game != live.session.id:
            raise SeatingError(Message("table.gone_on"))
        if is_renamed := (change.name, change.face) != (None, None):
            seating = seating.renamed(seat, change.name, change.face)
        if change.has_stand_in is not None:
            seating = seating.with_stand_in(seat, change.has_stand_in)
        if change.is_open is not None:
            seating = seating.with_open_seat(seat, change.is_open)
        if change.swap_with is not None:
            seating = seating.swapped(seat, change.swap_with)
        if change.has_stand_in:
            live.clock.forget(seat)
        else:
            live.clock.hear_from(seat)
        live.save(seating=seating)
        if is_renamed and seat == PERSON:
            remember_host(seating.characters[PERSON])

    server.tables.call(game, change_seat)
    return reply()


@router.delete("/seats/{seat}")
def free_seat(server: Server, sender: Sender, game: str, seat: int) -> Response:
    """The host removes a guest from the table, or a guest leaves it."""

    def free_seat(live: LiveTable) -> Response:
        _check_own_seat(live, sender, game, seat)
        guest = (live.record_of(game).seating or live.seating).guest_at(seat)
        door.see_off(live, guest.digest, "removed" if sender.is_host else "left")
        if not sender.is_host:
            return reply()
        # Removing a guest cancels the old invitations, so an open table needs a new one.
        return reply(invite=live.links and door.open_door(live, server.tables.listeners).invite)

    return server.tables.call(game, free_seat)


@router.post("/open")
def open_table(server: Server, game: str) -> Response:
    return reply(**server.open(game)._asdict())


@router.post("/close")
def close_table(server: Server, game: str) -> Response:
    server.tables.call(game, lambda live: door.shut_door(live, server.tables.listeners, "closed"))
    return reply()


@router.get("/qr")
def qr_code(
    server: Server,
    sender: Sender,
    game: str,
    of: Literal["invite", "screen"] = "invite",
    origin: int = 0,
) -> Response:
    links, current = server.tables.call(
        game, lambda live: (live.links_for(sender), live.session.id)
    )
    if not (sender.is_host or (links and of == "invite")):
        raise HostOnly
    if not links:
        raise HalfsaidError(Message("table.no_links"))
    picture = io.BytesIO()
    code = segno.make_qr(links.link(current, of, origin))
    code.save(picture, kind="svg", omitsize=True, light="#fff")
    headers = {"Cache-Control": "no-store"}
    return Response(picture.getvalue(), media_type="image/svg+xml", headers=headers)


def _check_own_seat(live: LiveTable, sender: Visitor, game: str, seat: int) -> None:
    if not (sender.is_host or seat == live.seat_of(sender, live.record_of(game))):
        raise HostOnly
