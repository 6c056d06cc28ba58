"""All that one server holds: its decks, kits and tables, and the command line's choices.

The routes start and find games here. A "setup" is the deck and models that the user chose, and a
"kit" is the same once loaded. A "line-up" is a named list of bots, and the "one-click game" is
the one that the home screen offers.
"""

import contextlib
import dataclasses
import itertools
import json
import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from halfsaid.agent.dixit.chosen_model import as_now_chosen, with_chosen_model
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import Place, name_of, places_of, why_gone
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules
from halfsaid.engine.rules import rule_set
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import PERSON, Character, SaveError, Session, saved_games
from halfsaid.hosting.characters import CHARACTERS
from halfsaid.hosting.saves import saved_decks
from halfsaid.hosting.seating import Seating
from halfsaid.hosting.tables import all_seatings, usual_host
from halfsaid.languages.message import Message
from halfsaid.models.encoders.speech import Transcriber
from halfsaid.models.runtime import awaited, downloads
from halfsaid.presenter.catalogue import say
from halfsaid.progress import Progress
from halfsaid.web.deck_library import DeckLibrary, Keys
from halfsaid.web.kits import Kits
from halfsaid.web.page_progress import PageProgress
from halfsaid.web.tables import door, rematches
from halfsaid.web.tables.all_tables import AllTables
from halfsaid.web.tables.links import Links
from halfsaid.web.tables.live_table import LiveTable, check_deck
from halfsaid.web.teaching.deck_screens import DeckScreens

_STRENGTHS = ("easy", "normal", "hard")
_HEAD_START_SECONDS = 3


class Order(NamedTuple):
    """A game that the host asks for. What is None is as in the one-click game, or the last one."""

    rules: Mapping[str, object] | None = None
    # The name of a line-up.
    bots: str | None = None
    deck: Keys | None = None
    language: str | None = None
    referees_ties: bool | None = None
    waits_for_host: bool = False


class GameServer:
    def __init__(
        self,
        setup: Setup,
        rules: Rules | None,
        bots: Sequence[str] | None,
        seed: int | None,
        progress: Progress,
        resumed: str | None = None,
        named_language: str | None = None,
    ) -> None:
        """`resumed` is a saved game that goes on with the options that are set in `setup`.

        `named_language` is the option --language. Without it, games are in the one that is read.
        """
        self.named_language = named_language
        self.rules = rules or Rules()
        # The page picks one of these by name, so it cannot have a file or a plugin loaded.
        self.line_ups: dict[str, Sequence[str]] = {name: [name] for name in _STRENGTHS}
        self.line_up = ", ".join(bots or ["normal"])
        self.line_ups[self.line_up] = bots or ["normal"]
        self.progress = PageProgress(progress)
        self.library = DeckLibrary(setup.deck, self.progress, is_model_named=bool(setup.model))
        self.deck_screens = DeckScreens(self.library, setup)
        self.transcriber = Transcriber(setup.device)
        self._page_is_open = threading.Event()
        self._has_prepared = False
        self._setup = setup
        self._resumed = resumed
        self._seeds = itertools.repeat(None) if seed is None else itertools.count(seed)
        self._kits = Kits(self.progress)
        self.tables = AllTables(self.library, self._resume, self._kit_for, self.progress)

    def prepare(self) -> None:
        """Load the one-click game's kit. Wait for the page first, which torch would hold up."""
        self._page_is_open.wait(_HEAD_START_SECONDS)
        self._has_prepared = True

        def attempt() -> HalfsaidError | None:
            try:
                # The deck is loaded only for its notices, which the home screen shows.
                load_deck(self._setup.deck, self.progress)
                self._kits.get(self.rules, with_chosen_model(self._setup))
            except HalfsaidError as error:
                self.progress.fail(str(error))
                return error
            self.progress.fail(None)
            return None

        awaited.keep_trying(attempt)

    @property
    def language(self) -> str:
        """That of the one-click game."""
        return self._setup.language

    def open_page(self, language: str) -> None:
        """The host has opened the page, and reads it in this language."""
        if not self.named_language and language != self.language:
            self._setup = dataclasses.replace(self._setup, language=language)
            if self._has_prepared:
                threading.Thread(target=self.prepare, daemon=True).start()
        self._page_is_open.set()

    def readiness(self) -> dict[str, object]:
        """What is loading or on its way, and what the one-click game's bots see with."""
        setups = (with_chosen_model(self._setup), self._setup)
        kit = self._kits.ready(self.rules, *setups)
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

    def start(self, order: Order, guests: int = 0) -> str:
        """Start a game at a new table."""
        rules = self.rules if order.rules is None else Rules.from_json(order.rules)
        bots, seating = self._bots(order.bots or self.line_up), None
        if guests:
            host = usual_host() or Character(say("seating.host"), CHARACTERS[PERSON].animal)
            waits = order.waits_for_host
            seating = Seating.inviting(host, rules.players, guests, waits_for_host=waits)
        decks = self.library.places(order.deck or self.library.usual)
        session = Session.start(
            rules,
            self._kit_to_start(rules, self._setup_with(decks, order.language)),
            bots=bots,
            seed=next(self._seeds),
            referees_ties=bool(order.referees_ties),
            seating=seating,
        )
        try:
            self.tables.add(session)
            if seating:
                self.open(session.id)
        except HalfsaidError:
            self.tables.delete(session.id)
            raise
        return session.id

    def rematch(self, game: str, order: Order) -> str:
        """Start the game that is to follow this one, unless the same order has done so already."""
        wish = "" if order == Order() else json.dumps(order._asdict(), sort_keys=True)
        old, started = self.tables.call(
            game, lambda live: (live.record_of(game), rematches.already_started(live, game, wish))
        )
        if started:
            return started
        rules = old.rules if order.rules is None else _rules_after(old, order.rules)
        bots = old.bots if order.bots is None else self._bots(order.bots)
        # The kit loads first, so that the table goes on meanwhile.
        kit = self._kit_to_start(rules, self._setup_after(old, rules, order))
        ties = old.referees_ties if order.referees_ties is None else order.referees_ties

        def go_on(live: LiveTable) -> str:
            if started := rematches.already_started(live, game, wish):
                return started
            seating = None
            if live.has_guests:
                staying = live.seating.without(live.table.departures)
                seating = staying.for_next_game(rules.players, waits_for_host=order.waits_for_host)
            new = Session.start(
                rules, kit, bots=bots, seed=next(self._seeds), referees_ties=ties, seating=seating
            )
            table = rematches.noted(live.table, game, wish, new.id)
            if seating:
                door.go_on_to(live, self.tables.listeners, table, new)
            else:
                self.tables.add(new)
                live.save(table)
            return new.id

        return self.tables.call(game, go_on)

    def open(self, game: str) -> Links:
        return self.tables.call(game, lambda live: door.open_door(live, self.tables.listeners))

    def visit(self, game: str) -> None:
        self.tables.call(game, lambda live: door.visit(live, self.tables.listeners, game))

    def seat_bots(self, game: str) -> None:
        """Wait for the game's kit here, so that its table does not."""
        session = self.tables.call(game, lambda live: live.session_of(game))
        if not session.kit:
            kit = self._kit_for(session)

            def seat(live: LiveTable) -> None:
                if not (session := live.session_of(game)).kit:
                    session.seat_bots(kit)

            self.tables.call(game, seat)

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
                "is_open": bool(table and table.links and table.session.id == game.id),
            }
            more = {"friends": friends, "is_draw": game.is_draw}
            summary = {name: value for name, value in game._asdict().items() if name != "clues"}
            listed.append(summary | about | more)
        return listed

    def resume_tables(self) -> None:
        # The page will say what is wrong with the saves.
        with contextlib.suppress(SaveError):
            self.tables.resume()

    def _kit_to_start(self, rules: Rules, setup: Setup) -> Kit:
        # The game's bots look at the same pictures, and go on from where the deck's screen stops.
        for key in self.library.keys_of(places_of(setup.deck)):
            self.deck_screens.stop_looking(key)
        return self._kits.get(rules, setup)

    def _kit_for(self, session: Session) -> Kit:
        return self._kits.get(session.rules, session.setup)

    def _bots(self, line_up: str) -> Sequence[str]:
        if line_up not in self.line_ups:
            raise HalfsaidError(Message("table.line_ups", names=list(self.line_ups)))
        return self.line_ups[line_up]

    def _setup_after(self, old: Session, rules: Rules, order: Order) -> Setup:
        language = order.language or old.chosen.language
        if order.deck:
            return self._setup_with(self.library.places(order.deck), language)
        if rules.kind.uses_deck:
            check_deck(old)
        if rules.kind.family == old.rules.kind.family and language == old.chosen.language:
            return as_now_chosen(old.chosen, self._setup.model)
        return self._setup_with(places_of(old.chosen.deck), language)

    def _setup_with(self, chosen: Sequence[Place], language: str | None) -> Setup:
        setup = dataclasses.replace(self._setup, language=language or self._setup.language)
        given = set(places_of(setup.deck))
        if set(chosen) == given:
            return with_chosen_model(setup)
        # A memory (the file that `learn` makes) belongs to the deck that it was given with.
        memory = setup.memory if given <= set(chosen) else None
        return with_chosen_model(dataclasses.replace(setup, deck=chosen, memory=memory))

    def _resume(self, game: str) -> Session:
        session = Session.resume(game)
        if game == self._resumed:
            session.change_setup(self._setup)
        return session


def _rules_after(old: Session, given: Mapping[str, object]) -> Rules:
    """Rules that name no game or size keep the table's, or take the nearest size that seats it."""
    kind = rule_set(given.get("game", old.rules.game))
    people = 1 + len(old.seating.guests) if old.seating else 1
    sizes = [players for players in kind.players if players >= people] or [kind.players[-1]]
    players = min(sizes, key=lambda players: abs(players - old.rules.players))
    return Rules.from_json({"game": kind.name, "players": players, **given})
