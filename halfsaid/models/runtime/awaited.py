"""Brings models in the background, while a game goes on without them.

Each is downloaded, waits for libraries such as torch, and is then *taken up*: loaded and handed to
the bots. A failure is tried again. A model is named by its `repo` on the Hugging Face hub.
"""

import threading
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.runtime import downloads, hub, libraries
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

_FIRST_PAUSE_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 60.0

# The stages are in the order in which they matter to a player.
_STAGES = ("downloading", "installing", "preparing")
Stage = Literal["downloading", "installing", "preparing"]

_asking = threading.Condition()
_times_asked = 0


class NotArrived(hub.ModelUnavailable):
    """A model is still on its way, and a move must not wait for it."""

    def __str__(self) -> str:
        return Message("model.not_arrived", model=downloads.model_in_words(self.repo))


def is_ready(repo: str) -> bool:
    """Whether a model could be loaded now, with nothing to download or install."""
    return libraries.are_whole() and hub.at_hand(repo) is not None


def try_again() -> None:
    """Cut short every pause between tries."""
    global _times_asked
    with _asking:
        _times_asked += 1
        _asking.notify_all()


def may_pass(failure: BaseException | None) -> bool:
    """Whether a failure may be temporary, and so is worth another try unasked.

    Trying a damaged model again would only cost time, or its download again.
    """
    passing = (hub.ModelUnavailable, libraries.LibrariesUnavailable)
    return isinstance(failure, passing) or bool(failure and may_pass(failure.__cause__))


def keep_trying(attempt: Callable[[], HalfsaidError | None]) -> None:
    """Call `attempt` until it returns no failure, with growing pauses. Use a daemon thread.

    After a failure that will not pass by itself, it waits for `try_again`.
    """
    pause = _FIRST_PAUSE_SECONDS
    while True:
        asked = _times_asked
        if not (failure := attempt()):
            return
        with _asking:
            if asked == _times_asked:
                _asking.wait(pause if may_pass(failure) else None)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


class Awaited(Progress):
    """The default models that a game has begun without. Their progress is kept, and not shown."""

    def __init__(self, repos: Iterable[str] = (), notices: Progress = SILENT) -> None:
        self.missing = tuple(repos)
        self.to_download = tuple(r for r in self.missing if r in PINS and not hub.at_hand(r))
        # The last try's failure is kept until the next try gets somewhere.
        self.failure: HalfsaidError | None = None
        self.stage: Stage = "downloading" if self.to_download else "preparing"
        self.share_done = 0.0
        self._notices = notices

    def step(self, task: str, done: int, total: int) -> None:
        self.failure, self.share_done = None, done / total if total else 0.0

    def notice(self, message: str) -> None:
        self._notices.notice(message)

    def bytes_to_come(self) -> int:
        if downloads.are_off():
            return 0
        return sum(PINS[repo].size - hub.bytes_fetched(repo) for repo in self.to_download)

    def bring(self, take_up: Callable[[str], None]) -> None:
        """Try once for each missing model. `take_up` loads one and hands it to the bots."""
        failures: list[HalfsaidError] = []
        for repo in self.missing:
            try:
                if not hub.at_hand(repo):
                    # If an earlier model could not be fetched, this one waits, so that after an
                    # outage the earlier one is not stuck behind a long download.
                    if any(type(failure) is hub.ModelUnavailable for failure in failures):
                        continue
                    self.stage = "downloading"
                    hub.fetch(repo, progress=self)
                if not libraries.are_whole():
                    self.stage = "installing"
                    libraries.wait(self)
                self.stage, self.share_done = "preparing", 0.0
                take_up(repo)
                self.missing = tuple(other for other in self.missing if other != repo)
            except HalfsaidError as error:
                failures.append(error)
        self.failure = next(filter(may_pass, failures), failures[0]) if failures else None


class Status(NamedTuple):
    state: Stage | Literal["ready", "off", "failed"]
    # The bytes fetched so far, and the size of all that had to be downloaded.
    fetched: int = 0
    size: int = 0
    # How far the task that prepares a model has got, from 0 to 1.
    share_done: float = 0.0
    # Why the last try failed: in brief if it will be tried again unasked, and in full.
    cause: str | None = None
    failure: str | None = None


def status(waits: Iterable[Awaited]) -> Status:
    """Sum up how the models of several games are coming along."""
    if not (waits := [each for each in waits if each.missing or each.failure]):
        return Status("ready")
    repos = {repo for each in waits for repo in each.to_download}
    fetched, size = sum(map(hub.bytes_fetched, repos)), sum(PINS[repo].size for repo in repos)
    if downloads.are_off() and (fetched < size or not libraries.are_whole()):
        return Status("off", fetched, size)
    if failure := next(filter(None, (each.failure for each in waits)), None):
        cause = failure.cause if isinstance(failure, hub.ModelUnavailable) else None
        return Status("failed", fetched, size, cause=cause, failure=str(failure))
    first = min(waits, key=lambda each: _STAGES.index(each.stage))
    return Status(first.stage, fetched, size, first.share_done)
