import contextlib
import os
import shutil
import signal
import sqlite3
from pathlib import Path

import pytest

from halfsaid.agent.setup import Setup
from halfsaid.arena import store
from halfsaid.arena.store import stored_record
from halfsaid.arena.tournament import run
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


@pytest.fixture
def older(arena, monkeypatch):
    """Runs the command of two games that Halfsaid 0.1.0 played. No kit can be loaded."""
    Path("out").mkdir()
    shutil.copy(Path(__file__).parents[2] / "fixtures/results-1.sqlite", "out/results.sqlite")
    for module in (store, run):
        monkeypatch.delattr(module, "load_kit")
    played = {"game": "dixit", "games": 2, "variants": {"rounds": 2}}
    return lambda **options: arena.run(**played | options)


def test_an_older_versions_files_are_written_again(arena, older):
    stored = Path("out/results.sqlite").read_bytes()
    summary = older(progress=arena.notices)
    assert summary["settings"]["versions"]["halfsaid"] == "0.1.0"
    assert "Halfsaid 0.1.0 played these games" in arena.notices.said[0]
    assert arena.csv().decode().split() == [
        "game,seat,bot,score,won",
        "0,0,balanced,4,0",
        "0,1,random,4,0",
        "0,2,balanced,7,1",
        "0,3,random,3,0",
        "1,0,random,3,0",
        "1,1,balanced,6,0.5",
        "1,2,random,4,0",
        "1,3,balanced,6,0.5",
    ]
    assert "halfsaid 0.1.0" in Path("out/report.html").read_text("utf-8")
    assert Path("out/results.sqlite").read_bytes() == stored


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 3}, r"Cannot add games.*Halfsaid 0\.1\.0.*--games 2 writes its files"),
        ({"seed": 1}, r"--seed 0 \(not 1\)"),
        ({"setup": Setup(encoder="large")}, r"--encoder .* \(not large\)"),
        ({"setup": Setup(memory="mine")}, "--memory unset"),
    ],
)
def test_an_older_versions_games_are_not_added_to_or_passed_off(older, options, cause):
    with pytest.raises(HalfsaidError, match=cause):
        older(**options)


def test_an_older_versions_game_that_was_not_kept_is_not_played_again(older):
    with contextlib.closing(sqlite3.connect("out/results.sqlite")) as db, db:
        db.execute("DELETE FROM records WHERE game = 1")
    assert stored_record(Path("out"), 0).entries
    with pytest.raises(HalfsaidError, match=r"was not kept.*bots of Halfsaid 0\.1\.0"):
        stored_record(Path("out"), 1)
