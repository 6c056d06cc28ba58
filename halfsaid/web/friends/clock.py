"""The clock of a game with guests: when the last move was made, and when people run out of time.

A `Question` is what the game is waiting for, and the `Seating` has the host's time limit for a
move.
"""

import time

from halfsaid.hosting.position import Question
from halfsaid.hosting.seating import Seating

# After a round is revealed, the timer waits this long to start, or its own length if that is less.
_READING_SECONDS = 15


class Clock:
    """Its times are those of `time.monotonic`."""

    def __init__(self, question: Question, seating: Seating) -> None:
        self.moved_at = time.monotonic()
        self.deadline: float | None = None
        self._question = question
        self._revealed_at = float("-inf")
        # The question, timer and people that the deadline was set for.
        self._deadline_is_for: object = None
        self.follow(question, seating)

    def follow(self, question: Question, seating: Seating) -> None:
        """Call this after every change to the game, to set, keep or clear the deadline."""
        now, timer = time.monotonic(), seating.timer
        if question.state != self._question.state:
            self.moved_at = now
        if question.revealed != self._question.revealed:
            self._revealed_at = now
        self._question = question
        circumstances = (question.asked, timer, seating.people)
        if not (timer and question.people and seating.door == "open"):
            self.deadline = self._deadline_is_for = None
        elif self._deadline_is_for != circumstances:
            self._deadline_is_for = circumstances
            start = max(now, self._revealed_at + min(timer, _READING_SECONDS))
            self.deadline = start + timer

    def seconds_left(self) -> float | None:
        return self.deadline and round(max(self.deadline - time.monotonic(), 0), 1)
