"""How models arrive behind a game of either family: fetched, taken up, and tried until they are."""

import threading
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.models.runtime import downloads, hub, libraries
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

_FIRST_PAUSE_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 60.0

# In the order in which they matter to a player.
_STAGES = ("downloading", "installing", "preparing")
Stage = Literal["downloading", "installing", "preparing"]

_asking = threading.Condition()
_times_asked = 0


class NotArrived(hub.ModelUnavailable):
    """It is on its way, and a move must not wait for it."""

    def __str__(self) -> str:
        return f"{PINS[self.repo].called.capitalize()} has not arrived yet."


def is_ready(repo: str) -> bool:
    """Whether it could be loaded now, with nothing to download or install."""
    return libraries.are_whole() and hub.at_hand(repo) is not None


def try_again() -> None:
    """Cut short every pause between tries."""
    global _times_asked
    with _asking:
        _times_asked += 1
        _asking.notify_all()


def may_pass(failure: BaseException | None) -> bool:
    """Whether to try again unasked. A damaged model would only cost time, or its download again."""
    passing = (hub.ModelUnavailable, libraries.LibrariesUnavailable)
    return isinstance(failure, passing) or bool(failure and may_pass(failure.__cause__))


def keep_trying(attempt: Callable[[], HalfsaidError | None]) -> None:
    """Until it returns no failure, with longer and longer pauses. For a daemon thread."""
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
        # Of the last try, until the next one gets somewhere.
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
        """One try for each. `take_up` loads a model that is ready, and hands it to the bots."""
        failures: list[HalfsaidError] = []
        for repo in self.missing:
            try:
                if not hub.at_hand(repo):
                    # After an outage the first model comes first, and not behind a long download.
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
    # Bytes, of all that had to be downloaded.
    fetched: int = 0
    size: int = 0
    # Of the task that prepares a model.
    share_done: float = 0.0
    # Why the last try failed: in brief if it will be tried again unasked, and in full.
    cause: str | None = None
    failure: str | None = None


def status(waits: Iterable[Awaited]) -> Status:
    """Of several games' models together."""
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
