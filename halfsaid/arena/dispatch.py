"""Hands out the games that are missing, and stores what comes back."""

import itertools
import queue
from collections import deque
from collections.abc import Sequence

from halfsaid.arena.crew import Crew, Receipt
from halfsaid.arena.store import Store
from halfsaid.progress import Progress

_FAILURES_ALLOWED = 5
_DEALS_FOR_ONE_MORE = 20
_MOST_DEALS = 500


def _allowance(played_deals: int, max_failures: int | None) -> int:
    usual = _FAILURES_ALLOWED + played_deals // _DEALS_FOR_ONE_MORE
    return usual if max_failures is None else max_failures


def has_failed_too_often(store: Store, rotations: int, max_failures: int | None) -> bool:
    return sum(1 for _ in store.failures()) > _allowance(store.count() // rotations, max_failures)


def dispatch(
    crew: Crew,
    store: Store,
    games: int,
    rotations: int,
    max_failures: int | None,
    progress: Progress,
) -> None:
    """Until none is missing, or too many deals have failed. A batch holds all that a deal lacks."""
    waiting = sum(map(len, store.unplayed(games, rotations)))
    deals = store.unplayed(games, rotations)
    played, failures = store.count(), sum(1 for _ in store.failures())
    handed_back: deque[Sequence[int]] = deque()
    receipts: queue.SimpleQueue[tuple[int, Receipt]] = queue.SimpleQueue()
    out, size, named = 0, 1, set()

    def send(batch: Sequence[int]) -> None:
        crew.submit(batch, lambda receipt: receipts.put((len(batch), receipt)))

    while failures <= _allowance(played // rotations, max_failures):
        if not waiting:
            progress.step("Playing", games, games)
            return
        progress.step("Playing", games - waiting, games)
        if not (workers := crew.size()):
            progress.notice("The cluster has no workers. Waiting for one to join.")
        # Two each, so that no worker waits while its last batch is stored.
        while out < 2 * workers:
            # Smaller towards the end, so that all finish together.
            count = max(1, min(size, waiting // (4 * workers * rotations)))
            if handed_back:
                send(handed_back.popleft())
            elif fresh := [game for deal in itertools.islice(deals, count) for game in deal]:
                send(fresh)
            else:
                break
            out += 1
        try:
            asked, receipt = receipts.get(timeout=0.5)
        except queue.Empty:
            continue
        rows, failed, left, seconds = receipt()
        store.add(rows)
        out, played, waiting = out - 1, played + len(rows), waiting - asked + len(left)
        if left:
            handed_back.append(left)
        if failed:
            game, failure = failed
            store.add_failure(game // rotations, game, failure)
            failures += 1
            if (failure.name, failure.kind) not in named:
                named.add((failure.name, failure.kind))
                progress.notice(f"Game {game}: {failure}")
        elif rows:
            fitting = crew.batch_seconds * len(rows) / rotations / max(seconds, 1e-3)
            size = max(1, min(int(fitting), _MOST_DEALS))
