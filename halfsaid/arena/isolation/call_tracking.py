"""Tracks which user's code is running, so that an error, a hang or a crash can be blamed on it.

That code usually runs in a worker, a child process that its parent can end. `UserCode` marks each
call, and `CallLog` lets the parent see the call even after the worker has died.
"""

import contextlib
import mmap
import os
import struct
import tempfile
import traceback
from pathlib import Path
from typing import ClassVar

from halfsaid.arena.failures import Failed, Failure, FailureKind
from halfsaid.engine import IllegalMove, MalformedMove
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable

# The seconds between two looks at the call log.
TICK = 0.1
# The log begins with these three fields of fixed size, in this order.
_CALL = struct.Struct("Q")
_NAME = struct.Struct("1024s")
_STACK = struct.Struct("16384s")
_SIZE = _CALL.size + _NAME.size + _STACK.size


class CallLog:
    """A memory-mapped file that a worker writes and its parent reads, even after a crash.

    It holds the number of the call under way (0 for none), the name of the bot, and a stack trace
    of where the call stands. faulthandler appends its own traces after these. The parent creates
    the file by giving no `path`, and the worker opens it by its path.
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
        # faulthandler writes at the descriptor's position, which must be past the fields.
        os.lseek(self.descriptor, _SIZE, os.SEEK_SET)

    @property
    def call(self) -> int:
        return int(_CALL.unpack_from(self._memory)[0])

    def begin(self, name: bytes) -> None:
        _NAME.pack_into(self._memory, _CALL.size, name)
        self.restart_clock()

    def restart_clock(self) -> None:
        """Gives the call a new number. The parent times how long the number stays the same."""
        self._calls += 1
        _CALL.pack_into(self._memory, 0, self._calls)

    def end(self) -> None:
        _CALL.pack_into(self._memory, 0, 0)

    def note_stack(self, stack: str) -> None:
        _STACK.pack_into(self._memory, _SIZE - _STACK.size, stack.encode(errors="replace"))

    def close(self) -> tuple[str | None, str]:
        """Returns the name of the bot that was running, if any, and the stack traces."""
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
    """A `with` block round a user's code. Any error in it is raised as `Failed`, with this name.

    One object may be used many times, but blocks must not be nested. The time limit applies to each
    block, and only in a `WorkerProcess`.
    """

    # A worker sets this on the class as it starts. In any other process it stays None.
    log: CallLog | None = None
    # The name of the block that is under way in this process, if any.
    running: ClassVar[str | None] = None

    def __init__(self, name: str) -> None:
        self._name, self._encoded = name, name.encode(errors="replace")

    def __enter__(self) -> None:
        UserCode.running = self._name
        if self.log:
            self.log.begin(self._encoded)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        UserCode.running = None
        try:
            # A real Ctrl-C must pass through. A worker ignores Ctrl-C, so there a KeyboardInterrupt
            # can only have been raised by the user's code.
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
