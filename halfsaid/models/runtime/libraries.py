"""Whether torch and the other libraries that run models are installed yet.

On a first run, scripts/run starts the game and installs them in the background. Half of a library
can be imported, and then stays broken for the life of the process, so ask here before importing
one.
"""

import importlib
import json
import sys
import time
from pathlib import Path

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.progress import SILENT, Progress

# Kept by scripts/environment.py until all is installed: {"pid": 123, "failure": null or a cause}.
UNFINISHED = Path(sys.prefix) / "halfsaid-unfinished"
_POLL_SECONDS = 0.5


class LibrariesUnavailable(HalfsaidError):
    """The install has failed or was stopped. It may be whole later, so asking again is useful."""


def are_whole() -> bool:
    return not UNFINISHED.exists()


def failure() -> str | None:
    """A sentence on why the install has stopped, or None if it is going on or has finished."""
    try:
        install = json.loads(UNFINISHED.read_text("utf-8"))
    except FileNotFoundError:
        return None
    if not _is_running(install["pid"]):
        return Message("model.install_stopped")
    return install["failure"] and str(install["failure"])


def wait(progress: Progress = SILENT) -> None:
    """Returns once they can be imported. `progress` is called throughout, and may raise to stop."""
    task = Message("model.installing")
    while not are_whole():
        if cause := failure():
            raise LibrariesUnavailable(cause)
        progress.step(task, 0, 0)
        time.sleep(_POLL_SECONDS)
        if are_whole():
            progress.step(task, 1, 1)
    # Python remembers what each folder held when it last looked.
    importlib.invalidate_caches()


def _is_running(pid: int) -> bool:
    """Whether the installer is alive. As the game's child, it stays a zombie if it dies first."""
    import psutil

    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
