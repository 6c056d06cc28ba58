"""Every move of the five games, and its JSON form.

Tell, Confer, Choose, Give and Vote belong to the picture games: Dixit, Odyssey, Party and Team. The
rest belong to Ultimate Dibs, where a player names a thing and calls the spaces of the board whose
categories it fits, and the other team may challenge each call.
"""

from dataclasses import dataclass, fields
from typing import Any

from halfsaid.engine.errors import MalformedMove


@dataclass(frozen=True, slots=True)
class Move:
    """Something that a player, or the Dibs referee, does."""

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"type": type(self).__name__.lower()}
        for name in self.__dataclass_fields__:
            value = getattr(self, name)
            data[name] = list(value) if isinstance(value, tuple) else value
        return data

    @staticmethod
    def from_json(data: object) -> "Move":
        if not isinstance(data, dict) or not isinstance(data.get("type"), str):
            raise MalformedMove("A move must be an object with a 'type'.")
        if data["type"] not in _MOVES:
            raise MalformedMove(f"There is no move called {data['type'][:40]!r}.")
        kind = _MOVES[data["type"]]
        values = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items() if k != "type"}
        try:
            move = kind(**values)
        except TypeError:
            names = ", ".join(field.name for field in fields(kind)) or "nothing more"
            raise MalformedMove(f"A '{data['type']}' move takes {names}.") from None
        check_shape(move)
        return move


@dataclass(frozen=True, slots=True)
class Tell(Move):
    """The storyteller's clue, with their card in every game but Party."""

    clue: str
    card: str | None = None
    kind: str = "words"


@dataclass(frozen=True, slots=True)
class Confer(Move):
    """Team: how well one can match the clue: weak, fair or strong."""

    strength: str


@dataclass(frozen=True, slots=True)
class Choose(Move):
    """Team: which of the two gives a card."""

    giver: int


@dataclass(frozen=True, slots=True)
class Give(Move):
    """A card for the table; two under the three-player rule."""

    cards: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Vote(Move):
    """One card, or two where a second vote is allowed. Party's storyteller adds the red token."""

    cards: tuple[str, ...]
    red: str | None = None


@dataclass(frozen=True, slots=True)
class Name(Move):
    """Dibs: the thing for this turn."""

    thing: str
    # The player has been offered another spelling, and has kept their own.
    as_typed: bool = False

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in Move.to_json(self).items() if value is not False}


@dataclass(frozen=True, slots=True)
class Call(Move):
    """Dibs: a claim on a space, numbered 0 to 15 row by row."""

    space: int
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Stop(Move):
    """Dibs: end the turn. Before a thing is named, this is a pass."""


@dataclass(frozen=True, slots=True)
class _Answer(Move):
    """Dibs: a step of a challenge, which may come with words."""

    reason: str = ""

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in Move.to_json(self).items() if value}


@dataclass(frozen=True, slots=True)
class Accept(_Answer):
    """Dibs: let a call stand, at once or after hearing it defended."""


@dataclass(frozen=True, slots=True)
class Challenge(_Answer):
    """Dibs: doubt a call. Made again after the defence, it brings the vote."""


@dataclass(frozen=True, slots=True)
class Insist(_Answer):
    """Dibs: stand by a challenged call. The reason is added to the call's."""


@dataclass(frozen=True, slots=True)
class Withdraw(Move):
    """Dibs: give up a challenged call, and the turn, without penalty."""


@dataclass(frozen=True, slots=True)
class Ballot(Move):
    """Dibs: a player's vote on a call, the referee's verdict on a tie, or a word of honour."""

    upheld: bool


@dataclass(frozen=True, slots=True)
class Lock(Move):
    """Dibs: whether to lock a space that one's team already holds."""

    lock: bool = True


@dataclass(frozen=True, slots=True)
class Remove(Move):
    """Dibs: the token that the challengers take off as the penalty."""

    space: int


_MOVES: dict[str, type[Move]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Tell, Confer, Choose, Give, Vote),
        *(Name, Call, Stop, Accept, Challenge, Insist, Withdraw, Ballot, Lock, Remove),
    )
}
# For each annotation of a field: the types that it allows, and their name in an error message.
_TYPES: dict[object, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    int: ((int,), "a whole number"),
    bool: ((bool,), "true or false"),
    str | None: ((str, type(None)), "a card's id"),
    tuple[str, ...]: ((tuple,), "a list (in Python, a tuple) of cards' ids"),
}
# For each kind of move: its fields' names, each with its entry from `_TYPES`.
_SHAPES = {
    kind: tuple((field.name, *_TYPES[field.type]) for field in fields(kind))
    for kind in _MOVES.values()
}


def check_shape(move: object) -> None:
    """Raises unless this is a move whose fields have the right types.

    Moves come from users' code and from browsers, so their fields may hold anything.
    """
    shape = _SHAPES.get(type(move))  # type: ignore[arg-type]
    if shape is None:
        raise MalformedMove(f"{move!r:.80} is not a move.")
    for name, types, wanted in shape:
        value = getattr(move, name)
        # Python counts a bool as an int, but True is not a seat or a space.
        fits = isinstance(value, types) and (type(value) is not bool or bool in types)
        if fits and type(value) is tuple:
            for card in value:
                fits = fits and isinstance(card, str)
        if not fits:
            raise MalformedMove(f"'{name}' must be {wanted}, not {value!r:.80}.")
