import os
import re
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len

from halfsaid.cli.terminal.dibs import _objects_within
from halfsaid.engine import Give, Tell, Vote
from halfsaid.hosting import PERSON, Session, saved_games, saves
from halfsaid.hosting.rulings import load_rulings
from tests.cli.person import QUICK, anyone, halfsaid, play

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("home")]


def own_moves(kind):
    entries = saves.read(saved_games()[0].id).entries
    return [move for actor, move, _ in entries if actor == PERSON and isinstance(move, kind)]


@pytest.mark.parametrize(
    ("options", "signs"),
    [
        ("", ["Dixit for 4", "the last card was drawn", "fooled"]),
        ("--players 3 --rounds 3 --lone-finder", ["Which two cards", "And the second card?"]),
        ("--players 3 --no-three-player --target 8", ["Which card do you give", "8 points were"]),
        ("--game odyssey --players 12 --mime-and-song", ["Name two", "a single vote"]),
        ("--game party", ["before you see your hand", "(red token)", "in a crowd of"]),
        ("--game team --laps 2", ["Teams: you and Puddle;", "Who gives a card?", "Round 12 of 12"]),
        ("--game dibs --strength easy", ["Team O: you and Sage.", "LOCKED", "would win by"]),
        ("--game dibs --players 2 --no-penalty", ["put it to the vote", "The referee ruled"]),
    ],
)
def test_a_whole_game(options, signs):
    run = play(*options.split(), "--seed", 1, then=anyone())
    assert run.status == 0, run.err
    assert [sign for sign in signs if sign not in run.text] == []
    assert max(map(cell_len, run.out.splitlines())) <= 80
    assert "\x1b" not in run.out
    (saved,) = saved_games()
    assert saved.won is not None
    ending = run.text.partition("Game over")[2]
    assert re.search(rf"You[\w ,]*? {saved.scores[PERSON]} ", ending)
    assert f"halfsaid replay {saved.id}" in ending
    if saved.game != "dibs":
        assert run.text.count(": the reveal") == saved.round
    replayed = halfsaid("replay", saved.id, "--thinking")
    assert replayed.text.partition("Game over")[2] in ending
    assert "Game over" in replayed.text and re.search(r"\d%", replayed.text)


def test_the_reasons_add_up_to_the_points():
    run = play("--game", "odyssey", "--players", 7, "--rounds", 4, "--seed", 2, then=anyone())
    rows = re.findall(r"\d \+(\d) ((?:[a-z][^+]*\+\d;? )+)", run.text)
    assert len(rows) > 10
    for gained, why in rows:
        assert int(gained) == sum(map(int, re.findall(r"\+(\d)", why)))


def test_slips_are_asked_again_and_move_nothing():
    slips = ["", "0", "7", "²", "9" * 5000, "two", "1 2", "/nothing", "/look 9", "/why"]
    clues = ["", "a\x1b[2Jb", "x" * 2001, "/song la la", "/coach"]
    typed = [*slips, "1", "/back", "2", *clues, "[bold]home[/] :smile:"]
    run = play("--first", 0, "--seed", 1, typed=typed)
    assert run.status == 0
    assert run.text.count("Which card will you tell of?") == len(slips) + 2
    assert "You say: “[bold]home[/] :smile:”" in run.text
    assert "\x1b" not in run.out
    hand = Session.resume(saved_games()[0].id).snapshot(at=0).view.hand
    assert own_moves(Tell) == [Tell("[bold]home[/] :smile:", hand[1])]


def test_own_cards_get_no_vote():
    run = play("--players", 3, "--first", 1, "--seed", 1, typed=["1 1", "1 2 3", "3, 4"])
    assert "two different cards" in run.text and "no more than two" in run.text
    view = Session.resume(saved_games()[0].id).snapshot().view
    own = [str(view.table.index(card) + 1) for card in own_moves(Give)[0].cards]
    assert all(f"[{number}] Your card" in run.text for number in own)
    other = view.votable[0]
    run = play("--resume", "last", typed=[*own, str(view.table.index(other) + 1)])
    assert run.text.count("cannot vote for your own card") == 2
    assert own_moves(Vote) == [Vote((other,))]


@pytest.mark.parametrize(
    ("typed", "clue", "kind"),
    [("/sound tick", "tick", "sound"), ("/song la la", "la la", "song"), ("🌙🐺", "🌙🐺", "mime")],
)
def test_kinds_of_clue(typed, clue, kind):
    run = play("--mime-and-song", "--first", 0, typed=["1", "/mime words", typed])
    assert "emoji only" in run.text
    assert [(move.clue, move.kind) for move in own_moves(Tell)] == [(clue, kind)]


def test_coach_long_clue_and_thinking():
    long = "on and " * 100
    typed = ["1", "/coach home", long, "no", long, "yes", "/why", "/scores", "/help", "/quit", "1"]
    run = play("--first", 0, "--seed", 1, typed=typed)
    assert re.search(r"Coach: about \d+% of the table", run.text)
    assert run.text.count("will be cut short") == 2
    assert len(own_moves(Tell)) == 1 and not own_moves(Give)
    assert len(re.findall(r"\w+ weighed \[\d\] \d+%", run.text)) == 3
    # Ember has told the next clue by now, and what it hopes for is still secret.
    assert "Ember says" in run.text and "Ember expected" not in run.text
    assert "/look N Enlarge" in run.text


def test_a_resumed_game_goes_on_to_its_end():
    left = play("--game", "team", "--seed", 1, typed=["1", "1", "1"])
    (saved,) = saved_games()
    assert f"halfsaid play --terminal --resume {saved.id}" in left.text
    assert "no further" in halfsaid("replay", "last").text
    run = halfsaid("--terminal", "--resume", saved.id, then=anyone())
    assert "Game over" in run.text
    assert [(game.id, game.round) for game in saved_games()] == [(saved.id, 6)]
    assert "no unfinished game" in play("--resume", "last").err


def test_the_person_referees_a_tie():
    calls = ["/hint", "", "piano", "/hint", "17", "1 2", "/board", "stop"]
    run = play(
        "--game",
        "dibs",
        "--players",
        2,
        "--first",
        0,
        "--seed",
        1,
        "--referee-ties",
        typed=[*calls, "challenge", "vote", "maybe", "no", "yes", "stop"],
    )
    assert "Worth naming" in run.text and re.search(r"Coach: +\d+% for \[", run.text)
    assert "A tie. You referee this tie" in run.text
    assert "The referee ruled that the call stands" in run.text
    (((thing, category, _), upheld),) = load_rulings().items()
    assert upheld
    assert f"{thing} {category} yes" in halfsaid("memory").text
    # Enough to get past Ember's turn, whose thinking is secret until then.
    run = play("--resume", "last", typed=["accept", "/why"] * 16)
    assert re.search(rf"{re.escape(category)}\? Ember gave it \d+%", run.text)


def test_a_newcomer_is_introduced_warned_and_heard():
    options = ("--game", "dibs", "--players", 3, "--seed", 1)
    typed = ["Fahrrad", "change", "xqzvt", "2", "Elefant", "yes", "1", "1 I have one at home"]
    run = play(*options, typed=typed)
    assert "Your team is you and Sage" in run.text
    assert "the bots may not understand German" in run.text and "named “Fahrrad”" not in run.text
    assert "will doubt every call" in run.text and "named “xqzvt”" not in run.text
    assert "Did you mean “elephant”?" in run.text and "named “Elefant”" not in run.text
    assert run.text.count("the bots may not understand German") == 1
    assert "stood by the call. “I have one at home”" in run.text
    assert run.text.count("On your turn, name") == 1
    again = play(*options).text
    assert "Your first game" not in again and again.count("On your turn, name") == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows reads the console itself")
def test_a_plain_call_passes_unless_enter_is_pressed(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as keyboard, os.fdopen(writing, "w") as keys:
        monkeypatch.setattr("sys.stdin", keyboard)
        assert not _objects_within(0.01)
        print(file=keys, flush=True)
        assert _objects_within(60)


@pytest.mark.parametrize("how", ["end of input", "Ctrl-C"])
def test_leaving_while_the_encoder_loads(how):
    if how == "Ctrl-C" and os.name != "posix":
        pytest.skip("a process cannot be sent Ctrl-C here")
    command = [sys.executable, "-m", "halfsaid", "--terminal", *QUICK, "--first", "0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as game:
        next(line for line in game.stdout if b"will you tell of" in line)
        if how == "Ctrl-C":
            game.send_signal(signal.SIGINT)
            game.wait(60)
        out, err = game.communicate(b"\xff\xfe\n", 60)
    assert game.returncode == (130 if how == "Ctrl-C" else 0)
    assert f"--resume {saved_games()[0].id}".encode() in out
    assert b"Traceback" not in err and b"terminate" not in err
