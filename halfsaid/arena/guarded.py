"""The process that a `Guard` spawns."""

import contextlib
import faulthandler
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from typing import IO

from halfsaid.arena.blame import TICK, BlackBox, Failed, blamed
from halfsaid.errors import HalfsaidError


def serve(box_path: str, time_limit: float) -> None:
    # The pipes are moved aside, so that users' code may print, and finds nothing to read.
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    blamed.box = box = BlackBox(box_path)
    faulthandler.enable(box.descriptor)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inward, requests), daemon=True).start()
    threading.Thread(target=_watch, args=(box, time_limit), daemon=True).start()
    context = pickle.loads(requests.get())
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


def _listen(pipe: IO[bytes], requests: "queue.SimpleQueue[bytes]") -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    # The guard has gone, perhaps killed.
    os._exit(1)


def _watch(box: BlackBox, time_limit: float) -> None:
    """Keep a note of where a slow call stands, for when the guard ends it."""
    last, noted = 0, False
    while True:
        # This fires only if C code holds the interpreter, so that the loop cannot put it off.
        faulthandler.dump_traceback_later(max(time_limit, 2 * TICK), file=box.descriptor)
        time.sleep(TICK)
        call = box.call
        if call and call == last:
            _look(box)
            noted = True
        elif noted:
            box.note_stack("")
            noted = False
        last = call


def _look(box: BlackBox) -> None:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    frames = list(traceback.walk_stack(frame))
    for outer, _ in frames:
        ours = str(outer.f_globals.get("__name__")).startswith("halfsaid.models.")
        if ours and outer.f_code.co_name == "load":
            # Loading an encoder is our slowness, not the strategy's.
            box.restart_clock()
            return
    stack = traceback.StackSummary.extract(reversed(frames[:40])).format()
    box.note_stack("Stopped at (most recent call last):\n" + "".join(stack))
