"""The base class that reads what has happened in a game so far, for saves and statistics.

Each family of games (the picture games, and Ultimate Dibs) has a subclass. "The person" is the
host, and a "reveal" is a finished round of a picture game.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from halfsaid.engine import Actor, Match, Move, Reveal


class Thought(NamedTuple):
    """A bot's move, with the reasons that it gave.

    Its `note` is {"aimed", "passed"} for a Tell, {"chances"} for a Vote and {"belief"} in Dibs.
    A user's own bot may write anything, or leave any of these out.
    """

    # The round, or in Dibs the turn, from 1.
    round: int
    actor: Actor
    move: Move
    note: dict[str, Any]


class History(ABC):
    # The round, or in Dibs the turn, that is being played or was the last.
    step: int
    reveals: tuple[Reveal, ...] = ()
    # Seconds to read the last move before a bot makes the next, or None if bots move all at once.
    pause: float | None = None
    # Whether a person is asked many small things in a row, so that waiting for each would drag.
    has_small_steps = False

    @abstractmethod
    def __init__(self, match: Match) -> None: ...

    @abstractmethod
    def move_counts(self) -> Counter[str]:
        """Count what the person did, leaving out rounds or turns in which a bot moved for them."""

    @abstractmethod
    def thoughts(self) -> Iterator[Thought]:
        """Yield the bots' thinking in rounds or turns that are over. The rest is still secret."""
