"""Someone at the keyboard: runs a command in this process, and answers what it prints."""

import contextlib
import io
import random
import re
import sys
import threading
from typing import NamedTuple
from unittest import mock

from halfsaid.cli import main
from halfsaid.progress import LOADING_THREAD

QUICK = ("--model", "notes", "--encoder", "small")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def text(self):
        """The output with its lines unwrapped."""
        return " ".join(self.out.split())


class _Keyboard(io.TextIOBase):
    def __init__(self, screen, typed, then):
        self._screen, self._typed, self._then = screen, iter(typed), then
        self._seen = self._asked = 0

    def readline(self, size=-1):
        self._asked += 1
        assert self._asked < 3000, "The game is going nowhere."
        self._screen.seek(self._seen)
        shown, self._seen = self._screen.read(), self._screen.tell()
        answer = next(self._typed, None)
        if answer is None and self._then:
            answer = self._then(" ".join(shown.split()))
        return "" if answer is None else answer + "\n"


def halfsaid(*arguments, typed=(), then=None):
    """Types `typed`, then what `then` makes of all that was printed since the last answer."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    earlier = set(threading.enumerate())
    with (
        mock.patch.object(sys, "argv", ["halfsaid", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", _Keyboard(out, typed, then)),
        mock.patch.dict("os.environ", COLUMNS="80"),
        mock.patch("halfsaid.agent.kit.keep_trying", lambda attempt: attempt()),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as leaving:
            status = leaving.code
        # One left running would end the whole test run with the game's own exit status.
        for thread in set(threading.enumerate()) - earlier:
            if thread.name == LOADING_THREAD:
                thread.join()
    return Run(status, out.getvalue(), err.getvalue())


def play(*arguments, **answers):
    return halfsaid("play", "--terminal", *QUICK, *arguments, **answers)


def anyone(seed=0):
    """Answers every question of every game, not always legally."""
    rng = random.Random(seed)
    things = iter(("apple", "hammer", "piano", "cat", "candle", "bicycle", "kettle", "spoon"))

    def answer(shown):
        if "Your clue" in shown:
            return rng.choice(("a long way home", "too good to be true", "lost and found"))
        if "Name a thing. (" in shown:
            return next(things, "/pass")
        if "Call dibs for" in shown:
            return rng.choice(("stop", f"{rng.randint(1, 16)} it just is"))
        if "do you take off" in shown:
            return re.findall(r"\[(\d+)\]", shown)[-1]
        if cards := re.search(r"\(1-(\d+)\) >$", shown):
            count = rng.randint(1, 2) if "Name two" in shown else 1
            return " ".join(map(str, rng.sample(range(1, int(cards[1]) + 1), count)))
        return rng.choice("12")

    return answer
