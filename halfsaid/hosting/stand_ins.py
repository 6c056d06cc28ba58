"""Has a bot "stand in" for a person who is away or out of time, and marks such moves.

The marks are kept in the game's record, so that these moves are not counted as the person's own. A
"step" is a round, or a turn of Ultimate Dibs.
"""

from collections.abc import Collection

from halfsaid.engine import Bot, Match, Record
from halfsaid.engine.game import Actor

# The name of the bot that stands in.
STAND_IN = "normal"


def stand_in(match: Match, seat: Actor, bot: Bot, *, step: int) -> None:
    """Have the bot make a person's move, and record that it did in this round or turn."""
    phase = match.view(seat).phase
    match.step(seat, bot)
    # The bot's reasons are dropped. They could speak of the person's hand, and would pass for the
    # person's own thinking.
    match.record.entries[-1] = match.record.entries[-1]._replace(note=None)
    about = match.record.about
    about["stand_ins"] = [*about.get("stand_ins", []), (step, seat, str(phase))]


def steps_missed(record: Record, seat: int, phases: Collection[str] | None = None) -> set[int]:
    """The rounds or turns in which a bot moved for the seat, at all or in those phases."""
    return {
        step
        for step, actor, phase in record.about.get("stand_ins", [])
        if actor == seat and (phases is None or phase in phases)
    }
