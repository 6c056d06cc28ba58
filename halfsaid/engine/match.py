"""A match: a game that keeps its own record, and the loop in which bots play it.

The record holds the rules, the shuffles and every move, so the game can be replayed from it. An
actor is a seat or the Dibs referee, and a view is all that one actor may know.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from halfsaid.engine.errors import IllegalMove, MalformedMove, RecordError, RulesError
from halfsaid.engine.families import Family
from halfsaid.engine.game import Actor, Game, Outcome
from halfsaid.engine.moves import Move
from halfsaid.engine.record import Entry, Record
from halfsaid.engine.rules import Rules
from halfsaid.engine.shuffles import Shuffles
from halfsaid.languages.message import Message


def _game_class(family: Family) -> Callable[[Rules, Sequence[str], Shuffles], Game]:
    """Imports a family's rules only at the first deal, since every command imports this module."""
    match family:
        case Family.DIXIT:
            from halfsaid.engine.dixit import Dixit

            return Dixit
        case Family.DIBS:
            from halfsaid.engine.dibs import Dibs

            return Dibs


class Reasoned(NamedTuple):
    """A move with the thinking behind it, as JSON data for the record."""

    move: Move
    note: dict[str, Any]


class Bot(Protocol):
    def act(self, view: Any) -> Move | Reasoned:
        """A view goes in (a `DixitView` or a `DibsView`), a move comes out."""


class Match:
    """People, bots, tournaments and replays all play through this."""

    def __init__(self, rules: Rules, cards: Sequence[str], seed: int) -> None:
        if type(seed) is not int:
            raise RulesError(f"The seed must be a whole number, not {seed!r:.80}.")
        self._deal(Record(rules, tuple(cards), seed))

    def _deal(self, record: Record) -> None:
        self._shuffles = Shuffles(record.seed, record.shuffles)
        record.shuffles = self._shuffles.orders
        self.record = record
        self.rules = record.rules
        game_class = _game_class(self.rules.kind.family)
        self._game = game_class(self.rules, record.cards, self._shuffles)
        self.due = self._game.due
        self.view = self._game.view
        self.outcome = self._game.outcome

    @classmethod
    def replay(cls, record: Record, moves: int | None = None) -> "Match":
        """The match after the first `moves` of a record (default: all), ready to go on."""
        # `__init__` is skipped, because it would deal from a new record without the saved shuffles.
        match = cls.__new__(cls)
        number = 0
        try:
            match._deal(replace(record, entries=[], about=record.about.copy()))
            for entry in record.entries[:moves]:
                number += 1
                match.apply(*entry)
        except (IllegalMove, MalformedMove, RulesError) as error:
            raise RecordError(Message("record.move", number=number, error=error)) from None
        # A replay must need no shuffle beyond the recorded ones, and a full replay must use them
        # all.
        used, kept = match._shuffles.used, len(record.shuffles)
        if used > kept or (used < kept and number == len(record.entries)):
            raise RecordError(Message("record.shuffles", count=kept, needed=used))
        del match.record.shuffles[used:]
        return match

    def apply(self, actor: Actor, move: Move, note: dict[str, Any] | None = None) -> None:
        """Make and record a move, or raise with the reason and change nothing."""
        if note is not None and not isinstance(note, dict):
            raise MalformedMove(f"A move's note must be a dict, not {note!r:.80}.")
        self._game.apply(actor, move)
        self.record.entries.append(Entry(actor, move, note))

    def step(self, actor: Actor, bot: Bot) -> None:
        """Let a bot make one move."""
        answer = bot.act(self.view(actor))
        if type(answer) is Reasoned:
            self.apply(actor, answer.move, answer.note)
        else:
            self.apply(actor, answer)  # type: ignore[arg-type]

    def play(self, bots: Mapping[Actor, Bot]) -> Outcome | None:
        """Play until the game ends, or until only actors without a bot are due."""
        while True:
            for actor in self.due():
                if actor in bots:
                    self.step(actor, bots[actor])
                    break
            else:
                return self.outcome()
