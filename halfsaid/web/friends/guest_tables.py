"""All the games with guests ("tables") that a server holds.

It opens and shuts them, finds whose seat a secret token is for, and listens on the home network for
as long as a table is open. An open table has invitation `links`, and a paused or closed one has
none. A paused table opens again at the host's next visit, and a closed one does not.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from starlette.types import ASGIApp

from halfsaid.agent.kit import Kit
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import SaveError, Session, saved_games
from halfsaid.hosting.seating import Door, all_seatings, new_secret
from halfsaid.progress import Progress
from halfsaid.web.deck_library import DeckLibrary
from halfsaid.web.friends.guest_table import GuestTable, Links
from halfsaid.web.friends.listener import Listener, home_addresses
from halfsaid.web.friends.one_server_lock import TableLock
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.friends.wrong_guesses import WrongGuesses
from halfsaid.web.sockets import LOOPBACK

# After so long without a move, a table has been forgotten, and is paused.
FORGOTTEN_SECONDS = 6 * 3600
_TIDY_EVERY_SECONDS = 60
# Of the tables that are neither open nor watched, only the latest stay in memory.
_MOST_SHUT = 8


class GuestTables:
    def __init__(
        self, library: DeckLibrary, load_kit: Callable[[Session], Kit], progress: Progress
    ) -> None:
        self._library, self._load_kit, self._progress = library, load_kit, progress
        # Both are replaced and never changed, so that any thread may read them.
        self._tables: dict[str, GuestTable] = {}
        self._listeners: dict[int, Listener] = {}
        # To avoid deadlock, this is taken before a table's own lock, and never after.
        self._lock = threading.RLock()
        # Lock files, which keep other servers on this computer away from these tables.
        self._table_locks: dict[str, TableLock] = {}
        self._guesses = WrongGuesses()
        self._app: ASGIApp | None = None
        self._port = 0

    def serve_with(self, app: ASGIApp, port: int) -> None:
        self._app, self._port = app, port

    def get(self, game: str) -> GuestTable | None:
        return self._tables.get(game)

    def hosts(self) -> set[str]:
        """What guests' browsers call this server."""
        return {host for listener in self._listeners.values() for host in listener.hosts}

    def add(self, session: Session) -> GuestTable:
        with self._lock:
            if table := self.get(session.id):
                return table
            shut = [each for each in self._tables.values() if each.links is None]
            for old in [each for each in shut if not each.is_watched][:-_MOST_SHUT]:
                self.drop(old.session.id)
            self._table_locks[session.id] = TableLock(session.id)
            table = GuestTable(session, self._library, self._load_kit)
            self._tables = self._tables | {session.id: table}
            return table

    def drop(self, game: str) -> None:
        with self._lock:
            if table := self.get(game):
                table.stop()
                self._table_locks.pop(game).give_up()
                self._tables = {key: each for key, each in self._tables.items() if key != game}
                self._stop_idle_listeners()

    def open(self, table: GuestTable) -> Links:
        """Open a table to guests, and return new links to it. The older links go on working."""
        with self._lock:
            try:
                port, origins = self._listen(table.seating.port or self._port)
                links = Links(new_secret(), new_secret(), origins)
                with table.lock:
                    seating = table.seating.with_links(links.invite, links.screen)
                    table.session.reseat(replace(seating, door="open", port=port))
                    table.links, table.clock.moved_at = links, time.monotonic()
                    table.publish()
            finally:
                self._stop_idle_listeners()
        return links

    def shut(self, table: GuestTable, door: Door) -> None:
        """Pause or close a table. It stops listening even if the change cannot be saved."""
        with self._lock:
            try:
                with table.lock:
                    seating = replace(table.seating, door=door)
                    if door == "closed":
                        seating = replace(seating, invitations=())
                    try:
                        table.session.reseat(seating)
                    finally:
                        table.session.seating, table.links = seating, None
                        table.publish()
            finally:
                self._stop_idle_listeners()

    def invited(self, address: str, game: str, invitation: str) -> GuestTable:
        """Return the table that an invitation is for. Wrong guesses are refused, and counted."""
        table = self.get(game)

        def find() -> GuestTable | None:
            return table if table and table.seating.is_invitation(invitation) else None

        return self._guesses.check(address, game if table else "", invitation, find)

    def join(
        self, address: str, game: str, invitation: str, name: str, face: str | None
    ) -> Visitor:
        table, token = self.invited(address, game, invitation), new_secret()
        table.change(lambda seating: seating.with_guest(token, name, face))
        self._guesses.vouch(address, token)
        return Visitor("guest", address, game, token)

    def identify(self, address: str, token: str, game: str | None) -> Visitor:
        """Find the guest or shared screen that holds a token.

        A rematch keeps its tokens, so one may fit several games. `game` is tried first.
        """
        tables = self._tables
        known = game if game and game in tables else ""

        def find() -> Visitor | None:
            latest_first = list(reversed(tables))
            for each in [known, *latest_first] if known else latest_first:
                guest = Visitor("guest", address, each, token)
                for visitor in (guest, guest._replace(role="screen")):
                    if visitor.seat_at(tables[each].seating) is not None:
                        return visitor
            return None

        return self._guesses.check(address, known, token, find)

    def resume(self, find: Callable[[str], Session]) -> None:
        """Open again the tables that were open when the server was killed."""
        seatings = all_seatings()
        for game in reversed(saved_games()) if seatings else ():
            seating = seatings.get(game.id)
            is_recent = time.time() - game.played < FORGOTTEN_SECONDS
            if not (seating and is_recent) or seating.door == "closed":
                continue
            try:
                table = self.add(find(game.id))
                if seating.door == "open":
                    self._listen(seating.port, or_any=False)
                    self.open(table)
                    self._progress.notice(f"The table {game.id} is open to your guests again.")
            except HalfsaidError as error:
                if seating.door == "open":
                    self._progress.notice(f"The table {game.id} was not opened again. {error}")
                    self._pause(self.get(game.id))

    def keep_tidy(self) -> None:
        """Call `tidy` now and then for as long as the server runs. It never returns."""
        while True:
            time.sleep(_TIDY_EVERY_SECONDS)
            self.tidy()

    def tidy(self) -> None:
        """Pause the tables that are forgotten, and drop those that a command has deleted."""
        self.pause(FORGOTTEN_SECONDS)
        if held := set(self._tables):
            with contextlib.suppress(SaveError):
                for game in held - all_seatings().keys():
                    self.drop(game)

    def pause(self, idle_seconds: float = 0) -> None:
        for table in self._tables.values():
            if table.links and time.monotonic() - table.clock.moved_at >= idle_seconds:
                self._pause(table)

    def stop(self) -> None:
        """Drop every table but leave the saves as they are, as if the server had been killed."""
        for game in self._tables:
            self.drop(game)

    def _pause(self, table: GuestTable | None) -> None:
        if table:
            with contextlib.suppress(HalfsaidError):
                self.shut(table, "paused")

    def _listen(self, port: int, *, or_any: bool = True) -> tuple[int, list[str]]:
        """Listen on the home network, and return the port and the URLs that guests can use.

        With `or_any`, another port is taken if this one cannot be used.
        """
        addresses, listener = home_addresses(), self._listeners.get(port)
        if not (addresses and self._app):
            return port, [f"http://{LOOPBACK}:{self._port}"]
        if listener and listener.wanted != addresses:
            self._stop_listener(port)
        if port not in self._listeners:
            try:
                listener = Listener(self._app, addresses, port)
            except OSError as error:
                if or_any and port:
                    return self._listen(0)
                where = f"{addresses[0]}:{port}".removesuffix(":0")
                raise HalfsaidError(f"Cannot listen on {where}: {error.strerror}.") from None
            self._listeners = self._listeners | {listener.port: listener}
        assert listener
        return listener.port, [f"http://{host}" for host in listener.hosts]

    def _stop_idle_listeners(self) -> None:
        used = {table.seating.port for table in self._tables.values() if table.links}
        for port in self._listeners.keys() - used:
            self._stop_listener(port)

    def _stop_listener(self, port: int) -> None:
        self._listeners[port].stop()
        self._listeners = {key: each for key, each in self._listeners.items() if key != port}
