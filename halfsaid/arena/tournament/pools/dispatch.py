"""Hands a tournament's unplayed games to a pool of workers in batches, and stores what comes back.

A deal is one shuffle, played as several games. If a bot fails in one, the whole deal has failed.
"""

import itertools
import queue
from collections import deque
from collections.abc import Sequence

from halfsaid.arena.tournament.data_files import DataFiles
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.duel import Duel
from halfsaid.arena.tournament.pools.local import Pool, Receipt
from halfsaid.progress import Progress

# Unless --max-failures is given: 5 failed deals, and one more for every 20 that are played.
_FAILURES_ALLOWED = 5
_DEALS_FOR_ONE_MORE = 20
_MOST_DEALS_A_BATCH = 500


def too_many(failed_deals: int, played_deals: int, max_failures: int | None) -> bool:
    usual = _FAILURES_ALLOWED + played_deals // _DEALS_FOR_ONE_MORE
    return failed_deals > (usual if max_failures is None else max_failures)


def dispatch(
    pool: Pool,
    database: Database,
    games: int,
    *,
    max_failures: int | None,
    duel: Duel | None,
    progress: Progress,
) -> None:
    """Plays until no game is missing, the duel is decided, or too many deals have failed.

    All the games that a deal lacks go out in the same batch.
    """
    waiting = sum(map(len, database.unplayed(games)))
    # A deal is played `rotations` times, with the bots moved round.
    deals, rotations = database.unplayed(games), database.schedule.rotations
    played, failures = database.count(), len(database.failures())
    handed_back: deque[Sequence[int]] = deque()
    # A finished batch arrives as its number of games and a receipt: a function that returns its
    # results, or raises what stopped it.
    receipts: queue.SimpleQueue[tuple[int, Receipt]] = queue.SimpleQueue()
    batches_out, deals_a_batch = 0, 1
    data_files = DataFiles(database)
    # Each bot's failures of one kind get one notice.
    reported: set[tuple[str, str]] = set()

    def send(batch: Sequence[int]) -> None:
        pool.submit(batch, lambda receipt: receipts.put((len(batch), receipt)))

    while not too_many(failures, played // rotations, max_failures):
        if (duel and duel.is_decided()) or not waiting:
            progress.step("Playing", games, games)
            return
        progress.step("Playing", games - waiting, games)
        if not (workers := pool.size()):
            progress.notice("The cluster has no workers. Waiting for one to join.")
        # Each worker has two batches out, so that none waits while its last is stored.
        while batches_out < 2 * workers:
            # Batches get smaller towards the end, so that all the workers finish together.
            count = max(1, min(deals_a_batch, waiting // (4 * workers * rotations)))
            if handed_back:
                send(handed_back.popleft())
            elif fresh := [game for deal in itertools.islice(deals, count) for game in deal]:
                send(fresh)
            else:
                break
            batches_out += 1
        try:
            asked, receipt = receipts.get(timeout=0.5)
        except queue.Empty:
            continue
        results, failed, left, seconds = receipt()
        data_files.check([result.files for result in results])
        database.add(results)
        batches_out -= 1
        played += len(results)
        waiting -= asked - len(left)
        if left:
            handed_back.append(left)
        if failed:
            game, failure = failed
            database.add_failure(game, failure)
            failures += 1
            if (failure.name, failure.kind) not in reported:
                reported.add((failure.name, failure.kind))
                progress.notice(f"Game {game}: {failure}")
        elif results:
            # The next batch has as many deals as fit in the time it should take, at this one's
            # pace.
            fitting = pool.batch_seconds * len(results) / rotations / max(seconds, 1e-3)
            deals_a_batch = max(1, min(int(fitting), _MOST_DEALS_A_BATCH))
