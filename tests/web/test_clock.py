"""A table's timer, with the time in the test's hands."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from halfsaid.hosting.position import Question
from halfsaid.hosting.tables import Table
from halfsaid.web.tables import clock as clocks

TABLE = Table("a", ("a",), door="open", timer=60)
PEOPLE = (0, 1)


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(clocks, "time", SimpleNamespace(monotonic=lambda: time.now))
    return time


def question(state, people, *, has_small_steps=False):
    return Question(state, state, people, False, 0, None, has_small_steps)


def run_out(clock):
    clock.note_late(clock.drafts_of_the_late(), played=())


def test_a_pause_keeps_the_time_that_was_left(time):
    clock = clocks.Clock(asked := question(0, (1,)))
    for table, passing, left in ((TABLE, 20, 40), (replace(TABLE, is_paused=True), 500, 40)):
        clock.follow(asked, table, PEOPLE, ())
        time.now += passing
        assert clock.seconds_left() == left
    clock.follow(asked, TABLE, PEOPLE, ())
    time.now += 10
    assert clock.seconds_left() == 30


@pytest.mark.parametrize(("has_small_steps", "allowed"), [(True, 5), (False, 60)])
def test_in_dibs_an_idle_guest_is_waited_for_briefly(time, has_small_steps, allowed):
    clock = clocks.Clock(question(0, ()))

    def seconds_for(state, people):
        clock.follow(question(state, people, has_small_steps=has_small_steps), TABLE, PEOPLE, ())
        return clock.seconds_left()

    assert seconds_for(1, (1,)) == 60
    run_out(clock)
    assert [seconds_for(2, (1,)), seconds_for(3, (0, 1))] == [allowed, 60]
    clock.hear_from(1)
    assert seconds_for(4, (1,)) == 60


@pytest.mark.parametrize(("connected", "played"), [((), 1), ((0,), 3)])
def test_a_game_that_everyone_has_left_stops(time, connected, played):
    clock, running = clocks.Clock(question(0, ())), []
    for state in range(1, 6):
        clock.follow(question(state, PEOPLE), TABLE, PEOPLE, connected)
        running.append(clock.seconds_left() is not None)
        run_out(clock)
    assert running == [True] * played + [False] * (5 - played)
