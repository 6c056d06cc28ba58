"""All the tables that a server holds. It finds the table of a game, or of a secret token.

Whatever is done at a table goes through `call`, so a table is never let go while it has work.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from halfsaid.agent.kit import Kit
from halfsaid.engine import RecordError
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import SaveError, Session, delete_game, saved_games
from halfsaid.hosting.tables import Table, all_tables
from halfsaid.hosting.tokens import digest_of, is_among
from halfsaid.languages.message import Message, Sentences
from halfsaid.progress import Progress
from halfsaid.web.deck_library import DeckLibrary
from halfsaid.web.friends.listener import GuestListeners
from halfsaid.web.friends.visitors import NoSeat, Reason, Visitor
from halfsaid.web.friends.wrong_guesses import WrongGuesses, keep_recent
from halfsaid.web.tables import door
from halfsaid.web.tables.live_table import LiveTable
from halfsaid.web.tables.one_server_lock import TableLock, unserved

# After so long without a move, a table has been forgotten, and is paused.
FORGOTTEN_SECONDS = 6 * 3600
_TIDY_EVERY_SECONDS = 60
# Of the tables that are neither open nor watched, only the latest stay in memory.
_MOST_UNUSED = 8

_Result = TypeVar("_Result")


class AllTables:
    def __init__(
        self,
        library: DeckLibrary,
        resume: Callable[[str], Session],
        load_kit: Callable[[Session], Kit],
        progress: Progress,
    ) -> None:
        self.listeners = GuestListeners()
        self.guesses = WrongGuesses()
        self._library, self._resume, self._load_kit = library, resume, load_kit
        self._progress = progress
        # It is held to find, add or drop a table, and never while waiting for one.
        self._lock = threading.RLock()
        # The least recently used is first. It is replaced and never changed, so anyone may read it.
        self._held: tuple[LiveTable, ...] = ()
        # Lock files, which keep other servers on this computer away from the tables with guests.
        self._table_locks: dict[LiveTable, TableLock] = {}
        # By digest, why a token that no table knows any longer has stopped working.
        self._ended: dict[str, Reason] = {}

    def get(self, game: str) -> LiveTable | None:
        """Return the game's table if it is in memory, only to read what any thread may."""
        return next((live for live in self._held if game in live.table.games), None)

    def call(self, game: str, job: Callable[[LiveTable], _Result]) -> _Result:
        """Have the owner of the game's table do a job, and return its result."""
        with self._lock:
            live = self.get(game) or self._load(game)
            self._held = (*(each for each in self._held if each is not live), live)
            result = live.owner.submit(lambda: job(live))
        return result.result()

    def add(self, session: Session) -> None:
        """Give a new game a table of its own."""
        with self._lock:
            self._hold(Table(session.id, (session.id,)), session)

    def delete(self, game: str) -> None:
        """Delete a game. If its table is playing it, the guests are told and the table closes."""
        with self._lock:
            if not self.get(game):
                return self._delete_unheld(game)

        def delete(live: LiveTable) -> None:
            delete_game(game)
            self._lose(live, game)

        return self.call(game, delete)

    def identify(self, address: str, token: str, game: str | None) -> Visitor:
        """Find the guest or shared screen that holds a token, trying the game's table first."""
        named = self.get(game) if game else None

        def find() -> Visitor | None:
            for live in filter(None, [named, *reversed(self._held)]):
                if is_among(token, live.screen_requests.waiting.values()):
                    raise NoSeat("unconfirmed")
                if visitor := live.knows(token):
                    if reason := live.why_shut_out(token):
                        raise NoSeat(reason)
                    own = game if game and live is named else live.session.id
                    return visitor._replace(address=address, game=own)
            if ended := self._ended.get(digest_of(token)):
                raise NoSeat(ended)
            return None

        return self.guesses.check(address, named.table.id if named else "", token, find)

    def invited(
        self, address: str, game: str, invite: str, job: Callable[[LiveTable], _Result]
    ) -> _Result:
        """Do a job for the holder of an invitation. Wrong guesses are refused, and counted."""
        named = self.get(game)

        def find() -> LiveTable | None:
            return named if named and is_among(invite, named.table.invitations) else None

        def checked(live: LiveTable) -> _Result:
            door.check_invitation(live, invite)
            return job(live)

        self.guesses.check(address, named.table.id if named else "", invite, find)
        return self.call(game, checked)

    def with_screen_code(self, address: str, code: str) -> str:
        """Return the game that is being played at the table with this code."""
        typed = "".join(code.split()).upper()

        def find() -> str | None:
            for live in self._held:
                if (links := live.links) and is_among(typed, [digest_of(links.screen_code)]):
                    return live.session.id
            return None

        try:
            return self.guesses.check(address, "screen codes", typed, find)
        except NoSeat:
            raise NoSeat("wrong_code") from None

    def end_token(self, digest: str, reason: Reason) -> None:
        with self._lock:
            keep_recent(self._ended, digest, reason)

    def resume(self) -> None:
        """Open again the tables that were open when the server was killed."""
        tables = all_tables()
        for game in reversed(saved_games()) if tables else ():
            table = tables.get(game.id)
            is_recent = time.time() - game.played < FORGOTTEN_SECONDS
            if not (table and is_recent and table.games[-1] == game.id) or table.door == "closed":
                continue
            try:
                # A paused table is only loaded, so that its guests' tokens are known.
                self.call(game.id, self._reopen if table.door == "open" else lambda _: None)
            except HalfsaidError as error:
                if table.door == "open":
                    failure = Message("table.not_reopened", game=game.id)
                    self._progress.notice(Sentences(failure, str(error)))

    def keep_tidy(self) -> None:
        """Pause the tables that are forgotten, for as long as the server runs. It never returns."""
        while True:
            time.sleep(_TIDY_EVERY_SECONDS)
            self.pause(FORGOTTEN_SECONDS)

    def pause(self, idle_seconds: float = 0) -> None:
        def pause(live: LiveTable) -> None:
            if live.links and time.monotonic() - live.clock.moved_at >= idle_seconds:
                door.shut_door(live, self.listeners, "paused")

        self._call_each(pause)

    def stop(self) -> None:
        """Drop every table but leave the saves as they are, as if the server had been killed."""
        self._call_each(self._drop)

    def _call_each(self, job: Callable[[LiveTable], None]) -> None:
        """Do a job at each table with guests."""
        for live in self._held:
            if live.has_guests:
                with contextlib.suppress(HalfsaidError):
                    self.call(live.session.id, job)

    def _reopen(self, live: LiveTable) -> None:
        door.open_door(live, self.listeners, or_any_port=False)
        self._progress.notice(Message("table.reopened", game=live.session.id))

    def _delete_unheld(self, game: str) -> None:
        """Its table is not loaded, since the game may be damaged. No other server may have it."""
        elsewhere = []
        with contextlib.suppress(SaveError):
            table = all_tables().get(game)
            if table and not any(map(self.get, table.games)):
                elsewhere.append(table.id)
        with unserved(elsewhere):
            delete_game(game)

    def _lose(self, live: LiveTable, game: str) -> None:
        if game != live.session.id:
            return live.forget(game)
        seats = live.session.seating.seats if live.session.seating else ()
        for digest in (*live.table.screens, *(each.digest for each in seats)):
            self.end_token(digest, "deleted")
        live.pages.end(live.pages.streams, "deleted")
        return self._drop(live)

    def _load(self, game: str) -> LiveTable:
        session = self._resume(game)
        table = all_tables().get(game) if session.seating else None
        table = table or Table(game, (game,))
        if table.door == "open":
            # It was left so by a server that was killed, and has not been opened here yet.
            table = table.with_door("paused")
        while table.games[-1] != session.id:
            try:
                session = self._resume(table.games[-1])
            except RecordError:
                # A damaged game does not keep the earlier ones from opening.
                table = table.with_only(table.games[:-1])
        return self._hold(table, session)

    def _hold(self, table: Table, session: Session) -> LiveTable:
        lock = TableLock(table.id) if session.seating else None
        shut = (live for live in self._held if not (live.links or live.pages.streams))
        for unused in [live for live in shut if live.owner.is_idle][:-_MOST_UNUSED]:
            self._let_go(unused)
        live = LiveTable(table, session, self._library, self._load_kit)
        self._held += (live,)
        if lock:
            self._table_locks[live] = lock
        return live

    def _drop(self, live: LiveTable) -> None:
        live.is_dropped = True
        live.pages.end(live.pages.streams)
        self._let_go(live)
        self.listeners.release(live.table.id)

    def _let_go(self, live: LiveTable) -> None:
        with self._lock:
            self._held = tuple(each for each in self._held if each is not live)
            live.owner.stop()
            if lock := self._table_locks.pop(live, None):
                lock.give_up()
