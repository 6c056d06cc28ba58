"""Whose code is running, and what is said when it fails."""

import contextlib
import mmap
import os
import struct
import tempfile
import traceback
from pathlib import Path

from halfsaid.arena.failures import Failed, Failure, FailureKind
from halfsaid.engine import IllegalMove, MalformedMove
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable

TICK = 0.1
_CALL = struct.Struct("Q")
_NAME = struct.Struct("1024s")
_STACK = struct.Struct("16384s")
_SIZE = _CALL.size + _NAME.size + _STACK.size


class CallLog:
    """A file shared with a worker's process, which outlives it.

    It holds the number of the call under way (0 for none), whose it is, and where it stood.
    faulthandler appends to it.
    """

    def __init__(self, path: str | None = None) -> None:
        if path is None:
            self.descriptor, self.path = tempfile.mkstemp(prefix="halfsaid-")
            os.write(self.descriptor, bytes(_SIZE))
        else:
            self.descriptor, self.path = os.open(path, os.O_RDWR), path
            self._unlink()
        self._memory = mmap.mmap(self.descriptor, _SIZE)
        self._calls = 0
        os.lseek(self.descriptor, _SIZE, os.SEEK_SET)

    @property
    def call(self) -> int:
        return int(_CALL.unpack_from(self._memory)[0])

    def begin(self, name: bytes) -> None:
        _NAME.pack_into(self._memory, _CALL.size, name)
        self.restart_clock()

    def restart_clock(self) -> None:
        self._calls += 1
        _CALL.pack_into(self._memory, 0, self._calls)

    def end(self) -> None:
        _CALL.pack_into(self._memory, 0, 0)

    def note_stack(self, stack: str) -> None:
        _STACK.pack_into(self._memory, _SIZE - _STACK.size, stack.encode(errors="replace"))

    def close(self) -> tuple[str | None, str]:
        """Who was running, if anyone, and where."""
        name = _text(self._memory[_CALL.size : _CALL.size + _NAME.size]) if self.call else None
        self._memory.close()
        with os.fdopen(self.descriptor, "rb") as file:
            file.seek(_SIZE - _STACK.size)
            noted, dumped = _text(file.read(_STACK.size)), _text(file.read(100_000))
        self._unlink()
        return name, noted + dumped

    def _unlink(self) -> None:
        # Windows refuses while the other side has it open.
        with contextlib.suppress(OSError):
            Path(self.path).unlink()


def _text(padded: bytes) -> str:
    return padded.rstrip(b"\0").decode(errors="replace")


class UserCode:
    """Whatever goes wrong inside is raised as `Failed`, with this name. Reusable; do not nest.

    The time limit applies to each block, and only in a `WorkerProcess`.
    """

    log: CallLog | None = None

    def __init__(self, name: str) -> None:
        self._name, self._encoded = name, name.encode(errors="replace")

    def __enter__(self) -> None:
        if self.log:
            self.log.begin(self._encoded)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            # A worker ignores Ctrl-C, so there it can only be the user's code's own.
            if error is not None and (self.log or not isinstance(error, KeyboardInterrupt)):
                raise Failed(self._describe(error)) from None
        finally:
            if self.log:
                self.log.end()

    def _describe(self, error: BaseException) -> Failure:
        kind: FailureKind = "raised"
        message = traceback.format_exception_only(error)[-1].strip()
        if isinstance(error, SystemExit):
            kind = "exited"
        elif isinstance(error, IllegalMove | MalformedMove):
            kind, message = "illegal", str(error)
        elif isinstance(error, HalfsaidError):
            message = str(error)
        stack = "".join(traceback.format_exception(error))[-50_000:].encode(errors="replace")
        return Failure(self._name, kind, printable(" ".join(message.split())[:300]), _text(stack))
