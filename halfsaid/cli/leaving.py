"""Lets the program quit while models are still loading in background threads."""

import atexit
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator

from halfsaid.progress import LOADING_THREAD

# By convention, the exit status after Ctrl-C is 128 plus the number of SIGINT.
_INTERRUPTED = 130


@contextlib.contextmanager
def abandoning_models() -> Iterator[None]:
    """At exit, skip Python's shutdown if a loading thread begun in this block is still alive.

    That shutdown aborts the process if it meets a thread that is inside torch.
    """
    status, earlier = 1, set(threading.enumerate())
    try:
        yield
        status = 0
    except KeyboardInterrupt:
        status = _INTERRUPTED
        raise
    finally:
        begun = set(threading.enumerate()) - earlier
        atexit.register(_abandon, [each for each in begun if each.name == LOADING_THREAD], status)


def _abandon(threads: list[threading.Thread], status: int) -> None:
    # The shutdown takes a second or two, and Ctrl-C in the middle would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if any(thread.is_alive() for thread in threads):
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        os._exit(status)
