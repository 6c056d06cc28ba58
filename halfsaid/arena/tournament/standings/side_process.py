"""Works out the standings in a process of its own.

The rating library takes a second to import, which this way passes while the cards are loaded.
"""

import importlib
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from halfsaid.arena.isolation.worker import WorkerLost, WorkerProcess
from halfsaid.arena.tournament.database import opened
from halfsaid.arena.tournament.summary import Standings


class StandingsProcess:
    def __init__(self, folder: Path) -> None:
        self._worker, self._thread = WorkerProcess(folder.absolute()), ThreadPoolExecutor(1)
        self._thread.submit(self._worker.call, _prepare)

    def standings(self) -> Future[Standings]:
        return self._thread.submit(self._ask)

    def _ask(self) -> Standings:
        try:
            return self._worker.call(_standings)
        except WorkerLost:
            # It has waited through the whole run, and may have been killed meanwhile.
            return self._worker.call(_standings)

    def close(self) -> None:
        self._worker.close()
        self._thread.shutdown(wait=False, cancel_futures=True)


def _prepare(_: Path) -> None:
    importlib.import_module("halfsaid.arena.tournament.standings.figures")


def _standings(folder: Path) -> Standings:
    from halfsaid.arena.tournament.standings.figures import standings

    with opened(folder) as database:
        return standings(database)
