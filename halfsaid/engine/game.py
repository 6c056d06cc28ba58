"""What every game has in common: who is due to move, what each actor may know, and the outcome.

An actor is a seat, numbered from 0, or the referee who settles tied votes in Ultimate Dibs. An
actor is due when the game is waiting for their move. A side is the seats that win or lose together.
"""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, Final, Literal, NamedTuple, Protocol

from halfsaid.engine.errors import IllegalMove, RulesError
from halfsaid.engine.moves import Move, check_shape
from halfsaid.engine.rules import Rules
from halfsaid.languages.message import Message

REFEREE: Final = "referee"
Actor = int | Literal["referee"]
# The seat of a view that anyone may see.
NO_SEAT: Final = -1
_ALREADY_PLAIN = (str, int, float, type(None))


class TextEnum(StrEnum):
    """An enum whose members equal and print as their text, so bots and saves need only strings."""

    __repr__ = str.__repr__


class Phase(TextEnum):
    # The picture games. Only in Team do partners confer, and choose which of them gives.
    TELL = auto()
    CONFER = auto()
    CHOOSE = auto()
    GIVE = auto()
    VOTE = auto()
    # Dibs.
    NAME = auto()
    CALL = auto()
    ANSWER = auto()
    DEFEND = auto()
    PRESS = auto()
    BALLOT = auto()
    VERDICT = auto()
    HONOUR = auto()
    LOCK = auto()
    PENALTY = auto()
    # Every game.
    OVER = auto()


class Choices(NamedTuple):
    """The legal moves of a view. There are none unless its actor is due."""

    # The moves that are complete, and can be played as they are.
    moves: tuple[Move, ...] = ()
    # The type of a move that the player must put together, such as "tell" or "vote", from their own
    # words or from the fields below.
    compose: str | None = None
    # The cards to pick from, and how many of them.
    cards: tuple[str, ...] = ()
    least: int = 1
    most: int = 1
    # The cards on which Party's storyteller may put the red token. It is empty for anyone else.
    red: tuple[str, ...] = ()
    clue_kinds: tuple[str, ...] = ()
    # The Dibs spaces to pick from.
    spaces: tuple[int, ...] = ()


class Outcome(NamedTuple):
    """How a game ended. Each tuple has one entry a seat."""

    reason: str
    scores: tuple[int, ...]
    # Each seat's share of the win: 1 for every member of a winning side, or a fraction if sides
    # tie.
    won: tuple[float, ...]
    # Where the scores came from, such as telling, finding and fooling.
    points: Mapping[str, tuple[int, ...]]

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, share in enumerate(self.won) if share)


def shares_of_win(rules: Rules, standing: Sequence[int]) -> tuple[float, ...]:
    """The sides that stand highest share the win."""
    best = max(standing)
    tied = sum(standing[side[0]] == best for side in rules.sides)
    return tuple(1 / tied if place == best else 0.0 for place in standing)


class View(Protocol):
    """All that one actor may know. Each game adds fields of its own."""

    @property
    def rules(self) -> Rules: ...
    @property
    def seat(self) -> Actor: ...
    @property
    def phase(self) -> Phase: ...
    @property
    def due(self) -> tuple[Actor, ...]: ...
    @property
    def scores(self) -> tuple[int, ...]: ...
    @property
    def choices(self) -> Choices: ...

    def public(self) -> "View":
        """What someone without a seat may know."""

    def random_move(self, rng: random.Random, say: Callable[[], str]) -> Move:
        """Any legal move of an actor who is due. `say` supplies a clue or a thing."""


def plain(value: object) -> Any:
    """Converts a view, an outcome or any part of one to JSON data."""
    if isinstance(value, _ALREADY_PLAIN):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, map(plain, value), strict=True))
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    if isinstance(value, Rules | Move):
        return value.to_json()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return value


class Game(ABC):
    """The base class of every game. It keeps the phase and who is due, and checks each move."""

    def __init__(self, rules: Rules, cards: Sequence[str]) -> None:
        for card in cards:
            if not (isinstance(card, str) and card):
                raise RulesError(f"A card's id must be text and not empty; {card!r:.80} is not.")
        if len(set(cards)) < len(cards):
            raise RulesError(f"The card {Counter(cards).most_common(1)[0][0]!r} is there twice.")
        if len(cards) < rules.cards_needed:
            raise RulesError(
                Message(
                    "rules.too_few_cards",
                    title=rules.kind.title,
                    players=rules.players,
                    count=rules.cards_needed,
                    has=len(cards),
                )
            )
        self.rules = rules
        self._phase = Phase.OVER
        self._due: tuple[Actor, ...] = ()
        self._outcome: Outcome | None = None

    def due(self) -> tuple[Actor, ...]:
        """Those who may move now, in any order. Empty once the game is over."""
        return self._due

    def outcome(self) -> Outcome | None:
        return self._outcome

    def apply(self, actor: Actor, move: Move) -> None:
        """Make a move, or raise with the reason and change nothing."""
        check_shape(move)
        if self._outcome:
            raise IllegalMove(Message("illegal.over"))
        if actor not in self._due or type(actor) not in (int, str):
            waiting = ", ".join(map(str, self._due))
            raise IllegalMove(
                Message("illegal.not_due", seat=repr(actor), phase=self._phase, waiting=waiting)
            )
        self._apply(actor, move)

    @abstractmethod
    def view(self, actor: Actor) -> View:
        """What the actor may know. It holds no other secrets, so a bot or a browser may see it."""

    @abstractmethod
    def _apply(self, actor: Actor, move: Move) -> None: ...

    def _enter(self, phase: Phase, *due: Actor) -> None:
        self._phase, self._due = phase, due

    def _was_last(self, actor: Actor) -> bool:
        """Marks one of several due actors as done, and returns whether they were the last."""
        place = self._due.index(actor)
        self._due = self._due[:place] + self._due[place + 1 :]
        return not self._due

    def _end(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._enter(Phase.OVER)

    def _misplaced(self, move: Move) -> IllegalMove:
        name = type(move).__name__.lower()
        return IllegalMove(Message("illegal.misplaced", move=name, phase=self._phase))
