"""Opens a table to guests and shuts it, and lets them in and out. Only its owner may call these.

An open table has `links`, and is listened for on the home network. A paused one opens again at the
host's next visit, and a closed one does not.
"""

import time
from dataclasses import replace

from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Session, delete_game
from halfsaid.hosting.seating import SeatingError
from halfsaid.hosting.tables import Departure, Door, Table
from halfsaid.hosting.tokens import digest_of, is_among, new_secret
from halfsaid.languages.message import Message
from halfsaid.web.friends.listener import GuestListeners
from halfsaid.web.friends.visitors import NoSeat
from halfsaid.web.tables.links import Links, new_screen_code
from halfsaid.web.tables.live_table import LiveTable


def open_door(live: LiveTable, listeners: GuestListeners, *, or_any_port: bool = True) -> Links:
    """Return new links to the table. The older links go on working."""
    # An earlier game that is taken up again may still seat guests who have gone since.
    table, seating = live.table, live.seating.without(live.table.departures)
    port, origins = listeners.listen(table.id, table.port, or_any=or_any_port)
    code = live.links.screen_code if live.links else new_screen_code()
    before, links = live.links, Links(new_secret(), new_secret(), code, origins)
    invitations = (*table.invitations, digest_of(links.invite))
    screens = (*table.screens, digest_of(links.screen))
    live.links, live.clock.moved_at = links, time.monotonic()
    try:
        opened = replace(table, door="open", port=port, invitations=invitations, screens=screens)
        live.save(opened, seating)
    except HalfsaidError:
        live.links = before
        if not before:
            listeners.release(table.id)
        raise
    return links


def shut_door(live: LiveTable, listeners: GuestListeners, door: Door) -> None:
    """Pause or close a table. It stops listening even if the change cannot be saved."""
    seating, shut = live.seating, live.table.with_door(door)
    live.links = None
    try:
        live.save(shut, seating)
    finally:
        live.table = shut
        live.publish()
        listeners.release(shut.id)


def visit(live: LiveTable, listeners: GuestListeners, game: str) -> None:
    """The host has come to a game. Unless they closed its table, their guests can come too."""
    is_being_played = live.session_of(game) is live.session and not live.session.is_over
    if is_being_played and live.table.door != "closed" and not live.links:
        open_door(live, listeners)


def go_on_to(live: LiveTable, listeners: GuestListeners, table: Table, session: Session) -> None:
    """Make a new game the table's next. If the table cannot be stored with it, it is deleted."""
    last = live.session
    assert session.seating and last.seating
    table = replace(table, games=(*table.games, session.id), is_paused=False)
    try:
        session.reseat(session.seating, table)
    except HalfsaidError:
        delete_game(session.id)
        raise
    live.table = table
    live.take_up(session)
    live.publish()
    last.reseat(last.seating.as_finished(), table)
    if not live.links:
        open_door(live, listeners)


def check_invitation(live: LiveTable, invite: str) -> None:
    if not is_among(invite, live.table.invitations):
        raise NoSeat
    if live.table.door != "open":
        raise SeatingError(Message("table.paused"))


def seat_guest(live: LiveTable, token: str, name: str, face: str | None) -> int:
    if (seat := live.free_seat) is None:
        raise SeatingError(Message("seating.full"))
    seating = live.seating.with_guest(seat, token, name, face)
    live.clock.forget(seat)
    live.save(seating=seating)
    return seat


def see_off(live: LiveTable, digest: str, how: Departure) -> None:
    """End a guest's token. A removal ends the invitations too, or they could walk back in."""
    table = replace(live.table, departures=live.table.departures | {digest: how})
    if how == "removed":
        table = replace(table, invitations=())
    live.save(table, live.seating.without([digest]))
