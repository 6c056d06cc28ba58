"""A process to call functions in, which is replaced if a user's code hangs or crashes it.

def play(kit, number):                # at the top level of a module
    with UserCode("mine.py:clever"):  # timed, and named in any failure
        ...

with WorkerProcess(kit, time_limit=30) as worker:
    worker.call(play, 1)              # what play returns, or raises Failed
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

from halfsaid.arena.failures import TIME_LIMIT, Failed, Failure, FailureKind
from halfsaid.arena.isolation.call_tracking import TICK, CallLog
from halfsaid.errors import HalfsaidError

_T = TypeVar("_T")
# This is the worker's program. multiprocessing is not used, since it runs the user's script again
# and is barred inside Dask's workers.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[3:]; "
    "from halfsaid.arena.isolation.worker_main import serve; "
    "serve(sys.argv[1], float(sys.argv[2]))"
)
# C code that holds the interpreter keeps a worker from noticing that its parent has been killed.
# So a second, tiny process waits for the parent's pipe to close, and then ends the worker.
_REAP = (
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); os.read(0, 1); "
    "os.kill(int(sys.argv[1]), 9)"
)
# These variables keep the numerical libraries to one thread in each worker.
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class WorkerLost(HalfsaidError):
    """The process ended while no user's code was running."""


class WorkerProcess(contextlib.AbstractContextManager["WorkerProcess"]):
    """A child process that holds a copy of `context`. It is replaced after a hang or a crash."""

    def __init__(self, context: object, time_limit: float = TIME_LIMIT) -> None:
        self._context, self._limit = context, time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call(self, function: Callable[..., _T], *arguments: object) -> _T:
        """Runs `function(context, *arguments)` in the process. Only one thread may call at once."""
        # `_send` pickles these bytes again, so that the worker can read a whole message off the
        # pipe before it unpickles the contents, which may fail.
        request = pickle.dumps((function, arguments))
        if self._process is None:
            self._start()
            self._send(self._context)
        self._send(request)
        returned, answer = self._await()
        if not returned:
            raise answer
        return cast(_T, answer)

    def _start(self) -> None:
        with self._starting:
            if self._closed:
                raise WorkerLost("The worker has been stopped.")
            # In this shared file the worker notes which call of a user's code is under way.
            self._log = CallLog()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, self._log.path, str(self._limit), *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # A fixed hash seed, so that a strategy that loops over a set is repeatable.
                env={**os.environ, **dict.fromkeys(_THREADS, "1"), "PYTHONHASHSEED": "0"},
            )
            self._reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _REAP, str(self._process.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            self._answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
            pipes = self._process.stdout, self._answers
            threading.Thread(target=_listen, args=pipes, daemon=True).start()

    def _send(self, message: object) -> None:
        # If the process has gone, waiting for its answer will say why.
        with contextlib.suppress(OSError, ValueError):
            if (process := self._process) and process.stdin:
                # Protocol 5 writes the context's large arrays straight to the pipe, with no copy.
                pickle.dump(message, process.stdin, protocol=5)
                process.stdin.flush()

    def _await(self) -> tuple[bool, Any]:
        """Waits for the answer: True and what was returned, or False and what was raised."""
        # Ticks are counted, not the clock, which runs on while a laptop sleeps.
        call, ticks = 0, 0
        while True:
            try:
                answer = self._answers.get(timeout=TICK)
            except queue.Empty:
                with self._starting:
                    running = 0 if self._process is None else self._log.call
                # The count starts again whenever the call's number changes, or is 0 for no call.
                call, ticks = running, ticks + 1 if running and running == call else 0
                if ticks * TICK > self._limit + TICK:
                    raise self._stop(hung=True) from None
            else:
                if answer is None:
                    raise self._stop(hung=False)
                returned, value = pickle.loads(answer)
                return returned, value

    def _stop(self, *, hung: bool) -> HalfsaidError:
        """Ends the process, and returns an error that says what it was doing."""
        with self._starting:
            process, self._process = self._process, None
            if process is None:
                return WorkerLost("The worker has been stopped.")
            # The reaper is ended first, before the worker's id can pass to another process.
            with self._reaper:
                self._reaper.kill()
                self._reaper.wait()
            process.kill()
            code = process.wait()
            with contextlib.suppress(OSError):
                assert process.stdin
                process.stdin.close()
            name, stack = self._log.close()
        if name is None:
            return WorkerLost(f"A worker ended with code {code}. It may have run out of memory.")
        if hung:
            return Failed(Failure(name, "hung", f"no answer in {self._limit:g} s", stack))
        # These codes mean SIGKILL and SIGTERM, which as a rule come from outside.
        kind: FailureKind = "killed" if code in (-9, -15) else "crashed"
        return Failed(Failure(name, kind, f"its process ended with code {code}", stack))

    def close(self) -> None:
        """Any thread may call this. A call that is under way then raises `WorkerLost`."""
        self._closed = True
        self._stop(hung=False)

    def __exit__(self, *_: object) -> None:
        self.close()


def _listen(pipe: IO[bytes], answers: "queue.SimpleQueue[bytes | None]") -> None:
    """Queues the worker's answers as they come, and then None when its pipe closes."""
    with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(pipe))
    answers.put(None)
