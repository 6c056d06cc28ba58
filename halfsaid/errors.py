"""The one kind of error that is shown to a user without a traceback."""

import contextlib
import errno
from collections.abc import Iterator

from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.languages.wording import wording


class HalfsaidError(Exception):
    """Something the user can mend. The text names the cause, and is a `Message` for a player."""


class Cancelled(HalfsaidError):
    """The user has stopped slow work."""


@contextlib.contextmanager
def refused_as(
    key: str, kind: type[HalfsaidError] = HalfsaidError, /, **values: object
) -> Iterator[None]:
    """Puts the system's refusal, such as a full disk, into the message's {cause}."""
    try:
        yield
    except OSError as error:
        raise kind(Message(key, cause=system_cause(error), **values)) from None


def system_cause(error: OSError) -> str:
    """What the system said. It says it in English, so the usual causes have messages."""
    name = errno.errorcode.get(error.errno or 0)
    if name in wording(ENGLISH).entry("system"):
        return Message(f"system.{name}")
    return error.strerror or str(error)
