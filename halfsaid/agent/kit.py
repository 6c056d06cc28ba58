"""All that is needed to seat bots at a game, whichever game it is."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, Protocol, Self

from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.engine import Actor, Bot, Move, Rules, View
from halfsaid.errors import HalfsaidError
from halfsaid.models.runtime.awaited import Awaited, keep_trying, may_pass
from halfsaid.models.runtime.downloads import are_off, size_in_words
from halfsaid.progress import SILENT, Progress


class Impression(NamedTuple):
    """The person told this clue for the card, gave the card for it, or voted for the card."""

    clue: str
    card: str
    how: Literal["told", "gave", "voted"]


class Person(Protocol):
    """What is stored about whoever plays."""

    def impressions(self, deck: Deck) -> Sequence[Impression]: ...

    def findings(self, deck: Deck) -> Sequence[float]:
        """For each round that an adapting bot told, oldest first: the share who found its card."""

    def rulings(self) -> Mapping[tuple[str, str], bool]: ...


class Kit(ABC):
    """Cards and models, loaded once. It pickles without torch, and a copy needs no files."""

    # The fields of a `Setup` that name files which only this family reads.
    FILES: ClassVar[tuple[str, ...]]
    # What to deal: card ids, or Dibs categories.
    cards: tuple[str, ...]
    deck: Deck | None = None
    # Loading it again gives the same sources or an error, once any awaited models have arrived.
    setup: Setup
    # What its bots avoid saying.
    _heard: Sequence[str] = ()

    @abstractmethod
    def __init__(self, setup: Setup, progress: Progress, rules: Rules | None, *, at_once: bool):
        """With `at_once` it may start with less than it asks for, and improve in `warm_up`."""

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
        """What the bots really see with, in words, for records and reports."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes when anything that decides a bot's move does."""

    @property
    def notice(self) -> str | None:
        """One line for the person, while the bots make do with less than they should have."""
        return None

    @property
    def awaited(self) -> Awaited:
        """The models that it began without."""
        return Awaited()

    @abstractmethod
    def bot(self, name: str, rules: Rules, seed: int, *, explain: bool = False) -> Bot:
        """A built-in bot or a user's, for one seat in one game.

        The seed fixes its tastes. With `explain` its moves come with its thinking.
        """

    def officials(self, rules: Rules) -> Mapping[Actor, Bot]:
        """The actors who have no seat."""
        return {}

    def for_one_game(self, heard: Sequence[str] = ()) -> Self:
        """A copy that shares the models. Only such a copy is told about a person."""
        own = copy.copy(self)
        own._heard = heard
        return own

    @abstractmethod
    def recall(self, person: Person) -> None:
        """Bring up to date what this game's bots know of the person. Seated bots follow."""

    def check_move(self, view: View, move: Move) -> None:
        """Refuse a person's move for what the rules alone cannot know."""
        return

    def is_plainly_true(self, view: View) -> bool:
        """Whether there is an open call that no one could doubt."""
        return False

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed clues now, in games that have any, so that a copy needs no encoder for them."""
        return

    @abstractmethod
    def warm_up(self) -> None:
        """Load the encoders now, not at a person's first words. Try once for those awaited."""

    def keep_warming_up(self, terminal: Progress) -> None:
        """Until every model has arrived, so call it from a daemon thread."""
        if size := self.awaited.bytes_to_come():
            terminal.notice(
                f"The bots' models ({size_in_words(size)}) download while you play. "
                "--no-downloads turns that off."
            )

        def attempt() -> HalfsaidError | None:
            try:
                self.warm_up()
            except HalfsaidError as error:
                self.awaited.failure = error
            failure = self.awaited.failure
            if failure and not (may_pass(failure) and are_off()):
                hope = ", and their models are tried again meanwhile" if may_pass(failure) else ""
                terminal.notice(f"The bots play on{hope}. {failure}")
            return failure

        keep_trying(attempt)
