"""One saved game between the person and bots."""

import contextlib
import dataclasses
import itertools
import secrets
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from halfsaid.agent.kit import Impression, Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck, as_dealt, load_deck
from halfsaid.engine import (
    REFEREE,
    Actor,
    Bot,
    DixitView,
    Match,
    Move,
    Outcome,
    Record,
    RecordError,
    Reveal,
    Rules,
    View,
)
from halfsaid.errors import HalfsaidError
from halfsaid.presenter.families import Scene, present
from halfsaid.presenter.names import Names
from halfsaid.seeds import derive_seed
from halfsaid.solo import dibs_guide, impressions, rulings, saves
from halfsaid.solo.characters import CHARACTERS, PERSON, Character
from halfsaid.solo.database import transaction
from halfsaid.solo.dibs_guide import Guide
from halfsaid.solo.thoughts import Thought, open_thoughts


class Snapshot(NamedTuple):
    """All that the person may know. `engine.game.plain` makes it JSON."""

    id: str
    # Name this in the next move.
    state: int
    # The person's DixitView or DibsView.
    view: View
    # The person may move: for their seat, or as the referee of a tie.
    your_turn: bool
    # Call `answer`. Both may be due at once; let the bots go first.
    bots_due: bool
    outcome: Outcome | None
    # One a seat.
    characters: tuple[Character, ...]
    thoughts: tuple[Thought, ...]
    # What the bots see with.
    sources: tuple[str, ...]
    # One line, while that is less than they should have.
    notice: str | None
    # The person's latest move, after the state that it was made at. It settles a lost reply.
    last_move: tuple[int, Move] | None
    scene: Scene


class _StoredPerson:
    def impressions(self, deck: Deck) -> Sequence[Impression]:
        return impressions.of_deck(deck) if impressions.is_on() else []

    def rulings(self) -> dict[tuple[str, str], bool]:
        return rulings.load_rulings()


class Session:
    """Whatever it shows has been saved. It follows moves made by another process.

    Use it from one thread at a time.
    """

    def __init__(self, game: str, record: Record) -> None:
        self.id = game
        self.rules = record.rules
        try:
            # As chosen when the game began, for a rematch.
            self.chosen = Setup(**record.about["setup"])
            # For seats 1 onwards.
            self.bots: tuple[str, ...] = tuple(record.about["bots"])
            self.referees_ties = bool(record.about["referees_ties"])
            self._sources = tuple(record.about["sources"])
        except (KeyError, TypeError):
            raise RecordError("The save is damaged: it does not say who played.") from None
        self._own: set[Actor] = {PERSON, REFEREE} if self.referees_ties else {PERSON}
        self.names = Names([each.name for each in CHARACTERS[: self.rules.players]], PERSON)
        self._match = Match.replay(record)
        self._kit: Kit | None = None
        self._seated: dict[Actor, Bot] = {}

    @classmethod
    def start(
        cls,
        rules: Rules,
        kit: Kit,
        *,
        bots: Sequence[str] | None = None,
        seed: int | None = None,
        referees_ties: bool = False,
    ) -> "Session":
        """The person takes seat 0, and `bots` (default: normal) repeat to fill the others."""
        rules = dataclasses.replace(rules, humans=(PERSON,))
        seed = secrets.randbits(52) if seed is None else seed
        match = Match(dibs_guide.with_early_turn(rules, seed), kit.cards, seed)
        names = list(itertools.islice(itertools.cycle(bots or ["normal"]), rules.players - 1))
        match.record.about = {
            "names": [character.name for character in CHARACTERS[: rules.players]],
            "bots": names,
            "referees_ties": referees_ties,
            "setup": kit.setup.to_json(),
            "sources": list(kit.sources),
        }
        session = cls("", match.record)
        # First, so that a bot that does not exist leaves no save behind.
        session.seat_bots(kit)
        session.id = saves.insert(match)
        return session

    @classmethod
    def resume(cls, game: str) -> "Session":
        """Loads no model. Call `seat_bots` before `answer`."""
        record = saves.read(game)
        assert record
        return cls(game, record)

    @property
    def kit(self) -> Kit | None:
        """None until the bots are seated."""
        return self._kit

    @cached_property
    def setup(self) -> Setup:
        """Give it to `load_kit`, to resume with the same cards and models."""
        if not self.rules.kind.uses_deck:
            return self.chosen
        deck = as_dealt(self.chosen.deck, self._match.record.cards)
        return dataclasses.replace(self.chosen, deck=deck)

    def choose(self, given: Setup) -> None:
        """Go on with the options that are set in `given`: a deck may have moved, say."""
        changes = {name: value for name, value in vars(given).items() if value}
        self.chosen = dataclasses.replace(self.chosen, **changes)
        for stale in ("setup", "deck"):
            vars(self).pop(stale, None)

    def check_cards(self, cards: Iterable[str]) -> None:
        missing = sorted(set(self._match.record.cards) - set(cards))
        if missing and self.rules.kind.uses_deck:
            raise HalfsaidError(
                f"The deck has changed since this game began: the card {missing[0]!r} is gone "
                "or damaged. Put it back to go on."
            )

    @cached_property
    def deck(self) -> Deck:
        """The pictures, in a game that has them."""
        return (self._kit and self._kit.deck) or load_deck(self.setup.deck)

    def seat_bots(self, kit: Kit) -> None:
        record = self._match.record
        self.check_cards(kit.cards)
        kit, heard = kit.for_one_game(), saves.heard_lately()
        seated: dict[Actor, Bot] = {
            seat: kit.bot(
                name, self.rules, derive_seed(record.seed, "bot", seat), explain=True, heard=heard
            )
            for seat, name in enumerate(self.bots, 1)
        }
        seated |= kit.officials(self.rules)
        self._seated = {actor: bot for actor, bot in seated.items() if actor not in self._own}
        self._kit = kit

    def current_kit(self) -> Kit:
        """The kit, knowing the person as of now. Ask this one for coaching."""
        if self._kit is None:
            raise HalfsaidError("The bots have not taken their seats yet.")
        # Every time, so that a new round, a wipe or a switch counts at once.
        self._kit.recall(_StoredPerson())
        return self._kit

    def snapshot(self, at: int | None = None) -> Snapshot:
        """Now, or for a replay as it was at an earlier state."""
        self._catch_up()
        match = self._match if at is None else Match.replay(self._match.record, max(at, 0))
        due = set(match.due())
        entries = enumerate(match.record.entries)
        own = [(state, entry.move) for state, entry in entries if entry.actor in self._own]
        return Snapshot(
            self.id,
            len(match.record.entries),
            match.view(PERSON),
            bool(due & self._own),
            bool(due - self._own),
            match.outcome(),
            CHARACTERS[: self.rules.players],
            open_thoughts(match),
            self._kit.sources if self._kit else self._sources,
            self._kit.notice if self._kit and not match.outcome() else None,
            own[-1] if own else None,
            present(match.view(next(iter(due & self._own), PERSON)), self.names, match.outcome()),
        )

    def guide(self, snapshot: Snapshot) -> Guide | None:
        return dibs_guide.guide(snapshot.view, self._kit, has_moved=bool(snapshot.last_move))

    def move(self, move: Move, state: int) -> None:
        """The person's move, saved when this returns. `StaleMove` if the game has moved on."""
        with self._saving() as match:
            if state != len(match.record.entries):
                raise saves.StaleMove
            actor = next((actor for actor in match.due() if actor in self._own), PERSON)
            view = match.view(actor)
            match.apply(actor, move)
            if self._kit:
                self._kit.check_move(view, move)
        if actor == REFEREE:
            rulings.remember_verdict(view, move)

    def answer(self, moves: int | None = None) -> None:
        """Let the bots move until only the person is due, or for so many moves."""
        kit = self.current_kit()
        # If another process answered first, its moves stand.
        with contextlib.suppress(saves.StaleMove), self._saving() as match:
            for _ in itertools.islice(itertools.count(), moves):
                actor = next((actor for actor in match.due() if actor in self._seated), None)
                if actor is None:
                    break
                match.step(actor, self._seated[actor])
            about = match.record.about
            about["sources"] = list(dict.fromkeys([*about["sources"], *kit.sources]))

    def export(self) -> str:
        """The whole record as JSON, which `Record.loads` reads."""
        self._catch_up()
        if not self._match.outcome():
            raise HalfsaidError("A game is exported once it is over: its record shows every hand.")
        return self._match.record.dumps()

    def _catch_up(self) -> None:
        if record := saves.read(self.id, unless_at=len(self._match.record.entries)):
            self._match = Match.replay(record)

    @contextlib.contextmanager
    def _saving(self) -> Iterator[Match]:
        """Moves made within are saved together, or taken back."""
        self._catch_up()
        match = self._match
        state, revealed = len(match.record.entries), len(self._reveals())
        try:
            yield match
            if len(match.record.entries) > state:
                history = self._reveals()
                deck = self.deck if len(history) > revealed else None
                with transaction() as database:
                    saves.update(database, self.id, match, since=state)
                    if deck:
                        impressions.keep(database, self.id, deck, history, since=revealed)
        except BaseException:
            if len(match.record.entries) > state:
                self._match = Match.replay(match.record, state)
            raise

    def _reveals(self) -> tuple[Reveal, ...]:
        view = self._match.view(PERSON)
        return view.history if isinstance(view, DixitView) else ()
