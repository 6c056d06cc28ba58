"""The main loop of a worker: a child process in which users' code can hang or crash safely.

The parent, a `WorkerProcess`, first sends a context object on stdin, and then requests, each a
function with its arguments. The worker calls `function(context, *arguments)`, and answers on stdout
with (True, the result) or (False, the error).
"""

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from typing import IO

from halfsaid.arena.failures import Failed
from halfsaid.arena.isolation.call_tracking import TICK, CallLog, UserCode
from halfsaid.errors import HalfsaidError
from halfsaid.progress import models_loading


def serve(log_path: str, time_limit: float) -> None:
    # The pipes are moved aside, so that users' code may print, and finds nothing to read.
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # The call log is a file shared with the parent. Each `with UserCode(name)` block notes its call
    # there, so that the parent can time it and, after a crash, say whose code was running.
    UserCode.log = log = CallLog(log_path)
    faulthandler.enable(log.descriptor)
    context = _load_context(inward)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inward, requests), daemon=True).start()
    threading.Thread(target=_watch, args=(log, time_limit), daemon=True).start()
    while True:
        try:
            # Requests and answers are pickled twice. The outer pickle holds only bytes, and marks
            # where a message ends, so contents that fail to pickle or unpickle cannot garble the
            # pipe.
            function, arguments = pickle.loads(requests.get())
            answer = pickle.dumps((True, function(context, *arguments)))
        except Failed as error:
            answer = pickle.dumps((False, error))
        except HalfsaidError as error:
            # A subclass with arguments of its own would not unpickle, so only its message is sent.
            plain = type(error).__init__ is Exception.__init__
            answer = pickle.dumps((False, error if plain else HalfsaidError(str(error))))
        except Exception:
            answer = pickle.dumps((False, RuntimeError(traceback.format_exc())))
        try:
            pickle.dump(answer, outward)
            outward.flush()
        except OSError:
            os._exit(1)


def _load_context(pipe: IO[bytes]) -> object:
    """Reads the context. It is never freed, so the garbage collector is told to pass over it."""
    gc.disable()
    try:
        context = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        # The parent has gone.
        os._exit(1)
    gc.freeze()
    gc.enable()
    return context


def _listen(pipe: IO[bytes], requests: "queue.SimpleQueue[bytes]") -> None:
    """Queues the requests. As a thread of its own, it notices a closed pipe even during a call."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    # The parent has gone, perhaps killed.
    os._exit(1)


def _watch(log: CallLog, time_limit: float) -> None:
    """Keeps a slow call's stack trace in the log, for the parent to report if the call hangs."""
    last, noted = 0, False
    while True:
        # Each pass sets this timer anew, so it fires only if C code holds the interpreter and stops
        # this loop. faulthandler can write the trace even then.
        faulthandler.dump_traceback_later(max(time_limit, 2 * TICK), file=log.descriptor)
        time.sleep(TICK)
        call = log.call
        if call and models_loading:
            # The list is not empty while Halfsaid loads a model, which is not the user's time.
            log.restart_clock()
        elif call and call == last:
            # The same call was running a tick ago, so it is slow enough to note.
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            stack = "".join(traceback.format_stack(frame, 40))
            log.note_stack(f"Stopped at (most recent call last):\n{stack}")
            noted = True
        elif noted:
            log.note_stack("")
            noted = False
        last = call
