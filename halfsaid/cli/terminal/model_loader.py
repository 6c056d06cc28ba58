"""Loading the encoders while the person looks at their first hand."""

import atexit
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator

from halfsaid.agent.kit import Kit
from halfsaid.cli.console import err
from halfsaid.presenter.catalogue import say
from halfsaid.progress import Progress

_INTERRUPTED = 130


class ModelLoader(Progress):
    """Passes progress on, except that the loading thread must not write over a question."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._thread: threading.Thread | None = None
        self._held: list[str] = []

    def step(self, task: str, done: int, total: int) -> None:
        if threading.current_thread() is not self._thread:
            self._progress.step(task, done, total)

    def notice(self, message: str) -> None:
        if threading.current_thread() is not self._thread:
            self._progress.notice(message)
        elif message not in self._held:
            self._held.append(message)

    @contextlib.contextmanager
    def thinking(self) -> Iterator[None]:
        """Around work that may have to wait for the encoders."""
        shown = self._progress if err.is_terminal else Progress()
        task = say("terminal.models.thinking")
        if self._thread and self._thread.is_alive():
            shown.step(task, 0, 0)
        try:
            yield
        finally:
            shown.step(task, 1, 1)
            while self._held:
                self._progress.notice(self._held.pop(0))

    @contextlib.contextmanager
    def warming(self, kit: Kit) -> Iterator[None]:
        self._thread = threading.Thread(
            target=kit.keep_warming_up, args=(self,), name="warm-up", daemon=True
        )
        self._thread.start()
        status = 1
        try:
            yield
            status = 0
        except KeyboardInterrupt:
            status = _INTERRUPTED
            raise
        finally:
            atexit.register(_abandon, self._thread, status)


def _abandon(thread: threading.Thread, status: int) -> None:
    """Python's own shutdown aborts the process if it meets a thread that is inside torch."""
    # That shutdown takes a second or two, and Ctrl-C in the middle would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if thread.is_alive():
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        os._exit(status)
