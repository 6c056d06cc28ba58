"""Makes .venv when it is missing or stale. Standard library only, since nothing else is there.

The installer is pip, so that the user's pip configuration holds. Quicker ones do not read it.
"""

import contextlib
import enum
import itertools
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Halfsaid needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
_VENV = ROOT / ".venv"
_STAMP = _VENV / "halfsaid-installed"
# Read by halfsaid/models/runtime/libraries.py.
_UNFINISHED = _VENV / "halfsaid-unfinished"
# Left by an install that could not finish without replacing what the game had imported.
CLASH = _VENV / "halfsaid-clash"
# For pip's gigabytes of temporary files, which it leaves behind when it is killed.
SCRATCH = _VENV / "scratch"
_WINDOWS = os.name == "nt"


class Stage(enum.IntEnum):
    """How much is installed. Each stage includes those before it."""

    GAME = 1
    WHOLE = 2
    DEV = 3


def program(name: str, venv: Path = _VENV) -> str:
    return str(venv / "Scripts" / f"{name}.exe" if _WINDOWS else venv / "bin" / name)


def pip_install(*arguments: str) -> list[str]:
    quietly = ("--quiet", "--disable-pip-version-check")
    return [program("python"), "-m", "pip", "install", *quietly, *arguments]


def compile_all() -> list[str]:
    """The first stage leaves this until the game has begun."""
    return [program("python"), "-m", "compileall", "-qq", str(_packages())]


def requirements(stage: Stage) -> list[str]:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    later = settings["tool"]["halfsaid"]["install-later"] if stage is Stage.GAME else []
    dependencies = settings["project"]["dependencies"]
    return [line for line in dependencies if re.split(r"[^\w.-]", line)[0] not in later]


def _packages() -> Path:
    return next(_VENV.glob("Lib/site-packages" if _WINDOWS else "lib/*/site-packages"))


def _place() -> str:
    """A virtual environment holds its own path, so a moved checkout needs a new one."""
    return f"{zlib.crc32(bytes(ROOT)):x}"


def _stamp(stage: Stage) -> str:
    return f"{_place()} {zlib.crc32((ROOT / 'pyproject.toml').read_bytes()):x} {stage.name}"


def _installed() -> str:
    return _STAMP.read_text("utf-8") if _STAMP.is_file() else ""


def _has(*names: str) -> bool:
    return all(Path(program(name)).exists() for name in names)


def is_ready(stage: Stage) -> bool:
    enough = [_stamp(reached) for reached in Stage if reached >= stage]
    return _has("python", "pip", "halfsaid") and _installed() in enough


def mark_ready(stage: Stage) -> None:
    if stage is Stage.GAME:
        mark_unfinished()
    else:
        _UNFINISHED.unlink(missing_ok=True)
        CLASH.unlink(missing_ok=True)
    _STAMP.write_text(_stamp(stage), "utf-8")


def mark_unfinished(failure: str | None = None) -> None:
    """Tells a running game that this process is seeing to the rest, or why it cannot."""
    draft = _UNFINISHED.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps({"pid": os.getpid(), "failure": failure}), "utf-8")
    draft.replace(_UNFINISHED)


@contextlib.contextmanager
def alone(*, wait: bool) -> Iterator[bool]:
    """Whether the lock is held. SQLite's works on every system, and is freed however we end."""
    with contextlib.closing(sqlite3.connect(ROOT / ".venv.lock", timeout=0)) as lock:
        for tried in itertools.count():
            if (held := _take(lock)) or not wait:
                break
            if not tried:
                print("Waiting for another run, which is setting up .venv...", file=sys.stderr)
            time.sleep(0.5)
        yield held


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


@contextlib.contextmanager
def installing() -> Iterator[dict[str, str]]:
    """Clears up after an install that was stopped, and gives the environment to run pip in."""
    # pip adds INSTALLER once a package's files are in place, but believes a record without it.
    for record in _packages().glob("*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)
    SCRATCH.mkdir(exist_ok=True)
    try:
        yield os.environ | {"TMPDIR": str(SCRATCH)}
    finally:
        shutil.rmtree(SCRATCH, ignore_errors=True)


def _step(doing: str, *commands: list[str], variables: dict[str, str] | None = None) -> None:
    """The commands run side by side."""
    print(f"{doing}...", file=sys.stderr, flush=True)
    with contextlib.ExitStack() as stack:
        # Standard output belongs to the command that follows.
        running = [
            stack.enter_context(
                subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=variables
                )
            )
            for command in commands
        ]
    if any(process.returncode for process in running):
        sys.exit(f"{doing} failed, for the reason above. The same command will try again.")


def _install(stage: Stage) -> None:
    if not _has("python", "pip") or (_installed() and not _installed().startswith(_place())):
        _step("Creating .venv", [sys.executable, "-m", "venv", "--clear", str(_VENV)])
    with installing() as variables:
        # An environment that was once whole needs little, and its games should keep their models.
        if (
            stage is Stage.GAME
            and (not _installed() or _UNFINISHED.exists())
            and not CLASH.exists()
        ):
            _install_game(variables)
        else:
            _install_whole(max(stage, Stage.WHOLE), variables)


def _install_game(variables: dict[str, str]) -> None:
    _step(
        "Installing what a game needs into .venv",
        pip_install("--no-compile", "--no-warn-conflicts", *requirements(Stage.GAME)),
        pip_install("--no-deps", "--editable", str(ROOT)),
        variables=variables,
    )
    mark_ready(Stage.GAME)


def _install_whole(stage: Stage, variables: dict[str, str]) -> None:
    if _UNFINISHED.exists():
        mark_unfinished()
        subprocess.call(compile_all())
    _step(
        "Installing Halfsaid and what it needs into .venv (a few minutes, the first time)",
        pip_install("--editable", f"{ROOT}[dev]" if stage is Stage.DEV else str(ROOT)),
        variables=variables,
    )
    mark_ready(stage)


def prepare(stage: Stage) -> None:
    if is_ready(stage) and not CLASH.exists():
        return
    try:
        with alone(wait=True):
            if not is_ready(stage) or CLASH.exists():
                _install(stage)
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command will carry on.")
    except sqlite3.Error as error:
        sys.exit(f"Cannot set up .venv in {ROOT}: {error}. The folder must be writable.")


def finish_in_background() -> None:
    """The installer stops when its standard input closes, which is when the game ends."""
    print("The libraries that run the models are installed while you play.", file=sys.stderr)
    with alone(wait=False) as held:
        if held and not is_ready(Stage.WHOLE):
            mark_unfinished()
    reading, writing = os.pipe()
    subprocess.Popen(
        [program("python"), str(ROOT / "scripts" / "finish_install.py")],
        stdin=reading,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    os.close(reading)
    os.set_inheritable(writing, True)


def hand_over(name: str, *arguments: str) -> NoReturn:
    if _WINDOWS:
        # There, exec would return to the shell while the program still ran. Ctrl-C reaches both
        # processes, and is the program's to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program(name), *arguments]))
    os.execv(program(name), [program(name), *arguments])
