import os
import signal
from pathlib import Path

import pytest

from halfsaid.agent.setup import Setup
from halfsaid.errors import HalfsaidError

# Slow while a file says so, to leave time for an interruption; and it draws on global chance.
DAWDLER = """
import os, random, time

def tell(turn):
    time.sleep(0.05 * os.path.exists("slowly"))
    return random.choice(turn.hand), turn.bank[random.randrange(50)]
"""


def test_workers_and_extension_change_no_byte(arena):
    bots = "balanced,literal,vague,random,band"
    whole = arena.run(bots, 203, "whole")
    arena.run(bots, 10, workers=2)
    assert arena.run(bots, 203, workers=3, keep_records="none") == whole
    assert arena.csv() == arena.csv("whole")
    arena.run(bots, 203, "other", seed=1)
    assert arena.csv("other") != arena.csv()


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_ctrl_c_and_kills_change_no_byte(arena):
    arena.write("dawdler.py", DAWDLER)
    arena.run("dawdler.py:tell,balanced", 200, "whole")
    arena.write("slowly", "")
    command = ["--bots", "dawdler.py:tell,balanced", "--games", "200", "--out", "out"]

    first = arena.start(*command, "--workers", "2", start_new_session=True)
    arena.wait_for(arena.stored, first)
    with pytest.raises(HalfsaidError, match="already running"):
        arena.run("dawdler.py:tell,balanced", 200)
    os.killpg(first.pid, signal.SIGINT)
    said = first.communicate()[1]
    assert first.returncode == 130
    assert "the same command resumes" in said and "Traceback" not in said

    kept, second = arena.stored(), arena.start(*command, "--workers", "1")
    arena.wait_for(lambda: arena.stored() > kept, second)
    kept = arena.stored()
    second.children()[0].kill()
    arena.wait_for(lambda: arena.stored() > kept + 4, second)
    workers = second.children()
    second.kill()
    # The pipes close only when the orphans have gone too.
    second.communicate(timeout=60)
    assert workers and second.returncode == -signal.SIGKILL
    assert arena.stored() < 200

    Path("slowly").unlink()
    assert arena.run("dawdler.py:tell,balanced", 200, workers=2)["failed_deals"] == 0
    assert arena.csv() == arena.csv("whole")


def test_other_settings_are_refused_and_sources_are_kept_to(arena):
    began = arena.run()
    before = arena.csv()
    arena.write("clues.txt", "a clue of my own")
    for options, cause in [
        ({"seed": 5}, r"--seed 0 \(not 5\)"),
        ({"bots": "random,balanced"}, "--bots balanced,random"),
        ({"players": 5}, "--players 4"),
        ({"variants": {"lone_finder": True}}, "--lone-finder off"),
        ({"games": 7}, "cannot be lowered"),
        ({"setup": Setup(clues_file="clues.txt", only_clues_file=True)}, "--clues-file unset"),
    ]:
        with pytest.raises(HalfsaidError, match=cause):
            arena.run(**options)
    assert arena.csv() == before
    assert arena.run(games=12, setup=Setup())["sources"] == began["sources"]


def test_an_edit_to_a_strategys_neighbour_is_refused(arena):
    arena.write("mine/a.py", "def f(turn):\n import b\n return turn.hand[b.AT], turn.bank[0]")
    arena.write("mine/b.py", "AT = 0")
    assert arena.run("mine/a.py:f")["games"] == 8
    arena.write("mine/b.py", "AT = 1")
    with pytest.raises(HalfsaidError, match=r"mine/a.py:f has been edited since \(b.py changed"):
        arena.run("mine/a.py:f", 12)
    arena.write("mine/b.py", "AT = 0")
    assert arena.run("mine/a.py:f", 12)["games"] == 12


def test_a_strategy_that_finished_no_game_may_be_mended(arena):
    arena.write("mine.py", "def f(turn): return turn.hand[0], turn.bnak[0]")
    with pytest.raises(HalfsaidError, match="bnak"):
        arena.run("mine.py:f")
    arena.write("mine.py", "def f(turn): return turn.hand[0], turn.bank[0]")
    assert arena.run("mine.py:f")["games"] == 8
    assert arena.run("mine.py:f", 12)["failed_deals"] == 0


def test_a_game_is_played_again_with_a_deck_that_has_moved(arena, command):
    assert command("deck", "export", "here")[0] == 0
    arena.run(setup=Setup(deck="here", model="notes", encoder="small"), keep_records="none")
    (arena.folder / "here").rename("there")
    code, shown, _ = command("replay", "out", "--game", 1, "--deck", "there")
    assert code == 0
    assert "Game over" in shown


def test_what_a_game_does_not_use_is_said(arena):
    summary = arena.run(game="party", players=6, games=1, progress=arena.notices)
    assert "no clue strategy is called" in summary["caveat"]
    arena.run(game="dibs", out="dibs", setup=Setup(memory="mine"), progress=arena.notices)
    assert "no clue strategy is called" in arena.notices.said[0]
    assert arena.notices.said[1:] == ["--memory is not used in Ultimate Dibs."]
