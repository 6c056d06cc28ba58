"""The board of Ultimate Dibs, and the view: all that one player, or the referee, knows of a game.

Each space shows a category. In a turn, one team names a thing and calls the spaces that it fits,
and the other team may challenge each call. A call that stands puts the team's token on the space,
or may lock a token that is there already. Three locked spaces in a line win.
"""

import random
from collections.abc import Callable
from enum import auto
from typing import NamedTuple

from halfsaid.engine import moves
from halfsaid.engine.game import NO_SEAT, Actor, Choices, Phase, TextEnum
from halfsaid.engine.rules import Rules
from halfsaid.engine.text_checks import thing_key

# The board is a square, with its spaces numbered from 0, row by row.
SIDE = 4
# Every three spaces in a row, a column or a diagonal.
LINES: tuple[tuple[int, ...], ...] = tuple(
    tuple((row + step * down) * SIDE + column + step * across for step in range(3))
    for row in range(SIDE)
    for column in range(SIDE)
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 2 * down < SIDE and 0 <= column + 2 * across < SIDE
)


class Space(NamedTuple):
    # This is None from when a call takes the space's card until the end of the turn.
    category: str | None
    # The team whose token lies here: 0 for the even seats, 1 for the odd.
    team: int | None = None
    locked: bool = False


class EventKind(TextEnum):
    NAME = auto()
    # The turn ends, with PASS before a thing is named and with STOP after.
    PASS = auto()
    STOP = auto()
    CALL = auto()
    # The first answers to a call.
    ACCEPT = auto()
    CHALLENGE = auto()
    # The caller's answers to a challenge.
    INSIST = auto()
    WITHDRAW = auto()
    # The challenger's answers to a caller who insists. To press brings the vote.
    CONCEDE = auto()
    PRESS = auto()
    # The referee settles a tie.
    VERDICT = auto()
    # A person whom only bots have voted down gives their word, or gives in.
    HONOUR = auto()
    # The challenger takes a token off, as the penalty.
    REMOVE = auto()
    # The remaining kinds are results, and are recorded with the representative as their actor.
    VOTE = auto()
    # A call has stood: PLACE on an empty space, FLIP on the other team's, and KEEP or LOCK on the
    # team's own.
    PLACE = auto()
    FLIP = auto()
    KEEP = auto()
    LOCK = auto()


class Event(NamedTuple):
    """One thing said or done in the open."""

    turn: int
    actor: Actor
    kind: EventKind
    thing: str | None = None
    space: int | None = None
    category: str | None = None
    reason: str = ""
    # For a vote, each seat's ballot. `upheld` is None for a tie.
    ballots: tuple[bool, ...] = ()
    upheld: bool | None = None


class DibsView(NamedTuple):
    rules: Rules
    seat: Actor
    phase: Phase
    due: tuple[Actor, ...]
    turn: int
    # Who names the thing and makes the calls in this turn.
    representative: int
    # Who accepts, challenges and concedes for the other team.
    challenger: int
    board: tuple[Space, ...]
    thing: str | None
    # The call being decided. What was added to its reason after a challenge follows on a new line.
    call: moves.Call | None
    # This seat's own ballot in the open vote.
    ballot: bool | None
    # Each thing named so far, as `thing_key` gives it: without its case or its article.
    named: tuple[str, ...]
    # For each seat, its team's locked spaces.
    scores: tuple[int, ...]
    # The three spaces that won the game.
    line: tuple[int, ...]
    history: tuple[Event, ...]
    # Whether the thing is to be judged as it was typed, even if it looks like a slip.
    as_typed: bool = False

    @property
    def callable_spaces(self) -> list[int]:
        return [at for at, space in enumerate(self.board) if space.category and not space.locked]

    @property
    def removable_spaces(self) -> list[int]:
        team = self.representative % 2
        return [at for at, s in enumerate(self.board) if s.team == team and not s.locked]

    @property
    def choices(self) -> Choices:
        match self.phase if self.seat in self.due else None:
            case Phase.NAME:
                return Choices((moves.Stop(),), compose="name")
            case Phase.CALL:
                return Choices((moves.Stop(),), compose="call", spaces=tuple(self.callable_spaces))
            case Phase.PENALTY:
                return Choices(compose="remove", spaces=tuple(self.removable_spaces))
            case Phase.ANSWER | Phase.PRESS:
                return Choices((moves.Accept(), moves.Challenge()))
            case Phase.DEFEND:
                return Choices((moves.Insist(), moves.Withdraw()))
            case Phase.LOCK:
                return Choices((moves.Lock(True), moves.Lock(False)))
            case Phase.BALLOT | Phase.VERDICT | Phase.HONOUR:
                return Choices((moves.Ballot(True), moves.Ballot(False)))
        return Choices()

    def public(self) -> "DibsView":
        return self._replace(seat=NO_SEAT, ballot=None)

    @property
    def call_would_win(self) -> bool:
        """Whether the open call, if it stands, lets its team lock a line."""
        team = self.representative % 2
        held = (at for at, _ in self.threats(team) if self.board[at].team == team)
        return self.call is not None and self.call.space in held

    def threats(self, team: int) -> list[tuple[int, tuple[int, ...]]]:
        """Each space whose locking would win the game for the team, with the line it would make."""
        ours = {at for at, space in enumerate(self.board) if space.locked and space.team == team}
        threats = []
        for line in () if self.line else LINES:
            lacking = [at for at in line if at not in ours]
            if len(lacking) == 1 and not self.board[lacking[0]].locked:
                threats.append((lacking[0], line))
        return threats

    def random_move(self, rng: random.Random, say: Callable[[], str]) -> moves.Move:
        if self.phase == "name":
            thing = say()
            return moves.Stop() if thing_key(thing) in self.named else moves.Name(thing)
        if self.phase == "call":
            space = rng.choice([None, *self.callable_spaces])
            return moves.Stop() if space is None else moves.Call(space)
        if self.phase == "penalty":
            return moves.Remove(rng.choice(self.removable_spaces))
        heads = rng.random() < 0.5
        if self.phase in ("answer", "press"):
            return moves.Accept() if heads else moves.Challenge()
        if self.phase == "defend":
            return moves.Insist() if heads else moves.Withdraw()
        return moves.Lock(heads) if self.phase == "lock" else moves.Ballot(heads)
