"""The base class of *kits*. A kit holds a game's cards and models, and makes its bots.

The picture games have one subclass, and the word game Dibs has another. A kit is loaded from a
`Setup`, which names the deck, models and files that the user chose.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, Protocol, Self

from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.engine import Actor, Bot, Move, Rules, View
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.runtime.awaited import Awaited, keep_trying, may_pass
from halfsaid.models.runtime.downloads import are_off, size_in_words
from halfsaid.progress import SILENT, Progress


class Impression(NamedTuple):
    """The person told this clue for the card, gave the card for it, or voted for the card."""

    clue: str
    card: str
    how: Literal["told", "gave", "voted"]


class Person(Protocol):
    """What is stored about the human player, from the games that they have played."""

    def impressions(self, deck: Deck) -> Sequence[Impression]: ...

    def findings(self, deck: Deck) -> Sequence[float]:
        """For each round that an adapting bot told, the share of people who found its card.

        The oldest round comes first. An adapting bot makes its clues plainer or subtler by these.
        """

    # How the person settled tied votes in Dibs: whether each (thing, category) was upheld.
    def rulings(self) -> Mapping[tuple[str, str, str], bool]: ...


class Kit(ABC):
    """Cards and models, loaded once. It pickles without torch, and a copy needs no files."""

    # The fields of a `Setup` that name files which only this family reads.
    FILES: ClassVar[tuple[str, ...]]
    # What to deal: card ids, or Dibs categories.
    cards: tuple[str, ...]
    deck: Deck | None = None
    # A kit loaded again from this setup has the same sources, once any awaited models have arrived,
    # or else fails with an error.
    setup: Setup
    # The bots avoid these clues or Dibs things. A saved game gives the clues of recent games.
    _heard: Sequence[str] = ()

    @abstractmethod
    def __init__(self, setup: Setup, progress: Progress, rules: Rules | None, *, at_once: bool):
        """With `at_once` the kit may start without some models, which `warm_up` then brings."""

    @staticmethod
    @abstractmethod
    def read_files(setup: Setup, progress: Progress) -> None:
        """Refuse any of `FILES` that cannot be used. Loads no model."""

    @staticmethod
    @abstractmethod
    def check_table(rules: Rules, setup: Setup, bots: Sequence[str]) -> None:
        """Refuse too few cards, and bots that cannot be seated. Loads no model."""

    @property
    @abstractmethod
    def sources(self) -> tuple[str, ...]:
        """The names of the models and data that the bots really use, for records and reports."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A hash that changes when anything that decides a bot's move does."""

    @property
    def notice(self) -> str | None:
        """One line for the person, while the bots make do with less than they should have."""
        return None

    @property
    def awaited(self) -> Awaited:
        """The models that the kit began without, and how far they have come."""
        return Awaited()

    @abstractmethod
    def bot(self, name: str, rules: Rules, seed: int, *, explain: bool = False) -> Bot:
        """Make a built-in bot or a user's, for one seat in one game.

        The seed fixes the bot's own likings. With `explain`, its moves come with its reasons.
        """

    def _admitted(self, bot: Bot, rules: Rules) -> Bot:
        """A policy from the environment refuses a table unlike the one that it was made for."""
        if check_seat := getattr(bot, "check_seat", None):
            check_seat(rules, self)
        return bot

    def officials(self, rules: Rules) -> Mapping[Actor, Bot]:
        """The bots that take part without a seat, such as the Dibs referee."""
        return {}

    def for_one_game(self, heard: Sequence[str] = ()) -> Self:
        """A copy that shares the models. Only such a copy is told about a person."""
        own = copy.copy(self)
        own._heard = heard
        return own

    @abstractmethod
    def recall(self, person: Person) -> None:
        """Update what this game's bots know of the person, even the bots already seated."""

    def check_move(self, view: View, move: Move) -> None:
        """Refuse a person's move for what the rules alone cannot know."""
        return

    def is_plainly_true(self, view: View) -> bool:
        """Whether a Dibs player is claiming something that no one could doubt."""
        return False

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed clues now, in games that have any, so that a copy needs no encoder for them."""
        return

    @abstractmethod
    def warm_up(self) -> None:
        """Load the encoders now, not at a person's first words. Try once for those awaited."""

    def keep_warming_up(self, terminal: Progress) -> None:
        """Repeat `warm_up` until every model has arrived. Call it from a daemon thread."""
        if size := self.awaited.bytes_to_come():
            terminal.notice(Message("model.downloading_meanwhile", size=size_in_words(size)))

        def attempt() -> HalfsaidError | None:
            try:
                self.warm_up()
            except HalfsaidError as error:
                self.awaited.failure = error
            failure = self.awaited.failure
            if failure and not (may_pass(failure) and are_off()):
                key = "model.tried_again" if may_pass(failure) else "model.given_up"
                terminal.notice(Message(key, failure=failure))
            return failure

        keep_trying(attempt)
