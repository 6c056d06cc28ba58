"""One saved game between the host ("the person"), any guests of theirs, and bots.

A session takes people's moves, has the bots answer, saves both, and gives each seat a "snapshot" of
what it may be shown. A game's "record" is the game as data, and its "state" the number of moves
made so far. A "setup" is the deck and models that the user chose, a "kit" is the same once loaded,
and a "seating" says who sits where in a game with guests.
"""

import contextlib
import dataclasses
import itertools
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import bank_language
from halfsaid.cards.deck_locations import Place, places_of, why_gone
from halfsaid.cards.decks import Deck, as_dealt, load_deck
from halfsaid.engine import (
    Actor,
    Bot,
    IllegalMove,
    Match,
    Move,
    Outcome,
    Record,
    RecordError,
    Rules,
)
from halfsaid.engine.game import NO_SEAT
from halfsaid.errors import HalfsaidError
from halfsaid.files.private_paths import without_folders
from halfsaid.hosting import findings, impressions, saves
from halfsaid.hosting.assists import ASSISTS
from halfsaid.hosting.characters import PERSON, Character
from halfsaid.hosting.database import transaction
from halfsaid.hosting.dibs_assists import Guide
from halfsaid.hosting.families import history_of
from halfsaid.hosting.older_setups import as_named
from halfsaid.hosting.people import HostAlone, HostAndGuests
from halfsaid.hosting.position import Position, Question, Snapshot, characters_at
from halfsaid.hosting.rounds_export import rounds_file
from halfsaid.hosting.seating import Seating
from halfsaid.hosting.stand_ins import (
    STAND_IN,
    Draft,
    people_in,
    play_draft,
    seat_latecomer,
    stand_in,
)
from halfsaid.hosting.tables import Table, read_seating, write_seating, write_table
from halfsaid.languages.message import Message, recognised
from halfsaid.presenter.names import Names
from halfsaid.seeds import derive_seed


class Session:
    """Whatever it shows has been saved. It follows moves made by another process.

    Use it from one thread at a time.
    """

    def __init__(self, game: str, record: Record, seating: Seating | None = None) -> None:
        self.id = game
        # None in solo play.
        self.seating = seating
        self.rules = record.rules
        try:
            # The setup as it was chosen when the game began, which a rematch uses again.
            self.chosen = Setup.from_json(record.about["setup"])
            if not record.about.get("setup_is_as_named"):
                self.chosen = as_named(self.chosen)
            # The bots' names, for seats 1 onwards.
            self.bots: tuple[str, ...] = tuple(record.about["bots"])
            self.referees_ties = bool(record.about["referees_ties"])
            self._sources = tuple(
                recognised(str(each), "seen_with") for each in record.about["sources"]
            )
        except (KeyError, TypeError):
            raise RecordError(Message("storage.damaged.players")) from None
        if seating and len(seating.seats) != self.rules.players:
            raise RecordError(Message("storage.damaged.seats"))
        self._match = Match.replay(record)
        self._assists = ASSISTS[self.rules.kind.family]
        self._kit: Kit | None = None
        self._seated: dict[Actor, Bot] = {}
        self._latest = Position(self._match, seating, self.referees_ties)
        # The `findings` of the games that these people played before, which their table sets.
        self.earlier_findings: Sequence[float] = ()

    @classmethod
    def start(
        cls,
        rules: Rules,
        kit: Kit,
        *,
        bots: Sequence[str] | None = None,
        seed: int | None = None,
        referees_ties: bool = False,
        seating: Seating | None = None,
    ) -> "Session":
        """The person takes seat 0, and `bots` (default: normal) repeat to fill the others."""
        rules = dataclasses.replace(rules, humans=seating.people if seating else (PERSON,))
        # A seed of 52 bits stays exact in JavaScript, whose numbers are floats.
        seed = secrets.randbits(52) if seed is None else seed
        assists = ASSISTS[rules.kind.family]
        rules = assists.shared_rules(rules) if seating else assists.solo_rules(rules, seed)
        match = Match(rules, kit.cards, seed)
        names = list(itertools.islice(itertools.cycle(bots or ["normal"]), rules.players - 1))
        characters = characters_at(seating, rules.players)
        match.record.about = {
            "names": [character.name for character in characters],
            "bots": names,
            "referees_ties": referees_ties,
            "setup": kit.setup.to_json(),
            "setup_is_as_named": True,
            "sources": list(kit.sources),
        }
        session = cls("", match.record, seating)
        # Seating the bots comes first, so that a bot that does not exist leaves no save behind.
        session.seat_bots(kit)
        session.id = saves.insert(match, seating)
        return session

    @classmethod
    def resume(cls, game: str) -> "Session":
        """Open a saved game. It loads no model, so call `seat_bots` before `answer`."""
        record = saves.read(game)
        assert record
        return cls(game, record, read_seating(game))

    @property
    def characters(self) -> tuple[Character, ...]:
        return characters_at(self.seating, self.rules.players)

    @property
    def names(self) -> Names:
        return Names(tuple(each.name for each in self.characters), PERSON)

    @property
    def outcome(self) -> Outcome | None:
        return self._match.outcome()

    @property
    def is_over(self) -> bool:
        return self.outcome is not None

    @property
    def kit(self) -> Kit | None:
        """None until the bots are seated."""
        return self._kit

    @property
    def deck_places(self) -> tuple[Place, ...]:
        """Where the game's decks are. A game without pictures has none."""
        return places_of(self.chosen.deck) if self.rules.kind.uses_deck else ()

    @property
    def language_notice(self) -> str | None:
        """What to tell everyone at the start, if the bots have no clues in the game's language."""
        language = self.chosen.language
        if not self.rules.kind.uses_deck or bank_language(language) == language:
            return None
        return Message("foreign.told_in_english", game=language)

    def why_deck_is_gone(self) -> str | None:
        return why_gone(self.deck_places) if self.deck_places else None

    @property
    def setup(self) -> Setup:
        """The setup to give to `load_kit`, to resume with the same cards and models."""
        if not self.deck_places:
            return self.chosen
        deck = as_dealt(self.chosen.deck, self._match.record.cards)
        return dataclasses.replace(self.chosen, deck=deck)

    def change_setup(self, given: Setup) -> None:
        """Go on with the options that are set in `given`: a deck may have moved, say."""
        changes = {name: value for name, value in vars(given).items() if value}
        # What has been said in the game is in its own language.
        del changes["language"]
        self.chosen = dataclasses.replace(self.chosen, **changes)
        # Forget the cached property that was made from it.
        vars(self).pop("deck", None)

    def check_cards(self, cards: Iterable[str]) -> None:
        missing = sorted(set(self._match.record.cards) - set(cards))
        if missing and self.deck_places:
            raise HalfsaidError(Message("storage.deck_changed", card=repr(missing[0])))

    @cached_property
    def deck(self) -> Deck | None:
        """The pictures, in a game that has them."""
        if not self.deck_places:
            return None
        return (self._kit and self._kit.deck) or load_deck(self.setup.deck)

    def seat_bots(self, kit: Kit) -> None:
        record = self._match.record
        self.check_cards(kit.cards)
        kit = kit.for_one_game(saves.heard_lately())
        names = dict(enumerate(self.bots, 1))
        if self.seating:
            # A person who is away or late gets a built-in bot. A user's own bot would be shown the
            # person's hand.
            names |= dict.fromkeys(people_in(record), STAND_IN)
        self._seated = {
            seat: kit.bot(name, self.rules, derive_seed(record.seed, "bot", seat), explain=True)
            for seat, name in names.items()
        }
        self._seated |= kit.officials(self.rules)
        self._kit = kit

    def current_kit(self) -> Kit:
        """Return the kit, with what it knows of the people up to date. Use this for coaching."""
        if self._kit is None:
            raise HalfsaidError(Message("hosting.bots_not_seated"))
        # This is done at every call, so that a new round counts at once, as does wiping the bots'
        # memory or switching it off.
        if self.seating:
            self._kit.recall(HostAndGuests([*self.earlier_findings, *self.findings()]))
        else:
            self._kit.recall(HostAlone())
        return self._kit

    def findings(self) -> list[float]:
        """For each round told by a bot that adapts its clues, the share of people who found it."""
        return [finding.share for finding in findings.in_game(self._match)]

    def reseat(self, seating: Seating, table: Table) -> None:
        """Save a new seating together with its table."""
        assert self.seating
        self.catch_up()
        record = Match.replay(self._match.record).record
        if self.is_over:
            finishers = self.seating.as_finished().seats
            if seating.seats != finishers:
                seating = dataclasses.replace(seating, finishers=finishers)
        else:
            record.about["names"] = [each.name for each in seating.characters]
            if self.seating.has_begun:
                for seat in set(seating.guests) - set(people_in(record)):
                    seat_latecomer(record, seat, lambda match: history_of(match).step)
            elif seating.has_begun:
                record.rules = dataclasses.replace(self.rules, humans=seating.people)
        match = Match.replay(record)
        with transaction() as database:
            saves.update(database, self.id, match, since=len(record.entries))
            write_seating(database, self.id, seating)
            write_table(database, table)
        has_other_people = people_in(record) != people_in(self._match.record)
        self._match, self.rules, self.seating = match, match.rules, seating
        if has_other_people and self._kit:
            self.seat_bots(self._kit)

    def catch_up(self) -> None:
        """Load any moves that another process has saved."""
        if record := saves.read(self.id, unless_at=len(self._match.record.entries)):
            self._match = Match.replay(record)

    def snapshot(self, at: int | None = None, seat: int = PERSON) -> Snapshot:
        """What a seat is shown now, or at the earlier state `at`. An onlooker has `NO_SEAT`."""
        self.catch_up()
        return self.known_snapshot(at, seat)

    def known_snapshot(self, at: int | None, seat: int) -> Snapshot:
        """The same, without looking for moves by other processes."""
        position, kit = self._now(), self._kit
        if at is not None:
            match = Match.replay(self._match.record, max(at, 0))
            position = Position(match, self.seating, self.referees_ties)
        sources, notice = (kit.sources, kit.notice) if kit else (self._sources, None)
        return position.snapshot(self.id, seat, sources, notice)

    @property
    def question(self) -> Question:
        """What the game is waiting for. It does not look for moves by other processes."""
        return self._now().question

    def guide(self, snapshot: Snapshot, *, is_coached: bool = True) -> Guide | None:
        has_moved = bool(snapshot.last_move) or snapshot.view.seat == NO_SEAT
        kit = self._kit if is_coached else None
        return self._assists.guide(snapshot.view, kit, has_moved=has_moved)

    def move(self, move: Move, state: int, seat: int = PERSON) -> None:
        """Play and save a move that a person chose at `state`, or raise `StaleMove` if too late."""
        with self._saving() as match:
            now = self._now()
            own_actors = now.due_from(seat)
            earliest = now.asked if own_actors else now.state
            if not earliest <= state <= now.state:
                raise saves.StaleMove
            if not now.has_begun:
                raise IllegalMove(Message("hosting.not_begun"))
            if now.player_of(seat) is None:
                raise IllegalMove(Message("hosting.bot_has_seat"))
            actor = own_actors[0] if own_actors else seat
            view = match.view(actor)
            match.apply(actor, move)
            if self._kit:
                self._kit.check_move(view, move)
        self._assists.after_move(view, move, self.chosen.language)

    def answer(self, moves: int | None = None) -> None:
        """Let the bots move until only people are due, or for so many moves."""
        kit = self.current_kit()
        # If another process answered first, its moves stand.
        with contextlib.suppress(saves.StaleMove), self._saving() as match:
            for _ in itertools.islice(itertools.count(), moves):
                if not (due := self._now().due_from(None)):
                    break
                self._move_by_bot(match, due[0])
            about = match.record.about
            about["sources"] = list(dict.fromkeys([*about["sources"], *kit.sources]))

    def answer_for_late(self, drafts: Mapping[int, Draft]) -> set[int]:
        """Move for the people in these seats, and return the seats whose own draft was played."""
        kit, asked, played = self.current_kit(), self.question.asked, set()
        with self._saving() as match:
            now = self._now()
            for seat, draft in drafts.items() if now.asked == asked else ():
                for actor in now.due_from(seat):
                    bot, step = self._seated[actor], history_of(match).step
                    if play_draft(match, actor, draft, bot, step=step, check=kit.check_move):
                        played.add(seat)
                    else:
                        self._move_by_bot(match, actor)
        return played

    def export(self) -> str:
        """The whole record as JSON, which `Record.loads` reads. Files are named with no folder."""
        record = self._finished().record
        about = without_folders(record.about) | {"names": record.about.get("names", [])}
        return dataclasses.replace(record, about=about).dumps()

    def export_rounds(self) -> str:
        """The finished game as CSV, with a row for each round."""
        return rounds_file(self._finished(), self.id)

    def _finished(self) -> Match:
        self.catch_up()
        if not self._match.outcome():
            raise HalfsaidError(Message("hosting.export_later"))
        return self._match

    def _now(self) -> Position:
        """Everyone at the table is shown the same position, so it is worked out once."""
        if not self._latest.is_of(self._match, self.seating):
            self._latest = Position(self._match, self.seating, self.referees_ties)
        return self._latest

    def _move_by_bot(self, match: Match, actor: Actor) -> None:
        if actor in people_in(match.record):
            stand_in(match, actor, self._seated[actor], step=history_of(match).step)
        else:
            match.step(actor, self._seated[actor])

    @contextlib.contextmanager
    def _saving(self) -> Iterator[Match]:
        """Moves made inside the `with` block are saved together, or all taken back."""
        self.catch_up()
        match = self._match
        state, revealed = len(match.record.entries), len(history_of(match).reveals)
        about = match.record.about.copy()
        try:
            yield match
            if len(match.record.entries) > state:
                deck = self.deck if len(history_of(match).reveals) > revealed else None
                with transaction() as database:
                    saves.update(database, self.id, match, since=state)
                    if deck:
                        impressions.keep(database, self.id, deck, match, since=revealed)
        except BaseException:
            if len(match.record.entries) > state:
                self._match = Match.replay(dataclasses.replace(match.record, about=about), state)
            raise
