"""Follows a tournament of two bots under --until-decided, and says when it may stop.

Deals come back from the workers in any order. The test reads them by their numbers, and only as far
as none is missing, so its verdict is the same for any workers and after any interruption.
"""

import numpy as np

from halfsaid.arena.tournament.database import Columns, Database
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.sequential_test import SequentialTest
from halfsaid.arena.tournament.standings.deal_batch import DealBatch
from halfsaid.arena.tournament.standings.elo import share_ahead
from halfsaid.arena.tournament.summary import Decision, Verdict
from halfsaid.errors import HalfsaidError
from halfsaid.intervals import as_fields

# Unless --margin is given, bots within so many rating points are the same.
MARGIN = 20.0
_WIDEST_MARGIN = 400


def check_duel(schedule: Schedule, margin: object) -> None:
    if len(schedule.names) != 2:
        raise HalfsaidError(
            f"--until-decided compares two different bots, and --bots names {len(schedule.names)}."
        )
    if not (isinstance(margin, int | float) and 0 <= margin <= _WIDEST_MARGIN):
        raise HalfsaidError(f"--margin must be from 0 to {_WIDEST_MARGIN}, not {margin!r}.")


class Duel:
    def __init__(self, database: Database, games: int, margin: float) -> None:
        self._database, self._games, self._margin = database, games, margin
        self._test = SequentialTest(share_ahead(margin) - share_ahead(0))
        # The test has read the games below this number.
        self._read = 0

    @property
    def verdict(self) -> Verdict:
        return self._test.verdict

    def is_decided(self) -> bool:
        """Reads the newly finished deals. At a verdict, the results end with the deciding one."""
        database, rotations = self._database, self._database.schedule.rotations
        if self.verdict == "undecided":
            missing = next(database.unplayed(self._games, self._read), [self._games])[0]
            whole = missing - missing % rotations
            for columns in database.counted(self._read, whole):
                if (deal := self._deciding_deal(columns)) is not None:
                    database.end_at((deal + 1) * rotations)
                    break
            self._read = whole
        return self.verdict != "undecided"

    def _deciding_deal(self, columns: Columns) -> int | None:
        schedule = self._database.schedule
        batch = DealBatch(columns, schedule)
        times, _ = batch.pairs()
        ahead, met = times[:, 0, 1], times[:, 0, 1] + times[:, 1, 0]
        if not len(deals := batch.numbers[met > 0]):
            return None
        # One line-up may favour a bot, as three seats against two can. So all are played first.
        ends_a_cycle = np.asarray((deals + 1) % schedule.cycle == 0)
        taken = self._test.add(ahead[met > 0] / met[met > 0], ends_a_cycle)
        return None if self.verdict == "undecided" else int(deals[taken - 1])

    def decision(self) -> Decision:
        bot, against = self._database.schedule.names
        ahead = self._test.estimate()
        return as_fields(Decision, bot=bot, against=against, margin=self._margin, ahead=ahead)
