"""Slow work on a deck, which goes on in the background while the page asks how far it is."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from halfsaid.errors import Cancelled, HalfsaidError
from halfsaid.progress import LOADING_THREAD, Progress


class Step(NamedTuple):
    task: str
    done: int
    total: int


class JobStatus(NamedTuple):
    is_running: bool
    step: Step | None
    failure: str | None


class Job(Progress):
    """It begins at once. Cancelling ends the work at its next step."""

    def __init__(self, work: Callable[[Progress], None]) -> None:
        self._step: Step | None = None
        self._failure: str | None = None
        self._is_cancelled = False
        self._thread = threading.Thread(
            target=self._run, args=(work,), name=LOADING_THREAD, daemon=True
        )
        self._thread.start()

    @property
    def status(self) -> JobStatus:
        if self._is_cancelled:
            return JobStatus(False, None, None)
        return JobStatus(self._thread.is_alive(), self._step, self._failure)

    def cancel(self) -> None:
        self._is_cancelled = True

    def step(self, task: str, done: int, total: int) -> None:
        if self._is_cancelled:
            raise Cancelled
        self._step = None if 0 < total <= done else Step(task, done, total)

    def _run(self, work: Callable[[Progress], None]) -> None:
        try:
            work(self)
        except Cancelled:
            self.cancel()
        except HalfsaidError as error:
            self._failure = str(error)
