"""The *kit* of the picture games: a deck, the models that see it and the clues, ready for bots.

Its *phrasebook* holds the fit of each clue to each card, in log odds, and its *shortlists* hold
each card's best clues under one set of rules. A *strategy* only chooses a storyteller's card and
clue, and a *whole bot* makes every move. A bot's *tastes* are its own likings when it votes.
"""

import random
from collections.abc import Iterable, Sequence
from typing import Any, Self

from halfsaid.agent import plugins
from halfsaid.agent.dixit import endpoint, generative
from halfsaid.agent.dixit.adapting import ADAPTING, Adaptation
from halfsaid.agent.dixit.bots_deck import deck_for_bots
from halfsaid.agent.dixit.coach import Advice, advise
from halfsaid.agent.dixit.impressions import Impressions
from halfsaid.agent.dixit.llm_players.player import SeatedModel
from halfsaid.agent.dixit.llm_players.seats import ModelSeats, find_model
from halfsaid.agent.dixit.model_arrival import Arrival
from halfsaid.agent.dixit.phrasebook import Phrasebook, stems
from halfsaid.agent.dixit.player import Player, RandomPlayer, discards
from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.agent.dixit.strategies import STRATEGIES, balanced, obvious
from halfsaid.agent.dixit.tastes import Tastes, understood
from halfsaid.agent.dixit.turn import Strategy, Turn
from halfsaid.agent.kit import Kit, Person
from halfsaid.agent.llm.bot_names import FORMS, model_named
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.inspection import check_size
from halfsaid.cards.recognising import other_language
from halfsaid.engine import Bot, DixitView, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message, Sentences
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.memory.stored import Memory
from halfsaid.models.runtime import cache
from halfsaid.models.runtime.awaited import Awaited
from halfsaid.models.sight.model_choice import check_can_see
from halfsaid.progress import SILENT, Progress

# Each level of bot has a strategy for telling and a temperament for voting.
_STRENGTHS = {
    "easy": (obvious, tuning.EASY),
    "normal": (balanced, tuning.NORMAL),
    "hard": (balanced, tuning.HARD),
}
BOTS = (*STRATEGIES, "generative", *_STRENGTHS)


def find_bot(name: str, setup: Setup, deck: Deck) -> Any:
    """Find what a name stands for: a clue strategy, a user's whole bot, or a language model."""
    if name in _STRENGTHS:
        return _STRENGTHS[name][0]
    if name == "generative":
        return generative.from_setup(setup, deck)
    if name in STRATEGIES:
        return STRATEGIES[name]
    if named := model_named(name):
        return find_model(named, setup, deck)
    return plugins.load_plugin(name, (*BOTS, *FORMS))


def find_strategy(name: str, setup: Setup, deck: Deck) -> Strategy:
    found: Strategy = find_bot(name, setup, deck)
    if plugins.is_whole_bot(found) or model_named(name):
        raise HalfsaidError(f"{name} is a whole bot. A clue strategy is a function of a turn.")
    return found


class DixitKit(Kit):
    FILES = ("deck", "memory", "clues_file")
    deck: Deck

    def __init__(
        self,
        setup: Setup,
        progress: Progress = SILENT,
        rules: Rules | None = None,
        *,
        at_once: bool = False,
    ) -> None:
        if setup.llm_url:
            endpoint.check_url(setup.llm_url)
        self.deck = deck_for_bots(setup, progress)
        self.cards = self.deck.ids
        if rules:
            check_size(self.deck, rules)
        self._arrival = Arrival(self.deck, setup, progress, at_once=at_once)
        self.setup = self._arrival.setup
        self._lists: dict[Rules, Shortlists] = {}
        self._impressions = Impressions()
        self._adaptation = Adaptation()
        self._models = ModelSeats()

    @staticmethod
    def read_files(setup: Setup, progress: Progress) -> None:
        if setup.clues_file:
            load_bank(setup.clues_file, replace=setup.only_clues_file)
        if setup.memory:
            Memory.load(setup.memory)
        load_deck(setup.deck, progress)

    @staticmethod
    def check_table(rules: Rules, setup: Setup, bots: Sequence[str]) -> None:
        check_size(deck := deck_for_bots(setup), rules)
        check_can_see(deck, setup.model)
        for name in bots:
            find_bot(name, setup, deck)

    @property
    def book(self) -> Phrasebook:
        return self._arrival.book

    @property
    def sources(self) -> tuple[str, ...]:
        return self.book.sources + self._models.sources

    @property
    def fingerprint(self) -> str:
        book, deck = self.book, self.deck
        return cache.key_of(book.key, self.cards, deck.fingerprint, deck.clues, book.bank)

    @property
    def notice(self) -> str | None:
        return Sentences(self._arrival.notice, self._models.notice) or None

    @property
    def awaited(self) -> Awaited:
        return self._arrival.awaited

    def _shortlists(self, rules: Rules) -> Shortlists:
        book, lists = self.book, self._lists.get(rules)
        if not (lists and lists.book is book):
            lists = self._lists[rules] = Shortlists(book, rules)
        return lists

    def bot(self, name: str, rules: Rules, seed: int, *, explain: bool = False) -> Bot:
        strategy = find_bot(name, self.setup, self.deck)
        if isinstance(strategy, SeatedModel):
            return self._models.seat(strategy, self.deck, seed)
        if plugins.is_whole_bot(strategy):
            return self.seat(strategy, rules, seed, explain=explain)
        kind = RandomPlayer if name == "random" else Player
        adaptation = self._adaptation if name in ADAPTING else Adaptation()

        def seat() -> Player:
            lists = self._shortlists(rules)
            stale = frozenset(row for clue in self._heard for row in lists.book.twins(clue))
            # The clues of recent games are avoided, unless they are over a quarter of all.
            if 4 * len(stale) > len(lists.book.texts):
                stale = frozenset()
            tastes = self.tastes(name, seed)
            return kind(
                lists, strategy, tastes, seed, explain=explain, stale=stale, aim=adaptation.aim
            )

        return self._arrival.following(seat)

    def tastes(self, name: str, seed: int) -> Tastes:
        """The tastes of the built-in bot of this name. Any other votes as `normal` does."""
        temperament = _STRENGTHS[name][1] if name in _STRENGTHS else tuning.NORMAL
        return Tastes(self.book, temperament, seed, self._impressions)

    def seat(self, whole_bot: Any, rules: Rules, seed: int, *, explain: bool = False) -> Bot:
        """Make a user's whole bot, which is a class or an object, ready for one game."""
        extras = plugins.Extras(
            built_in=lambda: self.bot("balanced", rules, seed, explain=explain),
            deck=lambda: self.deck,
            fit=lambda: self.fit,
        )
        return self._admitted(plugins.seat(whole_bot, rules, seed, extras), rules)

    def fit(self, clues: Iterable[str], cards: Iterable[str] | None = None) -> Floats:
        """The fits, clues by cards, in log odds: to the whole deck unless `cards` are given."""
        book = self.book
        columns = book.columns(self.cards if cards is None else cards)
        return book.fits(clues)[:, columns]

    def strategy(self, name: str) -> Strategy:
        return find_strategy(name, self.setup, self.deck)

    def turn(
        self, rules: Rules, hand: Sequence[str], rng: random.Random, heard: Sequence[str] = ()
    ) -> Turn:
        """A storyteller's position outside a game."""
        return Turn(self._shortlists(rules), rules, hand, rng, heard)

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed clues now, so that a copy of this kit can use them without an encoder."""
        self.book.declare(clues, progress)

    def coach(self, view: DixitView, card: str, clue: str) -> Advice:
        """How a person's clue would fare with simulated voters, from what this seat knows."""
        if card not in view.hand:
            raise HalfsaidError(Message("illegal.not_in_hand", card=repr(card)[:80]))
        book, gone = self.book, {*view.hand, *discards(view, len(self.deck))}
        others = [other for other in self.cards if other not in gone]
        fits = understood(book, clue, self._impressions)[None]
        own, rivals = fits[:, book.columns([card])], fits[:, book.columns(others)]
        share = self._shortlists(view.rules).audience.share(own, rivals).item()
        has_known_word = not book.stems.isdisjoint(stems(in_words(clue)))
        if other := other_language(clue, self.setup.language):
            return Advice(share, Message("foreign.coach", other=other))
        return advise(share, own.item(), has_known_word, view.rules)

    def cuts_short(self, clue: str) -> bool:
        """Whether the clue is so long that a model would ignore its end."""
        return self.book.sight.cuts_short(clue)

    def for_one_game(self, heard: Sequence[str] = ()) -> Self:
        own = super().for_one_game(heard)
        own._impressions, own._models = Impressions(), ModelSeats()
        own._adaptation = Adaptation()
        return own

    def recall(self, person: Person) -> None:
        self._impressions.replace(person.impressions(self.deck))
        self._adaptation.replace(person.findings(self.deck))

    def warm_up(self) -> None:
        self._arrival.warm_up()
