"""The bots' thinking, as the terminal shows it."""

from types import SimpleNamespace

from halfsaid.cli.terminal.reveals import show_thinking
from halfsaid.cli.terminal.screen import Screen
from halfsaid.engine import Tell, Vote
from halfsaid.hosting import Thought
from halfsaid.presenter.names import Names


def test_it_says_what_each_bot_saw_and_in_which_card(capsys):
    reveal = SimpleNamespace(table=("x", "y", "z"), card="y")
    thoughts = [
        Thought(1, 1, Tell("up", "y"), {"aimed": 0.5, "saw": ["a ladder", "clouds"]}),
        Thought(1, 2, Vote(("z", "x")), {"chances": [0.2, 0, 0.8], "saw": ["a \x1bkite"]}),
        Thought(1, 3, Vote(("y",)), {"chances": [0, 1, 0]}),
    ]
    show_thinking(Screen(Names(("You", "Ember", "Sage", "Moss"), 0)), reveal, thoughts)
    assert [line for line in capsys.readouterr().out.splitlines() if "saw" in line] == [
        "In [2], Ember saw: a ladder, clouds.",
        "In [3], Sage saw: a kite.",
    ]
