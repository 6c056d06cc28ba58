import uuid
from pathlib import Path

import pytest

from halfsaid.arena.store import stored_record
from halfsaid.arena.tournament import run
from halfsaid.arena.tournament.summary import Summary
from halfsaid.errors import HalfsaidError

CULPRITS = """
import os, random, re, sys
from halfsaid.engine import Reasoned, Stop, Tell

def fine(turn):
    print("thinking")
    return turn.hand[0], turn.bank[0]

def flaky(turn):
    if random.random() < 0.03 and not os.path.exists("mended"):
        raise ValueError("<b>unlucky</b>")
    return turn.hand[0], turn.bank[0]

def loud(turn): raise OSError("\\x1b[2Jcard.png")
def stuck(turn): re.match("(a+)+b", "a" * 80)
def quitter(turn): sys.exit()
def cheat(turn): return "no such card", "hello"
def mute(turn): return turn.hand[0], ""

class Passer:
    def act(self, view): return Stop()

class Scribbler:
    def __init__(self, rng): self.rng = rng
    def act(self, view): return Reasoned(view.random_move(self.rng, lambda: "love"), {"x": sys})

def novel(turn):
    clue = turn.rng.choice(novel.clues)
    card = turn.hand[turn.fit([clue]).argmax()]
    assert "torch" not in sys.modules
    return card, clue

novel.clues = ["the day the kettle forgave us", "nine reasons to leave the harbour"]
"""


@pytest.fixture(autouse=True)
def culprits(arena):
    arena.write("c.py", CULPRITS)


@pytest.mark.parametrize(
    ("name", "game", "said"),
    [
        ("stuck", "odyssey", "hung: no answer in 0.5 s"),
        ("quitter", "odyssey", "exited"),
        ("cheat", "odyssey", "made an illegal move: The card 'no such card'"),
        ("mute", "odyssey", "made an illegal move: A clue cannot be empty"),
        ("Scribbler", "odyssey", "raised: TypeError"),
        ("Passer", "dibs", "made an illegal move"),
    ],
)
def test_too_many_failures_stop_the_run_and_name_the_bot(arena, name, game, said):
    with pytest.raises(HalfsaidError, match=f"too many deals failed .*c.py:{name} {said}"):
        arena.run(f"balanced,c.py:{name}", 10**4, game=game, time_limit=0.5, max_failures=0)
    log = Path("out/failures.log").read_text(encoding="utf-8")
    assert f"c.py:{name} {said}" in log and ", line " in log
    assert arena.stored(table="failures") == 1


def test_a_failed_deal_is_left_out_whole_and_can_be_tried_again(arena, typed):
    options = {"bots": "c.py:flaky,balanced,literal,vague", "games": 120, "max_failures": 99}
    summary = arena.run(**options, progress=arena.notices)
    typed(summary, Summary)
    (failure,) = summary["failures"]
    assert (failure["bot"], failure["kind"]) == ("c.py:flaky", "raised")
    assert "c.py:flaky raised: ValueError" in arena.notices.said[0]
    assert 0 < summary["games"] == 120 - 4 * failure["count"] == len(arena.rows()) / 4
    assert failure["first_game"] // 4 not in {int(row["game"]) // 4 for row in arena.rows()}
    assert arena.stored() > summary["games"]
    assert "<b>" not in Path("out/report.html").read_text(encoding="utf-8")
    assert arena.run(**options, out="again", workers=2) == summary
    arena.write("mended", "")
    assert arena.run(**options) == summary
    assert arena.run(**options, retry_failed=True)["games"] == 120
    assert not Path("out/failures.log").exists()


def test_declared_clues_need_no_encoder_in_a_worker(arena, monkeypatch):
    def with_cold_workers(*arguments, **options):
        monkeypatch.setenv("HALFSAID_HOME", str(arena.folder / "cold"))
        return dispatch(*arguments, **options)

    dispatch = run.dispatch
    monkeypatch.setattr(run, "dispatch", with_cold_workers)
    assert arena.run("c.py:novel,balanced", max_failures=0)["games"] == 8


def test_an_undeclared_clue_is_embedded_outside_the_time_limit(arena):
    arena.write("new.py", f"def f(t): return t.hand[t.fit(['{uuid.uuid4()}']).argmax()], 'love'")
    assert arena.run("new.py:f,balanced", 1, time_limit=2, max_failures=0)["games"] == 1


def test_a_strategy_may_print_and_a_replay_does_not_run_it(arena, capfd):
    assert arena.run("c:fine,random", keep_records="none")["games"] == 8
    printed, said = capfd.readouterr()
    assert not printed and "thinking" in said
    with pytest.raises(HalfsaidError, match=r"was not kept .* does not run c:fine"):
        stored_record(Path("out"), 0)


@pytest.mark.parametrize(
    ("source", "game", "cause"),
    [
        ("import os; os._exit(1)", "odyssey", "bad.py:f crashed"),
        ("def f(turn): pass\nf.clues = 'one'", "odyssey", "must be a list of strings"),
        ("def f(turn): pass", "dibs", "needs a whole bot"),
    ],
)
def test_what_cannot_be_seated_is_refused_before_any_game(arena, source, game, cause):
    arena.write("bad.py", source)
    with pytest.raises(HalfsaidError, match=cause):
        arena.run("bad.py:f", game=game)
    assert not Path("out").exists()


def test_escapes_reach_neither_the_log_nor_the_terminal(arena, command):
    with pytest.raises(HalfsaidError, match="too many deals failed"):
        arena.run("c.py:loud", games=1)
    log = Path("out/failures.log").read_text("utf-8")
    assert "\x1b" not in log and r"\x1b[2Jcard.png" in log
    assert r"Cannot read \x1b[2J.toml" in command("tournament", "\x1b[2J.toml")[2]
