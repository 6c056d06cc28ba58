"""Reads a game of Ultimate Dibs: the host's calls and challenges, and the bots' thinking.

In each turn a player names a thing, and "calls" the categories on the board that it fits. The other
team may challenge a call. The counts go into a save's summary, for the statistics. `PERSON` is the
host's seat.
"""

from collections import Counter
from collections.abc import Iterator

from halfsaid.engine import DibsView, Match, Name, Stop
from halfsaid.engine.dibs_view import EventKind
from halfsaid.hosting.characters import PERSON
from halfsaid.hosting.history import History, Thought
from halfsaid.hosting.stand_ins import steps_missed
from halfsaid.presenter.dibs import reading_time

# These events match the record's Name and Stop moves one for one. Moves do not say which turn they
# are in, so `thoughts` takes the turn from these events.
_TURN_MARKS = (EventKind.NAME, EventKind.PASS, EventKind.STOP)
# One of these events follows each call that stands.
_STOOD = (EventKind.PLACE, EventKind.FLIP, EventKind.KEEP, EventKind.LOCK)


class DibsHistory(History):
    has_small_steps = True

    def __init__(self, match: Match) -> None:
        view = match.view(PERSON)
        assert isinstance(view, DibsView)
        self._record, self._events, self._is_over = match.record, view.history, not view.due
        self.step, self.pause = view.turn, reading_time(view)

    def move_counts(self) -> Counter[str]:
        """Count the host's calls and challenges.

        `counted` is the calls that stood, and `caught` the challenges that stopped a call.
        """
        count, missed, is_my_challenge = Counter[str](), steps_missed(self._record, PERSON), False
        for event in (each for each in self._events if each.turn not in missed):
            is_mine = event.actor == PERSON
            if event.kind is EventKind.CALL:
                count["called"] += is_mine
                is_my_challenge = False
            elif event.kind is EventKind.CHALLENGE:
                count["challenged"] += is_mine
                is_my_challenge = is_mine
            elif event.kind in _STOOD:
                count["counted"] += is_mine
            elif event.kind is EventKind.WITHDRAW or event.upheld is False:
                count["caught"] += is_my_challenge
        # The unary plus drops the counts that are zero.
        return +count

    def thoughts(self) -> Iterator[Thought]:
        turn, turns = 0, (event.turn for event in self._events if event.kind in _TURN_MARKS)
        for actor, move, note in self._record.entries:
            if isinstance(move, Name | Stop):
                turn = next(turns)
            if note and (turn < self.step or self._is_over):
                yield Thought(turn, actor, move, note)
