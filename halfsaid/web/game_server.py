"""All that one server holds: its decks, kits and open games, and the command line's choices.

The routes start and find games here. A "setup" is the deck and models that the user chose, and a
"kit" is the same once loaded. A "line-up" is a named list of bots, a "table" is a game with guests,
and the "one-click game" is the one that the home screen offers.
"""

import contextlib
import dataclasses
import itertools
import threading
from collections.abc import Iterator, Sequence

from starlette.exceptions import HTTPException

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import name_of, places_of, why_gone
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import SaveError, Session, delete_game, saved_games
from halfsaid.hosting.saves import saved_decks
from halfsaid.hosting.seating import Seating, all_seatings
from halfsaid.models.encoders.speech import Transcriber
from halfsaid.models.runtime import awaited, downloads
from halfsaid.progress import Progress
from halfsaid.web.deck_library import DeckLibrary, Keys
from halfsaid.web.friends.guest_table import GuestTable
from halfsaid.web.friends.guest_tables import GuestTables
from halfsaid.web.kits import Kits
from halfsaid.web.page_progress import PageProgress

_STRENGTHS = ("easy", "normal", "hard")
_MOST_OPEN = 8
_HEAD_START_SECONDS = 3

# A saved game in play, with the lock to hold while using it.
_OpenGame = tuple[Session, contextlib.AbstractContextManager[object]]


class GameServer:
    def __init__(
        self,
        setup: Setup,
        rules: Rules | None,
        bots: Sequence[str] | None,
        seed: int | None,
        progress: Progress,
        resumed: str | None = None,
    ) -> None:
        """`resumed` is a saved game that goes on with the options that are set in `setup`."""
        self.rules = rules or Rules()
        # The page picks one of these by name, so it cannot have a file or a plugin loaded.
        self.line_ups: dict[str, Sequence[str]] = {name: [name] for name in _STRENGTHS}
        self.line_up = ", ".join(bots or ["normal"])
        self.line_ups[self.line_up] = bots or ["normal"]
        self.progress = PageProgress(progress)
        self.library = DeckLibrary(setup.deck, self.progress)
        self.transcriber = Transcriber(setup.device)
        self.page_is_open = threading.Event()
        self._setup = setup
        self._resumed = resumed
        self._seeds = itertools.repeat(None) if seed is None else itertools.count(seed)
        self._kits = Kits(self.progress)
        self._open: dict[str, _OpenGame] = {}
        self._opening = threading.Lock()
        self.tables = GuestTables(self.library, self._kit_for, self.progress)

    def prepare(self) -> None:
        """Load the one-click game's kit. Wait for the page first, which torch would hold up."""
        self.page_is_open.wait(_HEAD_START_SECONDS)

        def attempt() -> HalfsaidError | None:
            try:
                # The deck is loaded only for its notices, which the home screen shows.
                load_deck(self._setup.deck, self.progress)
                self._kits.get(self.rules, self._setup)
            except HalfsaidError as error:
                self.progress.fail(str(error))
                return error
            self.progress.fail(None)
            return None

        awaited.keep_trying(attempt)

    def readiness(self) -> dict[str, object]:
        """What is loading or on its way, and what the one-click game's bots see with."""
        kit = self._kits.ready(self.rules, self._setup)
        return self.progress.to_json() | {
            "is_loading": self._kits.is_loading,
            "models": self._kits.models(),
            "downloads": not downloads.are_off(),
            "sources": kit.sources if kit else (),
            "notice": kit and kit.notice,
        }

    def cancel_loading(self) -> None:
        self._kits.cancel()

    def stop_slow_work(self) -> None:
        """Cancel slow work at shutdown, or quitting would wait for a request's download."""
        self._kits.cancel()
        self.progress.is_closing = True

    def start(
        self,
        rules: Rules,
        line_up: str,
        decks: Keys,
        *,
        referees_ties: bool = False,
        seating: Seating | None = None,
    ) -> str:
        if line_up not in self.line_ups:
            raise HalfsaidError(f"The bots can be {' or '.join(self.line_ups)}.")
        setup = self._setup
        chosen, given = self.library.places(decks), set(places_of(setup.deck))
        if set(chosen) != given:
            # A memory (the file that `learn` makes) belongs to the deck that it was given with.
            memory = setup.memory if given <= set(chosen) else None
            setup = dataclasses.replace(setup, deck=chosen, memory=memory)
        return self._start(
            rules, setup, bots=self.line_ups[line_up], referees_ties=referees_ties, seating=seating
        )

    def rematch(self, game: str) -> str:
        old, _ = self._find(game)
        _check_deck(old)
        seating = old.seating and old.seating.for_rematch()
        new = self._start(
            old.rules,
            old.chosen,
            bots=old.bots,
            referees_ties=old.referees_ties,
            seating=seating,
            earlier_findings=old.table_findings(),
        )
        if seating:
            # The old game is only paused, so that its guests can read it and find the new one.
            table = self.table(game)
            table.change(lambda seating: dataclasses.replace(seating, rematch=new))
            self.tables.shut(table, "paused")
        return new

    @contextlib.contextmanager
    def record(self, game: str) -> Iterator[Session]:
        """Yield the locked session without checking for its deck, which an export does not need."""
        session, lock = self._find(game)
        with lock:
            yield session

    def saved(self) -> list[dict[str, object]]:
        """List the saved games, each with its deck's name, why that is gone, and any guests."""
        decks, seatings, listed = saved_decks(), all_seatings(), []
        if self._resumed in decks and self._setup.deck:
            decks[self._resumed] = self._setup.deck
        for game in saved_games():
            about: dict[str, str | None] = {"deck": None, "deck_gone": None}
            if game.id in decks:
                about = {"deck": name_of(decks[game.id]), "deck_gone": why_gone(decks[game.id])}
            seating, table = seatings.get(game.id), self.tables.get(game.id)
            friends = seating and {
                "characters": seating.characters,
                "guests": seating.guests,
                "is_open": bool(table and table.links),
            }
            more = {"friends": friends, "is_draw": game.is_draw}
            summary = {name: value for name, value in game._asdict().items() if name != "clues"}
            listed.append(summary | about | more)
        return listed

    @contextlib.contextmanager
    def session(self, game: str, *, seated: bool = False) -> Iterator[Session]:
        """Yield the session under its lock. With `seated`, first load the kit and seat the bots."""
        session, lock = self._find(game)
        _check_deck(session)
        kit = self._kit_for(session) if seated else None
        with lock:
            if kit and not session.kit:
                session.seat_bots(kit)
            yield session

    def table(self, game: str) -> GuestTable:
        if table := self.tables.get(game):
            return table
        self._find(game)
        if not (table := self.tables.get(game)):
            raise HalfsaidError("This is a solo game, which has no guests.")
        return table

    def visit(self, game: str) -> None:
        """The host has come to a game. Unless they closed its table, their guests can come too."""
        session, _ = self._find(game)
        seating = session.seating
        if seating and seating.door != "closed" and not (session.is_over or seating.rematch):
            _check_deck(session)
            if not (table := self.table(game)).links:
                self.tables.open(table)

    def resume_tables(self) -> None:
        # The page will say what is wrong with the saves.
        with contextlib.suppress(SaveError):
            self.tables.resume(self._resume)

    def _start(
        self,
        rules: Rules,
        setup: Setup,
        *,
        bots: Sequence[str],
        referees_ties: bool,
        seating: Seating | None,
        earlier_findings: Sequence[float] = (),
    ) -> str:
        kit = self._kits.get(rules, setup)
        session = Session.start(
            rules,
            kit,
            bots=bots,
            seed=next(self._seeds),
            referees_ties=referees_ties,
            seating=seating,
            earlier_findings=earlier_findings,
        )
        self._find(session.id, session)
        if seating:
            try:
                self.tables.open(self.table(session.id))
            except HalfsaidError:
                self.tables.drop(session.id)
                delete_game(session.id)
                raise
        return session.id

    def _kit_for(self, session: Session) -> Kit:
        return session.kit or self._kits.get(session.rules, session.setup)

    def _find(self, game: str, new: Session | None = None) -> _OpenGame:
        """Opens the game, from `new` or from its save, unless it is open already."""
        if table := self.tables.get(game):
            return table.session, table.lock
        with self._opening:
            # The game is taken out and put back, so that the least recently used one comes first.
            found = self._open.pop(game, None)
            session, lock = found or (new or self._resume(game), threading.Lock())
            if not session.seating:
                self._open[game] = session, lock
                if len(self._open) > _MOST_OPEN:
                    del self._open[next(iter(self._open))]
                return session, lock
        table = self.tables.add(session)
        return table.session, table.lock

    def _resume(self, game: str) -> Session:
        session = Session.resume(game)
        if game == self._resumed:
            session.change_setup(self._setup)
        return session


def _check_deck(session: Session) -> None:
    if gone := session.why_deck_is_gone():
        raise HTTPException(410, f"{gone} This game cannot be opened without it.")
