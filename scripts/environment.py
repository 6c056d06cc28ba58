"""Makes .venv when it is missing or stale. Standard library only, since nothing else is there."""

import os
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
_VENV = ROOT / ".venv"
_WINDOWS = os.name == "nt"


def program(name: str, venv: Path = _VENV) -> str:
    return str(venv / "Scripts" / f"{name}.exe" if _WINDOWS else venv / "bin" / name)


def _step(doing: str, *command: str) -> None:
    print(f"{doing}...", file=sys.stderr, flush=True)
    try:
        # Standard output belongs to the command that follows.
        failed = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command will carry on.")
    if failed:
        sys.exit(f"{doing} failed, for the reason above. The same command will try again.")


def prepare(*, dev: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Halfsaid needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    # A virtual environment holds its own path, so a moved checkout needs a new one.
    place = f"{zlib.crc32(bytes(ROOT)):x}"
    wanted = f"{place} {zlib.crc32((ROOT / 'pyproject.toml').read_bytes()):x}"
    stamp = _VENV / "halfsaid-installed"
    has = stamp.read_text("utf-8") if stamp.is_file() else ""
    usable = all(Path(program(name)).exists() for name in ("python", "pip"))
    if (
        usable
        and Path(program("halfsaid")).exists()
        and has in (f"{wanted} True", f"{wanted} {dev}")
    ):
        return
    if not usable or (has and not has.startswith(place)):
        _step("Creating .venv", sys.executable, "-m", "venv", "--clear", str(_VENV))
    _step(
        "Installing Halfsaid and what it needs into .venv (a few minutes, the first time)",
        *(program("python"), "-m", "pip", "install", "--disable-pip-version-check"),
        *("--editable", f"{ROOT}[dev]" if dev else str(ROOT)),
    )
    stamp.write_text(f"{wanted} {dev}", "utf-8")


def hand_over(name: str, *arguments: str) -> NoReturn:
    if _WINDOWS:
        # There, exec would return to the shell while the program still ran.
        sys.exit(subprocess.call([program(name), *arguments]))
    os.execv(program(name), [program(name), *arguments])
