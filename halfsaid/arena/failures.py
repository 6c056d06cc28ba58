"""How a user's bot can fail, the limits on that, and the log of it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable_lines
from halfsaid.home import write_atomically

FAILURE_LOG = "failures.log"
TIME_LIMIT = 30.0
FailureKind = Literal["raised", "exited", "illegal", "hung", "crashed", "killed"]
_VERBS = {"illegal": "made an illegal move", "killed": "was killed"}


class Failure(NamedTuple):
    name: str
    kind: FailureKind
    message: str
    traceback: str

    def __str__(self) -> str:
        return f"{self.name} {_VERBS.get(self.kind, self.kind)}: {self.message}"


class Failed(HalfsaidError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


def check_limits(time_limit: object, max_failures: object) -> None:
    if not (isinstance(time_limit, int | float) and 0 < time_limit <= 86_400):
        raise HalfsaidError(f"--time-limit must be above 0 s and within a day, not {time_limit!r}.")
    if not (max_failures is None or (type(max_failures) is int and max_failures >= 0)):
        raise HalfsaidError(f"--max-failures must be a whole number from 0, not {max_failures!r}.")


def write_failure_log(folder: Path, failures: Iterable[tuple[str, Failure]]) -> None:
    """Each comes with where it happened. With none, no log is written."""
    if log := "".join(f"{where}: {failure}\n{failure.traceback}\n" for where, failure in failures):
        write_atomically(folder / FAILURE_LOG, printable_lines(log))
