"""What runs inside a `WorkerProcess`."""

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
    UserCode.log = log = CallLog(log_path)
    faulthandler.enable(log.descriptor)
    context = _load_context(inward)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inward, requests), daemon=True).start()
    threading.Thread(target=_watch, args=(log, time_limit), daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(requests.get())
            answer = pickle.dumps((True, function(context, *arguments)))
        except Failed as error:
            answer = pickle.dumps((False, error))
        except HalfsaidError as error:
            # A subclass with arguments of its own would not unpickle.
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
    """It lasts as long as the process, so the garbage collector need never look through it."""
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
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    # The parent has gone, perhaps killed.
    os._exit(1)


def _watch(log: CallLog, time_limit: float) -> None:
    """Keep a note of where a slow call stands, for when the parent ends it."""
    last, noted = 0, False
    while True:
        # This fires only if C code holds the interpreter, so that the loop cannot put it off.
        faulthandler.dump_traceback_later(max(time_limit, 2 * TICK), file=log.descriptor)
        time.sleep(TICK)
        call = log.call
        if call and models_loading:
            # That is our slowness, not the strategy's.
            log.restart_clock()
        elif call and call == last:
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            stack = "".join(traceback.format_stack(frame, 40))
            log.note_stack(f"Stopped at (most recent call last):\n{stack}")
            noted = True
        elif noted:
            log.note_stack("")
            noted = False
        last = call
