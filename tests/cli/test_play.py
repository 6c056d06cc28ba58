import shutil
import subprocess
import sys

import httpx
import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.hosting import saved_games
from tests.cli.person import QUICK, halfsaid, play

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def small_deck(tmp_path):
    (folder := tmp_path / "small").mkdir()
    for card in load_deck().cards[:10]:
        shutil.copy(card.path, folder)
    # On an empty cache, checking the pictures would print a line of progress before the error.
    load_deck(folder)
    return folder


@pytest.mark.parametrize("mode", ["--terminal", "--no-browser"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--game chess", "no game called 'chess'"),
        ("--game team --players 7", "6, 8, 10 or 12"),
        ("--players 0", "not 0"),
        ("--game party --lone-finder", "cannot be changed in Party"),
        ("--bots hard,clever", "'clever'"),
        ("--bots hard,", "commas"),
        ("--bots a,b,c,d", "seats for 3"),
        ("--bots generative", "--llm-url"),
        ("--game dibs --bots literal", "'literal'"),
        ("--bots hard --strength easy", "not both"),
        ("--referee-ties", "--game dibs"),
        ("--resume last", "no saved game"),
        ("--resume 12345678", "'12345678'"),
        ("--resume last --players 5", "cannot change"),
        ("--deck nowhere", "no deck at"),
        ("--deck SMALL", "at least 25 cards"),
        ("--memory nowhere", "no memory at"),
        ("--clues-file nowhere", "nowhere"),
        ("--game dibs --things-file nowhere", "nowhere"),
    ],
)
def test_a_mistake_gets_one_error_up_front(mode, options, cause, small_deck, monkeypatch):
    monkeypatch.setattr("halfsaid.web.serve.serve", lambda **_: pytest.fail("It was served."))
    run = halfsaid(mode, *(small_deck if word == "SMALL" else word for word in options.split()))
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert cause in run.err
    assert not saved_games()


def test_the_browser_is_told_only_what_was_chosen(monkeypatch):
    calls = []
    monkeypatch.setattr("halfsaid.web.serve.serve", lambda **given: calls.append(given))
    halfsaid()
    halfsaid("play", "--game", "odyssey", "--strength", "hard", "--seed", 0, "--no-browser")
    plain, chosen = calls
    assert (plain["rules"], plain["bots"], plain["open_browser"]) == (None, None, True)
    assert (chosen["rules"].players, chosen["bots"], chosen["seed"]) == (5, ["hard"], 0)
    assert not chosen["open_browser"]


@pytest.mark.model
def test_the_browser_gets_the_address_of_a_terminal_game():
    play("--first", 0)
    command = [sys.executable, "-m", "halfsaid", "--no-browser", "--resume", "last", *QUICK]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = server.stdout.readline().strip()
            assert url.endswith(f"/#/game/{saved_games()[0].id}")
            assert httpx.get(url, trust_env=False, timeout=60).status_code == 200
        finally:
            server.kill()


def test_the_checks_import_no_model():
    code = (
        "import sys, halfsaid.cli.app; light = 'numpy' not in sys.modules;"
        "from halfsaid.agent.families import *; check_table(Rules(), Setup(), ['hard']);"
        "sys.exit(not light or bool({'torch', 'faiss', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
