"""A table's times: when the last move was made, and when its people run out of time."""

import time

from halfsaid.hosting.position import Question
from halfsaid.hosting.seating import Seating

# The timer starts this much later after a reveal, or by its own length if that is less.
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
