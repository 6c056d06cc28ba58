"""The bots' thinking in rounds that are over. The rest is secret."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from halfsaid.engine import Actor, DibsView, DixitView, Match, Move, Name, Stop, Tell, Vote
from halfsaid.solo.characters import PERSON


class Thought(NamedTuple):
    """Its `note` is {"aimed", "passed"} for a Tell, {"chances"} for a Vote and {"belief"} in Dibs.

    A user's own bot may write anything, or leave any of these out.
    """

    # The round, or in Dibs the turn, from 1.
    round: int
    actor: Actor
    move: Move
    note: dict[str, Any]


def open_thoughts(match: Match) -> tuple[Thought, ...]:
    view = match.view(PERSON)
    if isinstance(view, DixitView):
        return tuple(_of_rounds(match, len(view.history)))
    assert isinstance(view, DibsView)
    return tuple(_of_turns(match, view))


def _of_rounds(match: Match, revealed: int) -> Iterator[Thought]:
    number = 0
    for actor, move, note in match.record.entries:
        number += isinstance(move, Tell)
        # A note on a decoy could speak of the rest of the hand.
        if note and number <= revealed and isinstance(move, Tell | Vote):
            yield Thought(number, actor, move, note)


def _of_turns(match: Match, view: DibsView) -> Iterator[Thought]:
    # Every turn begins with one of these, and each is one event.
    turns = (event.turn for event in view.history if event.kind in ("name", "pass", "stop"))
    turn = 0
    for actor, move, note in match.record.entries:
        if isinstance(move, Name | Stop):
            turn = next(turns)
        if note and (turn < view.turn or match.outcome()):
            yield Thought(turn, actor, move, note)
