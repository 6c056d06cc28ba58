"""The ways in which a user's bot can fail, the options that limit failures, and failures.log."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable_lines
from halfsaid.home import write_atomically

FAILURE_LOG = "failures.log"
# The seconds that one call of a user's code may take, unless --time-limit is given.
TIME_LIMIT = 30.0
FailureKind = Literal["raised", "exited", "illegal", "hung", "crashed", "killed"]
_VERBS = {"illegal": "made an illegal move", "killed": "was killed"}


class Failure(NamedTuple):
    # The name of the bot or strategy that failed.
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
    """Each failure comes with where it happened, such as "Deal 3". With none, no log is made."""
    if log := "".join(f"{where}: {failure}\n{failure.traceback}\n" for where, failure in failures):
        write_atomically(folder / FAILURE_LOG, printable_lines(log))
