"""Makes .venv when it is missing or stale. Standard library only, since nothing else is there."""

import contextlib
import itertools
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
_VENV = ROOT / ".venv"
_STAMP = _VENV / "halfsaid-installed"
_WINDOWS = os.name == "nt"


def program(name: str, venv: Path = _VENV) -> str:
    return str(venv / "Scripts" / f"{name}.exe" if _WINDOWS else venv / "bin" / name)


def _step(doing: str, *command: str) -> None:
    print(f"{doing}...", file=sys.stderr, flush=True)
    # Standard output belongs to the command that follows.
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"{doing} failed, for the reason above. The same command will try again.")


@contextlib.contextmanager
def _alone() -> Iterator[None]:
    """SQLite's lock works on every system, and is freed however its holder ends."""
    with contextlib.closing(sqlite3.connect(ROOT / ".venv.lock", timeout=0)) as lock:
        for tried in itertools.count():
            try:
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            if not tried:
                print("Waiting for another run, which is setting up .venv...", file=sys.stderr)
            time.sleep(0.5)
        yield


def _place() -> str:
    """A virtual environment holds its own path, so a moved checkout needs a new one."""
    return f"{zlib.crc32(bytes(ROOT)):x}"


def _stamp(*, dev: bool) -> str:
    return f"{_place()} {zlib.crc32((ROOT / 'pyproject.toml').read_bytes()):x} {dev}"


def _installed() -> str:
    return _STAMP.read_text("utf-8") if _STAMP.is_file() else ""


def _has(*names: str) -> bool:
    return all(Path(program(name)).exists() for name in names)


def _is_ready(*, dev: bool) -> bool:
    return _has("python", "pip", "halfsaid") and _installed() in (_stamp(dev=True), _stamp(dev=dev))


def _install(*, dev: bool) -> None:
    stamp = _stamp(dev=dev)
    if not _has("python", "pip") or (_installed() and not _installed().startswith(_place())):
        _step("Creating .venv", sys.executable, "-m", "venv", "--clear", str(_VENV))
    _step(
        "Installing Halfsaid and what it needs into .venv (a few minutes, the first time)",
        *(program("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"),
        *("--editable", f"{ROOT}[dev]" if dev else str(ROOT)),
    )
    _STAMP.write_text(stamp, "utf-8")


def prepare(*, dev: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Halfsaid needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if _is_ready(dev=dev):
        return
    try:
        with _alone():
            if not _is_ready(dev=dev):
                _install(dev=dev)
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command will carry on.")
    except sqlite3.Error as error:
        sys.exit(f"Cannot set up .venv in {ROOT}: {error}. The folder must be writable.")


def hand_over(name: str, *arguments: str) -> NoReturn:
    if _WINDOWS:
        # There, exec would return to the shell while the program still ran. Ctrl-C reaches both
        # processes, and is the program's to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program(name), *arguments]))
    os.execv(program(name), [program(name), *arguments])
