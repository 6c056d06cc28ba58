"""How slow work and notices reach the user, in a terminal or on the page."""

import contextlib
import functools
import logging
from collections.abc import Iterator

# The name of a daemon thread that may be running a model.
LOADING_THREAD = "loading models"
# This has an entry for each model that is loading. A user's bot is not timed meanwhile.
models_loading: list[None] = []


class Progress:
    """Receives reports of slow work. This class ignores them, and front ends override it."""

    def step(self, task: str, done: int, total: int) -> None:
        """Reports that `done` of a task's `total` units are finished. An unknown total is 0."""

    def notice(self, message: str) -> None:
        """Reports something that the user should be told once."""


SILENT = Progress()


@functools.cache
def notice_once(message: str) -> None:
    """Tells the user something once, from code that is handed no `Progress`.

    The message goes to standard error, unless the program has set up logging.
    """
    logging.getLogger("halfsaid").warning(message)


@contextlib.contextmanager
def loading_model() -> Iterator[None]:
    models_loading.append(None)
    try:
        yield
    finally:
        models_loading.pop()
