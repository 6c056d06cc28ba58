import pytest

from halfsaid.errors import HalfsaidError

BOT = """
from pathlib import Path
HERE = Path(__file__).parent
{loading}
def f(turn):
    {playing}
    return turn.hand[0], turn.bank[0]
"""


@pytest.mark.parametrize(
    ("file", "loading", "playing"),
    [
        ("mine/w.txt", "(HERE / 'w.txt').read_text()", ""),
        ("mine/runs/7.bin", "", "(HERE / 'runs' / f'{3 + 4}.bin').read_bytes()"),
        ("checkpoints/w.txt", "", "open('checkpoints/w.txt').close()"),
        # Compiled code reads such a file, unseen by Python.
        ("mine/w.safetensors", "WEIGHTS = HERE / 'w.safetensors'", ""),
    ],
)
def test_retrained_weights_are_not_mixed_in(arena, file, loading, playing):
    arena.write("mine/bot.py", BOT.format(loading=loading, playing=playing))
    arena.write(file, "1")
    arena.run("mine/bot.py:f", 4)
    arena.write(file, "2")
    with pytest.raises(HalfsaidError, match=f"edited since .*{file.partition('/')[2]} changed"):
        arena.run("mine/bot.py:f", 8)
    arena.write(file, "1")
    arena.write("mine/diary.txt", "never read")
    assert arena.run("mine/bot.py:f", 8)["games"] == 8


def test_weights_that_change_during_a_run_stop_it(arena):
    # The fortieth clue has another process do the retraining.
    retrain = 'subprocess.run([sys.executable, \'-c\', \'open("w.txt", "w").write("22")\'])'
    playing = f"(HERE / 'w.txt').read_text(); next(calls) == 40 and {retrain}"
    loading = "import itertools, subprocess, sys; calls = itertools.count()"
    arena.write("bot.py", BOT.format(loading=loading, playing=playing))
    arena.write("w.txt", "1")
    with pytest.raises(HalfsaidError, match=r"changed during the tournament \(w.txt changed"):
        arena.run("bot.py:f", 40)
    assert arena.stored() < 10


def test_a_bots_own_log_may_change(arena):
    playing = "print(len(LOG.read_text()), file=LOG.open('a'), flush=True)"
    arena.write(
        "bot.py", BOT.format(loading="LOG = HERE / 'log'; LOG.read_text()", playing=playing)
    )
    arena.write("log", "")
    arena.run("bot.py:f", 4)
    settings = arena.run("bot.py:f", 8)["settings"]
    assert list(settings["strategies"]["bot.py:f"]) == ["bot.py"]


LATEST = """
from pathlib import Path
def f(turn):
    card, latest = turn.hand[0], max(Path("checkpoints").iterdir())
    return card, turn.best(card)[0] if latest.read_text() == "trained" else turn.bank[0]
"""


def test_a_newer_checkpoint_is_not_mixed_in(arena):
    arena.write("bot.py", LATEST)
    arena.write("checkpoints/1", "untrained")
    arena.run("bot.py:f,random", 4)
    arena.write("checkpoints/2", "trained")
    with pytest.raises(HalfsaidError, match="now reads checkpoints/2, and plays differently"):
        arena.run("bot.py:f,random", 8)
    assert arena.stored() == 4
    arena.write("checkpoints/2", "untrained")
    assert arena.run("bot.py:f,random", 8)["games"] == 8
