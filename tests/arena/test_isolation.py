import subprocess
import sys
import time

import pytest

from halfsaid.arena.failures import Failed
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.arena.isolation.worker import WorkerLost, WorkerProcess
from halfsaid.errors import HalfsaidError

CULPRITS = """
import ctypes, os, re, sys, time
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.engine import IllegalMove

def run(context, deed):
    with UserCode("mine"):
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
def test_a_failure_is_named_and_placed_and_the_worker_goes_on(culprits, deed, kind):
    with WorkerProcess(7, time_limit=0.6) as worker:
        with pytest.raises(Failed, match=r"^mine ") as caught:
            worker.call(culprits.run, deed)
        assert caught.value.failure.kind == kind
        assert f"in {deed}" in caught.value.failure.traceback
        assert worker.call(culprits.run, "chatter") == 7


def test_a_worker_stuck_in_c_ends_with_a_parent_that_is_killed(arena, culprits):
    worker = arena.spawn(
        "-c",
        "import culprits, halfsaid.arena.isolation.worker as g; "
        "g.WorkerProcess(0, 600).call(culprits.stick)",
    )
    assert worker.stderr.readline() == "stuck\n"
    started = worker.children(recursive=True)
    worker.kill()
    try:
        # The pipe closes only when the worker has gone too.
        worker.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        for process in started:
            process.kill()
        raise


def test_only_users_code_is_blamed_for_a_death(culprits):
    with WorkerProcess(0) as worker:
        with pytest.raises(Failed, match="code 3"):
            worker.call(culprits.run, "vanish")
        with pytest.raises(WorkerLost, match="code 4"):
            worker.call(culprits.unblamed)


def test_a_users_mistake_keeps_its_message(culprits):
    with WorkerProcess(0) as worker, pytest.raises(HalfsaidError, match=r"^no model$"):
        worker.call(culprits.no_model)


def test_only_users_code_is_timed():
    with WorkerProcess(0.8, time_limit=0.1) as worker:
        assert worker.call(time.sleep) is None


def test_failures_are_named_without_a_worker_and_lets_ctrl_c_through():
    with pytest.raises(Failed, match="mine raised: KeyError"), UserCode("mine"):
        raise KeyError("x")
    with pytest.raises(KeyboardInterrupt), UserCode("mine"):
        raise KeyboardInterrupt
