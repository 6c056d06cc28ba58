"""The one kind of error that is shown to a user without a traceback."""

import contextlib
from collections.abc import Iterator


class HalfsaidError(Exception):
    """Something the user can mend. The message names the cause."""


class Cancelled(HalfsaidError):
    """The user has stopped slow work."""


@contextlib.contextmanager
def trying_to(do: str, kind: type[HalfsaidError] = HalfsaidError) -> Iterator[None]:
    """Puts the system's refusal, such as a full disk, into words for the user."""
    try:
        yield
    except OSError as error:
        raise kind(f"Cannot {do}: {error.strerror or error}.") from None
