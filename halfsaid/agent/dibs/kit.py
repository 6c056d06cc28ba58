"""The *kit* of Ultimate Dibs: its categories and its referee, loaded once and ready for bots.

In Dibs, a team's *representative* names a thing, and *calls* the categories on the board that it
fits. The referee gives the chance of that, from built-in labels (the *Dibs facts*) and from models.
An *endpoint* is a user's language model that rules in its place.
"""

import contextlib
import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from halfsaid.agent.dibs.bots import LEVELS, DibsBot, RandomBot, RefereeBot, best_things, unnamed
from halfsaid.agent.dibs.endpoint_referee import endpoint_referee
from halfsaid.agent.dibs.knowledge import Knowledge, as_named, judged_thing
from halfsaid.agent.kit import Kit, Person
from halfsaid.agent.plugins import Extras, load_whole_bot, seat
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import Category, DibsCards, built_in_categories, read_cards
from halfsaid.cards.dibs_ways import ways
from halfsaid.engine import REFEREE, Actor, Bot, DibsView, IllegalMove, Move, Name, Rules, View
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.dibs.translating_rulings import rulings_in
from halfsaid.models.runtime.awaited import Awaited
from halfsaid.models.runtime.cache import key_of
from halfsaid.models.runtime.hub import ModelUnavailable
from halfsaid.progress import SILENT, Progress

BOTS = ("balanced", "random", "easy", "normal", "hard")
_PLAINLY_TRUE = 0.9
_LONGEST_QUOTED = 80


class Naming(NamedTuple):
    """What the bots make of a thing, for the person to know before they name it."""

    taken_as: str
    # A doubt to put to the person, who may keep the thing or type again. It is empty if none.
    warning: str = ""
    # Whether it is misspelt. If so, that is said before any hint that it is in another language.
    is_slip: bool = False


def pile_of(own: DibsCards, setup: Setup) -> list[Category]:
    """The categories to deal: the user's `own` if there are any, or else the built-in ones."""
    # This also refuses a language that Dibs lacks.
    built_in = built_in_categories(setup.language)
    dealt = [c for c in own.categories or built_in if c.dealt]
    if len(dealt) < (needed := Rules("dibs").cards_needed):
        raise HalfsaidError(
            Message(
                "dibs.file.too_few", path=setup.categories_file, count=len(dealt), needed=needed
            )
        )
    return dealt


class DibsKit(Kit):
    FILES = ("categories_file", "things_file")

    def __init__(
        self,
        setup: Setup,
        progress: Progress = SILENT,
        rules: Rules | None = None,
        *,
        at_once: bool = False,
    ) -> None:
        own = read_cards(setup.categories_file, setup.things_file)
        dealt = pile_of(own, setup)
        self._referee = Referee(own, setup.encoder, setup.device, progress, setup.language)
        self._endpoint = endpoint_referee(setup, self._referee)
        self._knowledge = Knowledge(self._referee, own, dealt, self._endpoint)
        self.cards = tuple(category.name for category in dealt)
        self.setup = replace(setup, encoder=self._referee.encoder_name)
        if at_once and not self._endpoint:
            self._referee.models.stop_waiting()

    @staticmethod
    def read_files(setup: Setup, progress: Progress) -> None:
        read_cards(setup.categories_file, setup.things_file)

    @staticmethod
    def check_table(rules: Rules, setup: Setup, bots: Sequence[str]) -> None:
        pile_of(read_cards(setup.categories_file, setup.things_file), setup)
        for name in set(bots) - set(BOTS):
            load_whole_bot(name, rules, BOTS)

    @property
    def sources(self) -> tuple[str, ...]:
        return self._referee.sources + ((self._endpoint.source,) if self._endpoint else ())

    @property
    def things(self) -> list[str]:
        """All that the built-in bots may name."""
        return [thing.name for thing in self._knowledge.things]

    @property
    def fingerprint(self) -> str:
        known, endpoint = self._knowledge, self._endpoint and self._endpoint.source
        facts = known.things, known.own_things, known.voice.patter, known.percent.tobytes()
        return key_of(facts, ways(), self.setup.encoder, LEVELS, endpoint)

    def bot(self, name: str, rules: Rules, seed: int, *, explain: bool = False) -> Bot:
        if name == "random":
            return RandomBot(self._knowledge, seed)
        if name in LEVELS:
            return DibsBot(self._knowledge, LEVELS[name], seed, explain, self._heard)
        extras = Extras(lambda: self.bot("balanced", rules, seed, explain=explain))
        return self._admitted(seat(load_whole_bot(name, rules, BOTS), rules, seed, extras), rules)

    def officials(self, rules: Rules) -> Mapping[Actor, Bot]:
        return {REFEREE: RefereeBot(self._knowledge)}

    def warm_up(self) -> None:
        # An endpoint does the work of the encoder.
        if not self._endpoint:
            self._referee.models.warm_up()

    @property
    def awaited(self) -> Awaited:
        return self._referee.models.awaited

    @property
    def notice(self) -> str | None:
        return self._referee.models.notice

    def chance(self, thing: str, category: str) -> float:
        """The chance that any thing fits any category. 0.5 or more is yes."""
        return self._knowledge.chance(thing, category)

    def grid(self, things: Sequence[str]) -> Floats:
        """The chances that things fit the categories in `cards`, a row a thing."""
        return self._referee.grid(things, self.cards)

    def chances(self, view: DibsView) -> list[float | None]:
        """The chance that the named thing fits each space, or None where it cannot be called."""
        assert view.thing
        chances: list[float | None] = [None] * len(view.board)
        spaces = view.callable_spaces
        pairs = [(judged_thing(view), view.board[at].category or "") for at in spaces]
        for at, chance in zip(spaces, self._referee.chances(pairs), strict=True):
            chances[at] = chance
        return chances

    def is_plainly_true(self, view: View) -> bool:
        """Whether the open call is beyond doubt.

        Only a known thing counts, so no model is needed.
        """
        assert isinstance(view, DibsView) and view.thing and view.call
        category = view.board[view.call.space].category or ""
        is_known = category in self.cards and self._knowledge.rows([view.thing])
        return bool(is_known) and self.chance(view.thing, category) >= _PLAINLY_TRUE

    def naming(self, thing: str, view: DibsView) -> Naming:
        """How a typed thing would be understood. Raises if it has been named already."""
        self._check_unnamed(thing, view)
        if self._endpoint:
            return Naming(thing)
        try:
            sense, taken_as = self._referee.sense(thing), self._referee.taken_as(thing)
        except ModelUnavailable:
            return Naming(thing, Message("naming.trusted"))
        if not sense.words:
            return Naming(thing, Message("naming.doubted"))
        if sense.is_corrected:
            warning = Message("naming.corrected", thing=taken_as)
            return Naming(taken_as, warning, self._is_slip(thing))
        if sense.is_strange:
            return Naming(thing, Message("naming.strange"))
        return Naming(thing)

    def _is_slip(self, thing: str) -> bool:
        try:
            return self._referee.is_slip(thing)
        except ModelUnavailable:
            return False

    def check_move(self, view: View, move: Move) -> None:
        if isinstance(view, DibsView) and isinstance(move, Name):
            self._check_unnamed(move.thing, view)

    def _check_unnamed(self, thing: str, view: DibsView) -> None:
        """Refuse a repeat that spelling alone would miss, such as 'my big dogs' after 'dog'."""
        for earlier in as_named(view):
            pair = thing, earlier
            if self._referee.same(*pair) or self._referee.same(*map(self._spelt_right, pair)):
                raise IllegalMove(Message("naming.repeated", thing=earlier[:_LONGEST_QUOTED]))

    def _spelt_right(self, thing: str) -> str:
        if not self._endpoint:
            with contextlib.suppress(ModelUnavailable):
                return self._referee.taken_as(thing)
        return thing

    def suggest(self, view: DibsView, count: int = 3) -> list[str]:
        """Things not yet named that would serve the representative well, best first."""
        rows = unnamed(self._knowledge, view)
        return best_things(self._knowledge, view, rows, LEVELS["balanced"].blocking, count)

    def for_one_game(self, heard: Sequence[str] = ()) -> Self:
        own = super().for_one_game(heard)
        own._referee = copy.copy(self._referee)
        own._endpoint = endpoint_referee(self.setup, own._referee)
        own._knowledge = self._knowledge.judged_by(own._referee, own._endpoint)
        return own

    def recall(self, person: Person) -> None:
        self._knowledge.set_rulings(rulings_in(self.setup.language, person.rulings()))
