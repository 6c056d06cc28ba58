"""The clock of one game: when people run out of time, and what is then played for them.

A `Question` is what the game is waiting for, and a `Draft` is what a person has picked or typed so
far. Someone is "idle" from running out of time with no draft until they next do something.
"""

import time
from collections import Counter
from collections.abc import Collection
from typing import Literal

from halfsaid.hosting.position import Question
from halfsaid.hosting.stand_ins import Draft
from halfsaid.hosting.tables import Table

# After a round is revealed, the timer waits this long to start, or its own length if that is less.
_READING_SECONDS = 15
# In a game of many small steps, an idle person gets this share of the timer, up to these seconds.
_IDLE_SHARE, _MOST_IDLE_SECONDS = 0.2, 5
# Someone with the page open has left the game only after running out of time so often in a row.
_LATE_WHILE_CONNECTED = 3

# What the timer played for someone.
LateMove = Literal["draft", "bot"]


class Clock:
    def __init__(self, question: Question) -> None:
        self.moved_at = time.monotonic()
        # Everyone has left, so the timer waits for one of them to come back.
        self.is_deserted = False
        # By seat, for those whose latest move the timer made.
        self.late_moves: dict[int, LateMove] = {}
        self._question = question
        self._drafts: dict[int, Draft] = {}
        self._times_late: Counter[int] = Counter()
        self._timed: set[int] = set()
        self._timer: int | None = None
        # These are times of `_now`, which stands still while the host has paused the game.
        self._revealed_at = float("-inf")
        self._started: float | None = None
        self._paused_at: float | None = None
        self._paused_seconds = 0.0

    def follow(
        self, question: Question, table: Table, people: Collection[int], connected: Collection[int]
    ) -> None:
        """Call this after every change to the game or the table."""
        self._set_paused(table.is_paused)
        before, self._question = self._question, question
        if question.state != before.state:
            self.moved_at = time.monotonic()
        if question.revealed != before.revealed:
            self._revealed_at = self._now()
        if question.asked != before.asked:
            self._drafts.clear()
        self.is_deserted = bool(table.timer) and all(
            self._times_late[seat] >= (_LATE_WHILE_CONNECTED if seat in connected else 1)
            for seat in people
        )
        timed = set(question.people) & set(people)
        is_new = question.asked != before.asked or table.timer != self._timer or timed - self._timed
        self._timed, self._timer = timed, table.timer
        if not (table.timer and timed and table.door == "open") or self.is_deserted:
            self._started = None
        elif is_new or self._started is None:
            reading = min(table.timer, _READING_SECONDS)
            self._started = max(self._now(), self._revealed_at + reading)

    def seconds_left(self) -> float | None:
        if self._started is None or self._timer is None:
            return None
        allowed: float = self._timer
        if self._question.has_small_steps and all(map(self.is_idle, self._timed)):
            allowed = min(_IDLE_SHARE * allowed, _MOST_IDLE_SECONDS)
        return max(self._started + allowed - self._now(), 0)

    def is_idle(self, seat: int) -> bool:
        return seat in self._times_late

    def hear_from(self, seat: int) -> None:
        del self._times_late[seat]

    def keep_draft(self, seat: int, draft: Draft) -> None:
        self._drafts[seat] = draft

    def drafts_of_the_late(self) -> dict[int, Draft]:
        return {seat: self._drafts.get(seat, {}) for seat in sorted(self._timed)}

    def note_late(self, drafts: dict[int, Draft], played: Collection[int]) -> None:
        self._times_late.update(seat for seat in drafts if not drafts[seat])
        self.late_moves |= {seat: "draft" if seat in played else "bot" for seat in drafts}

    def forget(self, seat: int) -> None:
        """The person has made their own move, or someone else now plays the seat."""
        self.hear_from(seat)
        self._drafts.pop(seat, None)
        self.late_moves.pop(seat, None)

    def _now(self) -> float:
        return (self._paused_at or time.monotonic()) - self._paused_seconds

    def _set_paused(self, is_paused: bool) -> None:
        if is_paused:
            self._paused_at = self._paused_at or time.monotonic()
        elif self._paused_at:
            self._paused_seconds += time.monotonic() - self._paused_at
            self._paused_at = None
