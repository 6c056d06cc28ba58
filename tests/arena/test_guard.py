import subprocess
import sys
import time

import pytest

from halfsaid.arena.guard import Failed, Guard, WorkerLost, blamed
from halfsaid.errors import HalfsaidError

CULPRITS = """
import ctypes, os, re, sys, time
from halfsaid.arena.guard import blamed
from halfsaid.engine import IllegalMove

def run(context, deed):
    with blamed("mine"):
        return globals()[deed](context)

def no_model(context):
    from halfsaid.errors import HalfsaidError
    class Odd(HalfsaidError):
        def __init__(self, a, b): super().__init__(a + b)
    raise Odd("no ", "model")
def unblamed(context): os._exit(4)
def chatter(context): print("hello"); return context + len(sys.stdin.read())
def divide(context): return 1 / 0
def leave(context): sys.exit(2)
def cheat(context): raise IllegalMove("Not that card.")
def vanish(context): os._exit(3)
def segfault(context): ctypes.string_at(0)
def sleep(context): time.sleep(600)
def hold_the_interpreter(context): re.match("(a+)+b", "a" * 80)
def stick(context): print("stuck", flush=True); hold_the_interpreter(context)
def swallow(context):
    while True:
        try:
            while True: pass
        except BaseException: pass
"""


@pytest.fixture
def culprits(tmp_path, monkeypatch):
    (tmp_path / "culprits.py").write_text(CULPRITS, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("culprits")
    del sys.modules["culprits"]


@pytest.mark.parametrize(
    ("deed", "kind"),
    [
        ("divide", "raised"),
        ("leave", "exited"),
        ("cheat", "illegal"),
        ("segfault", "crashed"),
        ("sleep", "hung"),
        ("swallow", "hung"),
        ("hold_the_interpreter", "hung"),
    ],
)
def test_a_failure_is_named_and_placed_and_the_guard_goes_on(culprits, deed, kind):
    with Guard(7, time_limit=0.6) as guard:
        with pytest.raises(Failed, match=r"^mine ") as caught:
            guard.call(culprits.run, deed)
        assert caught.value.failure.kind == kind
        assert f"in {deed}" in caught.value.failure.traceback
        assert guard.call(culprits.run, "chatter") == 7


def test_a_worker_stuck_in_c_ends_with_a_guard_that_is_killed(arena, culprits):
    guard = arena.spawn(
        "-c", "import culprits, halfsaid.arena.guard as g; g.Guard(0, 600).call(culprits.stick)"
    )
    assert guard.stderr.readline() == "stuck\n"
    started = guard.children(recursive=True)
    guard.kill()
    try:
        # The pipe closes only when the worker has gone too.
        guard.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        for process in started:
            process.kill()
        raise


def test_only_blamed_code_is_blamed_for_a_death(culprits):
    with Guard(0) as guard:
        with pytest.raises(Failed, match="code 3"):
            guard.call(culprits.run, "vanish")
        with pytest.raises(WorkerLost, match="code 4"):
            guard.call(culprits.unblamed)


def test_a_users_mistake_keeps_its_message(culprits):
    with Guard(0) as guard, pytest.raises(HalfsaidError, match=r"^no model$"):
        guard.call(culprits.no_model)


def test_only_blamed_code_is_timed():
    with Guard(0.8, time_limit=0.1) as guard:
        assert guard.call(time.sleep) is None


def test_blame_works_without_a_guard_and_lets_ctrl_c_through():
    with pytest.raises(Failed, match="mine raised: KeyError"), blamed("mine"):
        raise KeyError("x")
    with pytest.raises(KeyboardInterrupt), blamed("mine"):
        raise KeyboardInterrupt
