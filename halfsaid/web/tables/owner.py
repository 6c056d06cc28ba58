"""The one thread that may touch a table's state, so that the state needs no lock."""

import contextvars
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")


class Owner:
    """Does the jobs that it is given in turn, and after each whatever else is due."""

    def __init__(self, do_what_is_due: Callable[[], float | None]) -> None:
        """`do_what_is_due` returns the seconds until it is to be called again, or None."""
        self._do_what_is_due = do_what_is_due
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._wait: float | None = None
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def is_idle(self) -> bool:
        """Whether it will do nothing more until it is given a job."""
        return not self._jobs.unfinished_tasks and self._wait is None

    def submit(self, job: Callable[[], _Result]) -> Future[_Result]:
        """The job runs in a copy of the caller's context, which has the reader's language."""
        result, context = Future[_Result](), contextvars.copy_context()

        def run() -> None:
            try:
                result.set_result(context.run(job))
            except BaseException as error:
                result.set_exception(error)

        self._jobs.put(run)
        return result

    def stop(self) -> None:
        """The jobs that it has been given are done first."""
        self._jobs.put(None)

    def _run(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=self._wait)
            except queue.Empty:
                self._wait = self._do_what_is_due()
                continue
            if job is None:
                return
            job()
            self._wait = self._do_what_is_due()
            self._jobs.task_done()
