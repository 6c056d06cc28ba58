"""How the commands print, show progress bars and write their `--out` files.

Results go to standard output, and progress and notices to standard error.
"""

import contextlib
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable_lines
from halfsaid.home import write_atomically
from halfsaid.languages.wording import wording
from halfsaid.presenter.catalogue import reader, reading_in, say
from halfsaid.progress import Progress


class WordedError(HalfsaidError):
    """An error that is ready to print as it is."""


class _PlainConsole(Console):
    """Prints no control characters, since a message may quote a file's name that has them."""

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable_lines(text), **options)


# Clues and names are text, never markup.
out = _PlainConsole(markup=False, emoji=False, highlight=False)
err = _PlainConsole(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)


class _Bars(Progress):
    """Shows one progress bar at a time or, where there is no terminal, one line for each task."""

    def __init__(self) -> None:
        # Reports also come from other threads, which do not know the reader.
        self._reader = reader()
        self._task = ""
        self._bar: bars.Progress | None = None
        self._said: set[str] = set()

    def step(self, task: str, done: int, total: int) -> None:
        task = self._reader.worded(task)
        if task != self._task:
            self.close()
            self._task = task
            if err.is_terminal:
                self._bar = bars.Progress(
                    bars.TextColumn("{task.description}", markup=False),
                    bars.BarColumn(),
                    bars.TaskProgressColumn(),
                    bars.TimeRemainingColumn(),
                    console=err,
                    transient=True,
                    redirect_stdout=False,
                )
                self._bar.add_task(printable_lines(task), total=None)
                self._bar.start()
            else:
                self.notice(f"{task}...")
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total or None)
        if 0 < total <= done:
            self.close()

    def notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            err.print(self._reader.worded(message))

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._task, self._bar = "", None


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    with contextlib.closing(_Bars()) as progress:
        yield progress


@contextlib.contextmanager
def speaking(language: str) -> Iterator[None]:
    """Runs a player's command in their language, with the error that may end it."""

    def word(record: logging.LogRecord) -> bool:
        record.msg = wording(language).worded(record.msg)
        return True

    # It carries what `notice_once` says, from any thread.
    logger = logging.getLogger("halfsaid")
    logger.addFilter(word)
    with reading_in(language):
        try:
            yield
        except HalfsaidError as error:
            raise WordedError(say("terminal.error", error=error)) from None
        finally:
            logger.removeFilter(word)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_out(path: Path, *inputs: Path | None) -> None:
    """Refuse a bad `--out`. Call it before the work, so a mistake costs neither time nor data."""
    if path.is_dir():
        raise HalfsaidError(f"--out must be a file, and {path} is a folder.")
    if path.is_file() and any(p and p.is_file() and path.samefile(p) for p in inputs):
        raise HalfsaidError(f"--out would overwrite {path}, which is also an input.")
    # A device or a pipe, such as /dev/stdout, needs no writable folder.
    if path.exists() and not path.is_file():
        return
    real = Path(os.path.realpath(path))
    folder = next(parent for parent in real.parents if parent.exists())
    if not folder.is_dir():
        raise HalfsaidError(f"Cannot write {path}: {folder} is not a folder.")
    if not os.access(folder, os.W_OK):
        raise HalfsaidError(f"Cannot write {path}: the folder is read-only.")


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def write_text(path: Path | None, text: str) -> None:
    """Write the text as UTF-8 to a file or, with no path, to standard output."""
    # Replacing standard output's file would lose what has been, and will be, printed there.
    if path is None or _is_standard_output(path):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        print(text, end="")
    else:
        write_atomically(path, text.encode())


def write_lines(path: Path | None, results: Iterable[object]) -> None:
    """Write the results as JSON Lines to a file or, with no path, to standard output."""
    lines = (json.dumps(result, ensure_ascii=path is None) + "\n" for result in results)
    write_text(path, "".join(lines))
