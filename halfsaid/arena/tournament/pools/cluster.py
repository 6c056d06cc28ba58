"""Plays a tournament's games on a Dask cluster, whose machines need no shared disk.

Each Dask worker is sent the `GameRunner`, with the cards, models and users' code, once. It keeps a
`LocalPool` of child processes, which play the batches of games that it is given.
"""

import contextlib
import functools
import hashlib
import logging
import pickle
import platform
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import distributed

from halfsaid import __version__
from halfsaid.arena.tournament.games import GameRunner
from halfsaid.arena.tournament.pools.local import Batch, LocalPool, Receipt, room_for
from halfsaid.errors import HalfsaidError

_CONNECT_SECONDS = 10
_TRIES = 5


class _PoolPlugin(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler keeps this and gives it to every worker, however late it joins."""

    def __init__(self, runner: GameRunner) -> None:
        self._runner, self._version = pickle.dumps(runner), __version__
        self.pool: LocalPool | None = None
        self.refusal = ""

    def setup(self, worker: Any) -> None:
        # Raising here would shut a late joiner down, and tell the user nothing.
        if self._version != __version__:
            self.refusal = f"A worker has Halfsaid {__version__}, not {self._version}."
            return
        runner: GameRunner = pickle.loads(self._runner)
        runner.unpack_in = self._folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        self.pool = LocalPool(runner, min(worker.state.nthreads, room_for(runner)))

    def teardown(self, worker: Any) -> None:
        if self.pool:
            self.pool.close()
            shutil.rmtree(self._folder, ignore_errors=True)


def _play(name: str, games: Sequence[int]) -> Batch:
    """Runs on a Dask worker, and plays a batch in the pool of the plugin with this name."""
    worker = distributed.get_worker()
    plugin = worker.plugins[name]
    if plugin.pool is None:
        raise HalfsaidError(plugin.refusal)
    batch: Batch = plugin.pool.play(games)
    return batch


class ClusterPool:
    batch_seconds = 1.0

    def __init__(self, runner: GameRunner, address: str, folder: Path) -> None:
        # A run that is resumed has the same name, and so replaces what a killed one left.
        run = hashlib.sha256(repr((platform.node(), folder.resolve())).encode()).hexdigest()
        self._address, self._name = address, f"halfsaid-{run[:16]}"
        self._size, self._counted = 0, -float("inf")
        self._futures: set[Any] = set()
        # Dask's own log is silenced, since its errors are reported here in plainer words.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        # The client is made in two steps so that it can be closed even if it fails to start. One
        # that is left open hangs the exit.
        self._client = distributed.Client.__new__(distributed.Client)
        try:
            self._client.__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            self.close()
            raise HalfsaidError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.register_plugin(_PoolPlugin(runner), name=self._name)
        except Exception as error:
            self.close()
            raise HalfsaidError(
                f"The cluster at {address} cannot take the tournament: {error}. Its scheduler and "
                f"workers need Halfsaid {__version__}."
            ) from None

    def size(self) -> int:
        """How many threads the cluster has. The scheduler is asked at most once a second."""
        if time.monotonic() - self._counted > 1:
            with self._connected():
                self._size = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._size

    def submit(self, games: Sequence[int], done: Callable[[Receipt], None]) -> None:
        """Starts a batch. When it ends, `done` is given a function that fetches the result."""
        with self._connected():
            # A worker that is shutting down fails its tasks, and another can take them.
            future = self._client.submit(_play, self._name, games, pure=False, retries=_TRIES)
        self._futures.add(future)
        future.add_done_callback(lambda _: done(functools.partial(self._fetch, future, games)))

    def _fetch(self, future: Any, games: Sequence[int]) -> Batch:
        self._futures.discard(future)
        with self._connected(), contextlib.suppress(distributed.KilledWorker):
            batch: Batch = future.result()
            return batch
        # Dask gave up because its workers died. Games run in processes of their own and cannot be
        # the cause, so they are handed back unplayed.
        return Batch([], None, games, 0)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        """Turns a lost connection to the scheduler into an error for the user."""
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise HalfsaidError(
                f"The Dask scheduler at {self._address} has gone. Finished games are kept, and "
                "the same command resumes."
            ) from None

    def close(self) -> None:
        # The cluster may be gone, and then there is nothing to tidy.
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._futures))
                self._client.unregister_worker_plugin(self._name)
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)
