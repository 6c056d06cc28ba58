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
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import Place, places_of, why_gone
from halfsaid.cards.decks import Deck, as_dealt, load_deck
from halfsaid.engine import Actor, Bot, IllegalMove, Match, Move, Record, RecordError, Rules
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
from halfsaid.hosting.seating import Seating, read_seating, write_seating
from halfsaid.hosting.stand_ins import STAND_IN, stand_in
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
            self._sources = tuple(record.about["sources"])
        except (KeyError, TypeError):
            raise RecordError("The save is damaged: it does not say who played.") from None
        if seating and len(seating.seats) != self.rules.players:
            raise RecordError("The save is damaged: it does not say who sat where.")
        self._match = Match.replay(record)
        self._assists = ASSISTS[self.rules.kind.family]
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
        seating: Seating | None = None,
        earlier_findings: Sequence[float] = (),
    ) -> "Session":
        """The person takes seat 0, and `bots` (default: normal) repeat to fill the others.

        `earlier_findings` are the `table_findings` of the game that these guests come from.
        """
        rules = dataclasses.replace(rules, humans=seating.people if seating else (PERSON,))
        # A seed of 52 bits stays exact in JavaScript, whose numbers are floats.
        seed = secrets.randbits(52) if seed is None else seed
        if not seating:
            rules = ASSISTS[rules.kind.family].solo_rules(rules, seed)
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
        if earlier_findings:
            match.record.about["earlier_findings"] = list(earlier_findings)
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
    def is_over(self) -> bool:
        return self._match.outcome() is not None

    @property
    def kit(self) -> Kit | None:
        """None until the bots are seated."""
        return self._kit

    @property
    def deck_places(self) -> tuple[Place, ...]:
        """Where the game's decks are. A game without pictures has none."""
        return places_of(self.chosen.deck) if self.rules.kind.uses_deck else ()

    def why_deck_is_gone(self) -> str | None:
        return why_gone(self.deck_places) if self.deck_places else None

    @cached_property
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
        # Forget the cached properties that were made from it.
        for stale in ("setup", "deck"):
            vars(self).pop(stale, None)

    def check_cards(self, cards: Iterable[str]) -> None:
        missing = sorted(set(self._match.record.cards) - set(cards))
        if missing and self.deck_places:
            raise HalfsaidError(
                f"The deck has changed since this game began: the card {missing[0]!r} is gone "
                "or damaged. Put it back to go on."
            )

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
            names |= dict.fromkeys(self.rules.humans, STAND_IN)
        self._seated = {
            seat: kit.bot(name, self.rules, derive_seed(record.seed, "bot", seat), explain=True)
            for seat, name in names.items()
        }
        self._seated |= kit.officials(self.rules)
        self._kit = kit

    def current_kit(self) -> Kit:
        """Return the kit, with what it knows of the people up to date. Use this for coaching."""
        if self._kit is None:
            raise HalfsaidError("The bots have not taken their seats yet.")
        # This is done at every call, so that a new round counts at once, as does wiping the bots'
        # memory or switching it off.
        self._kit.recall(HostAndGuests(self.table_findings()) if self.seating else HostAlone())
        return self._kit

    def table_findings(self) -> list[float]:
        """For each round told by a bot that adapts its clues, the share of people who found it.

        It includes the games that this one is a rematch of, and is empty without guests.
        """
        if not self.seating:
            return []
        earlier = self._match.record.about.get("earlier_findings", [])
        return [*earlier, *(finding.share for finding in findings.in_game(self._match))]

    def reseat(self, seating: Seating) -> None:
        """Save a new seating. Which seats count as people's is settled as the game begins."""
        assert self.seating
        self._catch_up()
        record = self._match.record
        is_beginning = seating.has_begun and not self.seating.has_begun
        rules = dataclasses.replace(self.rules, humans=seating.people) if is_beginning else None
        about = record.about | {"names": [each.name for each in seating.characters]}
        match = Match.replay(dataclasses.replace(record, rules=rules or self.rules, about=about))
        with transaction() as database:
            saves.update(database, self.id, match, since=len(record.entries))
            write_seating(database, self.id, seating)
        self._match, self.rules, self.seating = match, match.rules, seating
        if is_beginning and self._kit:
            self.seat_bots(self._kit)

    def snapshot(self, at: int | None = None, seat: int = PERSON) -> Snapshot:
        """What a seat is shown now, or at the earlier state `at`. An onlooker has `NO_SEAT`."""
        self._catch_up()
        match = self._match if at is None else Match.replay(self._match.record, max(at, 0))
        return self._snapshots(match, [seat])[seat]

    def snapshots(self, seats: Iterable[int]) -> dict[int, Snapshot]:
        """What each of these seats is shown. It does not look for moves by other processes."""
        return self._snapshots(self._match, seats)

    def _snapshots(self, match: Match, seats: Iterable[int]) -> dict[int, Snapshot]:
        position, kit = self._position(match), self._kit
        sources, notice = (kit.sources, kit.notice) if kit else (self._sources, None)
        return {seat: position.snapshot(self.id, seat, sources, notice) for seat in seats}

    def question(self) -> Question:
        """What the game is waiting for. It does not look for moves by other processes."""
        return self._position(self._match).question()

    def guide(self, snapshot: Snapshot) -> Guide | None:
        seat = snapshot.view.seat
        kit = self._kit if self.may_be_coached(seat) else None
        has_moved = bool(snapshot.last_move) or seat == NO_SEAT
        return self._assists.guide(snapshot.view, kit, has_moved=has_moved)

    def may_be_coached(self, seat: Actor) -> bool:
        return seat == PERSON or bool(self.seating and self.seating.allows_coach)

    def move(self, move: Move, state: int, seat: int = PERSON) -> None:
        """Play and save a move that a person chose at `state`, or raise `StaleMove` if too late."""
        with self._saving() as match:
            now = self._position(match)
            own_actors = now.due_from(seat)
            earliest = now.asked if own_actors else now.state
            if not earliest <= state <= now.state:
                raise saves.StaleMove
            if not now.has_begun:
                raise IllegalMove("The game has not begun yet.")
            if now.player_of(seat) is None:
                raise IllegalMove("A bot is playing this seat. Ask the host to give it back.")
            actor = own_actors[0] if own_actors else seat
            view = match.view(actor)
            match.apply(actor, move)
            if self._kit:
                self._kit.check_move(view, move)
        self._assists.after_move(view, move)

    def answer(self, moves: int | None = None) -> None:
        """Let the bots move until only people are due, or for so many moves."""
        kit = self.current_kit()
        # If another process answered first, its moves stand.
        with contextlib.suppress(saves.StaleMove), self._saving() as match:
            for _ in itertools.islice(itertools.count(), moves):
                if not (due := self._position(match).due_from(None)):
                    break
                self._move_by_bot(match, due[0])
            about = match.record.about
            about["sources"] = list(dict.fromkeys([*about["sources"], *kit.sources]))

    def answer_for_late(self, asked: int) -> None:
        """Have bots answer for the people who are late, if the question put at `asked` is open."""
        # This call brings what the bots know of the people up to date.
        self.current_kit()
        with self._saving() as match:
            now = self._position(match)
            for actor in now.due if now.asked == asked else ():
                self._move_by_bot(match, actor)

    def export(self) -> str:
        """The whole record as JSON, which `Record.loads` reads. Files are named with no folder."""
        record = self._finished().record
        about = without_folders(record.about) | {"names": record.about.get("names", [])}
        return dataclasses.replace(record, about=about).dumps()

    def export_rounds(self) -> str:
        """The finished game as CSV, with a row for each round."""
        return rounds_file(self._finished(), self.id)

    def _finished(self) -> Match:
        self._catch_up()
        if not self._match.outcome():
            raise HalfsaidError("A game is exported once it is over: its record shows every hand.")
        return self._match

    def _position(self, match: Match) -> Position:
        return Position(match, self.seating, self.referees_ties)

    def _move_by_bot(self, match: Match, actor: Actor) -> None:
        if actor in self.rules.humans:
            stand_in(match, actor, self._seated[actor], step=history_of(match).step)
        else:
            match.step(actor, self._seated[actor])

    def _catch_up(self) -> None:
        """Load any moves that another process has saved."""
        if record := saves.read(self.id, unless_at=len(self._match.record.entries)):
            self._match = Match.replay(record)

    @contextlib.contextmanager
    def _saving(self) -> Iterator[Match]:
        """Moves made inside the `with` block are saved together, or all taken back."""
        self._catch_up()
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
