"""Loads the bots' models in a thread while the person looks at their first hand in the terminal.

A "kit" is the bots' cards and models. It can begin a game before its encoders, the models that turn
words and pictures into vectors, are loaded.
"""

import contextlib
import threading
from collections.abc import Iterator

from halfsaid.agent.kit import Kit
from halfsaid.cards.recognising import load_vocabularies
from halfsaid.cli.console import err
from halfsaid.presenter.catalogue import say
from halfsaid.progress import LOADING_THREAD, Progress


class ModelLoader(Progress):
    """Passes progress on, but not the loading thread's, which would write over a question.

    That thread's notices are held until `thinking` next ends.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._thread: threading.Thread | None = None
        self._held_notices: list[str] = []

    def step(self, task: str, done: int, total: int) -> None:
        if threading.current_thread() is not self._thread:
            self._progress.step(task, done, total)

    def notice(self, message: str) -> None:
        if threading.current_thread() is not self._thread:
            self._progress.notice(message)
        elif message not in self._held_notices:
            self._held_notices.append(message)

    @contextlib.contextmanager
    def thinking(self) -> Iterator[None]:
        """Wrap work that may wait for the encoders. It shows a bar if they are still loading."""
        shown = self._progress if err.is_terminal else Progress()
        task = say("terminal.models.thinking")
        if self._thread and self._thread.is_alive():
            shown.step(task, 0, 0)
        try:
            yield
        finally:
            shown.step(task, 1, 1)
            while self._held_notices:
                self._progress.notice(self._held_notices.pop(0))

    def warm_up(self, kit: Kit) -> None:
        self._thread = threading.Thread(
            target=kit.keep_warming_up, args=(self,), name=LOADING_THREAD, daemon=True
        )
        self._thread.start()
        threading.Thread(target=load_vocabularies, name=LOADING_THREAD, daemon=True).start()
