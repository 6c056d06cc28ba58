"""Installs the rest behind a running game, with .venv's Python. scripts/run starts it."""

import contextlib
import importlib.metadata
import os
import subprocess
import sys
import threading

import environment
from environment import Stage

from halfsaid.models.runtime import downloads

_FIRST_RETRY_SECONDS = 15
_POLL_SECONDS, _IDLE_SECONDS = 0.2, 1
# A game imports neither, and torch asks for a newer setuptools than a new .venv has.
_REPLACEABLE = ("pip", "setuptools")
_CLASH_MESSAGE = (
    "The libraries that run the models need other versions of some that this game is using. "
    "The next scripts/run installs them."
)
_PAUSED_MESSAGE = "Downloads are off, so the libraries that run the models are not installed."

_game_over = threading.Event()


class _Unwanted(Exception):
    """The game has ended, or the user has turned downloads off."""


def _watch_game() -> None:
    os.read(sys.stdin.fileno(), 1)
    _game_over.set()


def _failure_of(command: list[str], variables: dict[str, str]) -> str | None:
    """What the command said, if it failed."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=variables,
        text=True,
        errors="replace",
    ) as process:
        while not (_game_over.is_set() or downloads.are_off()):
            try:
                _, said = process.communicate(timeout=_POLL_SECONDS)
            except subprocess.TimeoutExpired:
                continue
            return said if process.returncode else None
        process.terminate()
    raise _Unwanted


def _pins() -> list[str]:
    """pip's options to keep every version that is installed, since the game may be using it."""
    path = environment.SCRATCH / "pins.txt"
    kept = [each for each in importlib.metadata.distributions() if each.name not in _REPLACEABLE]
    path.write_text("".join(f"{each.name}=={each.version}\n" for each in kept), "utf-8")
    return ["--constraint", str(path)]


def _message(pip_said: str) -> str:
    errors = [line for line in pip_said.splitlines() if line.startswith("ERROR: ")]
    cause = errors[-1].removeprefix("ERROR: ").rstrip(".") if errors else "pip gave no reason"
    return (
        f"The libraries that run the models could not be installed: {cause}. "
        "`scripts/run doctor` tries again, and shows all that pip says."
    )


def _install(variables: dict[str, str]) -> None:
    install = environment.pip_install(*environment.requirements(Stage.WHOLE))
    _failure_of(environment.compile_all(), variables)
    said = _failure_of([*install, *_pins()], variables)
    if said is None:
        environment.mark_ready(Stage.WHOLE)
    # With no network pip may say the same, but then it fails without the pins too.
    elif "ResolutionImpossible" in said and not _failure_of([*install, "--dry-run"], variables):
        environment.CLASH.touch()
        environment.mark_unfinished(_CLASH_MESSAGE)
    else:
        environment.mark_unfinished(_message(said))


def _tried() -> bool:
    """Not if another run is at it, or if there is nothing to do for now."""
    with environment.alone(wait=False) as held:
        if not held or environment.is_ready(Stage.WHOLE):
            return False
        if downloads.are_off():
            environment.mark_unfinished(_PAUSED_MESSAGE)
            return False
        environment.mark_unfinished()
        with contextlib.suppress(_Unwanted), environment.installing() as variables:
            _install(variables)
            return True
    return False


def main() -> None:
    threading.Thread(target=_watch_game, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    retry_seconds = _FIRST_RETRY_SECONDS
    while not (_game_over.is_set() or environment.is_ready(Stage.WHOLE)):
        if environment.CLASH.exists() or not _tried():
            _game_over.wait(_IDLE_SECONDS)
        elif not environment.is_ready(Stage.WHOLE):
            _game_over.wait(retry_seconds)
            retry_seconds *= 2


if __name__ == "__main__":
    main()
