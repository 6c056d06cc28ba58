"""Plays batches of a tournament's games in a pool of worker processes on this machine.

It also defines `Pool`, which a cluster implements too, and works out how many workers fit.
"""

import contextlib
import math
import os
import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Protocol

import psutil

from halfsaid.arena.failures import Failed, Failure
from halfsaid.arena.isolation.worker import WorkerLost, WorkerProcess
from halfsaid.arena.tournament.games import GameResult, GameRunner

# The bytes that a worker is allowed: bare, with a sentence encoder, and with CLIP as well.
_BARE, _READING, _LOOKING = 150e6, 1.3e9, 2.3e9
# A batch that takes longer hands back its unplayed games.
_LONGEST_BATCH_SECONDS = 2.0
_TRIES = 3


class Batch(NamedTuple):
    """What came of some games that were sent to a worker."""

    results: list[GameResult]
    # The number of the game in which a bot failed, if one did, and how.
    failed: tuple[int, Failure] | None
    # The games that are handed back unplayed.
    left: Sequence[int]
    seconds: float


# A function that returns a finished batch, or raises what stopped it.
Receipt = Callable[[], Batch]


class Pool(Protocol):
    # How long a batch should take, to be worth sending.
    batch_seconds: float

    def size(self) -> int:
        """How many batches can be played at once, just now."""

    def submit(self, games: Sequence[int], done: Callable[[Receipt], None]) -> None: ...

    def close(self) -> None: ...


class LocalPool:
    batch_seconds = 0.5

    def __init__(self, runner: GameRunner, workers: int) -> None:
        # A process that is lost takes its unsent results with it. So games that may fail or be slow
        # are asked for one at a time.
        self._singly = bool(runner.user_bots) or _meets_new_clues(runner)
        self._rotations = runner.schedule.rotations
        self._workers = [WorkerProcess(runner, runner.time_limit) for _ in range(workers)]
        self._idle: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(workers)

    def size(self) -> int:
        return len(self._workers)

    def submit(self, games: Sequence[int], done: Callable[[Receipt], None]) -> None:
        self._threads.submit(self.play, games).add_done_callback(lambda job: done(job.result))

    def play(self, games: Sequence[int]) -> Batch:
        """Waits for a free worker, and plays the games until one fails or the time is up."""
        worker = self._idle.get()
        results: list[GameResult] = []
        failed, start = None, time.monotonic()
        try:
            while games and time.monotonic() - start < _LONGEST_BATCH_SECONDS:
                count = 1 if self._singly else len(games)
                results += _play_retrying(worker, games[:count])
                games = games[count:]
        except Failed as error:
            # A deal is the games that share a shuffle. One failure spoils it, so the rest are
            # dropped.
            failed, deal = (games[0], error.failure), games[0] // self._rotations
            games = [game for game in games if game // self._rotations != deal]
        finally:
            self._idle.put(worker)
        return Batch(results, failed, games, time.monotonic() - start)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()


def _play_retrying(worker: WorkerProcess, games: Sequence[int]) -> list[GameResult]:
    """A worker that is killed from outside is no bot's fault, unless it keeps happening."""
    for _ in range(_TRIES - 1):
        try:
            return worker.call(GameRunner.results, games)
        except WorkerLost:
            continue
        except Failed as error:
            if error.failure.kind != "killed":
                raise
    return worker.call(GameRunner.results, games)


def _meets_new_clues(runner: GameRunner) -> bool:
    """Whether a bot may tell a clue that was not scored beforehand, so that workers load models."""
    undeclared = any(bot.clues is None for bot in runner.user_bots.values())
    return undeclared or "generative" in runner.schedule.names or bool(runner.schedule.models)


def room_for(runner: GameRunner) -> int:
    """How many workers the free memory holds."""
    each = _BARE
    if _meets_new_clues(runner):
        each = _READING if runner.kit.setup.model in (None, "notes") else _LOOKING
    free = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):
        free = min(free, int(_container("memory.max")) - psutil.Process().memory_info().rss)
    return max(1, int(free // each))


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, _container("cpu.max").split())
        return min(count or 1, math.ceil(quota / period))
    return count or 1


def _container(limit: str) -> str:
    """Reads a cgroup limit. A container sees all its host's cores and memory, but may get less."""
    return Path("/sys/fs/cgroup", limit).read_text(encoding="ascii")
