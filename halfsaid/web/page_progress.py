"""Keeps the progress of slow work, such as loading models, for the page to ask for and show.

A step is `done` out of `total`, where a total of 0 means that it is not known.
"""

import contextlib
import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from halfsaid.errors import Cancelled
from halfsaid.languages.message import Message
from halfsaid.progress import Progress


class _Step(NamedTuple):
    task: str
    done: int
    total: int


class PageProgress(Progress):
    """Keeps the latest step for the page, and passes everything on to the terminal."""

    def __init__(self, terminal: Progress) -> None:
        self.terminal = terminal
        self._lock = threading.Lock()
        self._step: _Step | None = None
        # The keys serve as an ordered set.
        self._notices: dict[str, None] = {}
        self._failure: str | None = None
        self.is_closing = False

    def step(self, task: str, done: int, total: int) -> None:
        if self.is_closing and not 0 < total <= done:
            raise Cancelled(Message("serve.closing"))
        with self._lock:
            self._step = None if 0 < total <= done else _Step(task, done, total)
            self.terminal.step(task, done, total)

    def notice(self, message: str) -> None:
        with self._lock:
            self._notices[message] = None
            self.terminal.notice(message)

    def forget_notices(self, messages: Iterable[str]) -> None:
        with self._lock:
            for message in messages:
                self._notices.pop(message, None)

    def fail(self, message: str | None) -> None:
        """Note why the game that the home screen offers cannot start, or None once it can."""
        with self._lock:
            self._failure = message
            if message:
                self.terminal.notice(message)

    def clear_step(self) -> None:
        if step := self._step:
            self.step(step.task, 1, 1)

    @contextlib.contextmanager
    def working(self) -> Iterator["PageProgress"]:
        """Clear the progress bar after the block, so that work that fails leaves none behind."""
        try:
            yield self
        finally:
            self.clear_step()

    def to_json(self) -> dict[str, object]:
        with self._lock:
            return {"step": self._step, "notices": list(self._notices), "failure": self._failure}
