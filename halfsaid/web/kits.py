"""Kits, loaded once each, and the progress that the page shows meanwhile."""

import contextlib
import threading
from collections.abc import Iterator
from typing import NamedTuple

from halfsaid.agent.families import load_kit
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.engine.families import Family
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress

# Each kit is filed twice: as it was asked for, and as its defaults were settled.
_MOST_ENTRIES = 6


class _Step(NamedTuple):
    task: str
    done: int
    total: int


class PageProgress(Progress):
    """Keeps the latest step for the page, and passes everything on to the terminal."""

    def __init__(self, terminal: Progress) -> None:
        self._terminal = terminal
        self._lock = threading.Lock()
        self._step: _Step | None = None
        self._notices: dict[str, None] = {}
        self._failure: str | None = None

    def step(self, task: str, done: int, total: int) -> None:
        with self._lock:
            self._step = None if 0 < total <= done else _Step(task, done, total)
            self._terminal.step(task, done, total)

    def notice(self, message: str) -> None:
        with self._lock:
            self._notices[message] = None
            self._terminal.notice(message)

    def fail(self, message: str) -> None:
        """Why the one-click game cannot start."""
        with self._lock:
            self._failure = message
            self._terminal.notice(message)

    @contextlib.contextmanager
    def working(self) -> Iterator["PageProgress"]:
        """Work that fails leaves no bar behind."""
        try:
            yield self
        finally:
            if step := self._step:
                self.step(step.task, 1, 1)

    def to_json(self) -> dict[str, object]:
        with self._lock:
            return {"step": self._step, "notices": list(self._notices), "failure": self._failure}


class Kits:
    def __init__(self, progress: PageProgress) -> None:
        self._progress = progress
        self._kits: dict[tuple[Family, Setup], Kit] = {}
        self._loading = threading.Lock()

    def ready(self, rules: Rules, setup: Setup) -> Kit | None:
        return self._kits.get((rules.kind.family, setup))

    def get(self, rules: Rules, setup: Setup) -> Kit:
        """Waits for a load that is under way. A failure is not kept, so the page can try again."""
        if kit := self.ready(rules, setup):
            return kit
        with self._loading:
            if kit := self.ready(rules, setup):
                return kit
            with self._progress.working() as progress:
                kit = load_kit(rules, setup, progress, at_once=True)
            filed = {(rules.kind.family, key): kit for key in (setup, kit.setup)}
            self._kits = dict(list((self._kits | filed).items())[-_MOST_ENTRIES:])
        threading.Thread(target=self._warm_up, args=(kit,), daemon=True).start()
        return kit

    def _warm_up(self, kit: Kit) -> None:
        try:
            kit.warm_up()
        except HalfsaidError as error:
            self._progress.notice(str(error))
