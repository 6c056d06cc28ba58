"""Works out the standings in a process of its own.

The rating library takes a second to import, which this way passes while the cards are loaded.
"""

import importlib
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from halfsaid.arena.guard import Guard, WorkerLost
from halfsaid.arena.schedule import Schedule
from halfsaid.arena.store import opened


class Scorer:
    def __init__(self, folder: Path) -> None:
        self._guard, self._thread = Guard(folder.absolute()), ThreadPoolExecutor(1)
        self._thread.submit(self._guard.call, _prepare)

    def standings(self, schedule: Schedule) -> Future[dict[str, Any]]:
        return self._thread.submit(self._ask, schedule)

    def _ask(self, schedule: Schedule) -> dict[str, Any]:
        try:
            return self._guard.call(_standings, schedule)
        except WorkerLost:
            # It has waited through the whole run, and may have been killed meanwhile.
            return self._guard.call(_standings, schedule)

    def close(self) -> None:
        self._guard.close()
        self._thread.shutdown(wait=False, cancel_futures=True)


def _prepare(_: Path) -> None:
    importlib.import_module("halfsaid.arena.standings")


def _standings(folder: Path, schedule: Schedule) -> dict[str, Any]:
    from halfsaid.arena.standings import standings

    with opened(folder) as store:
        return standings(store, schedule)
