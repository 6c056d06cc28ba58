"""How slow work and notices reach the user, in a terminal or on the page."""

import contextlib
import functools
import logging
from collections.abc import Iterator

# The name of a daemon thread that may be running a model.
LOADING_THREAD = "loading models"
# An entry for each load under way. A user's bot is not timed meanwhile.
models_loading: list[None] = []


class Progress:
    """Says nothing. Front ends override it."""

    def step(self, task: str, done: int, total: int) -> None:
        """`done` of `total` units of a task. A total of 0 means that it is not known."""

    def notice(self, message: str) -> None:
        """Something that the user should be told once."""


SILENT = Progress()


@functools.cache
def notice_once(message: str) -> None:
    """For code that is handed no `Progress`. It goes to standard error, unless a program logs."""
    logging.getLogger("halfsaid").warning(message)


@contextlib.contextmanager
def loading_model() -> Iterator[None]:
    models_loading.append(None)
    try:
        yield
    finally:
        models_loading.pop()
