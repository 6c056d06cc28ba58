import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from halfsaid import __version__
from halfsaid.cards.decks import load_deck

SMALL = ("--model", "notes", "--encoder", "small")
HAND = "snowman-holiday;fox-court;whale-library;wolf-stairs"


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "halfsaid", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "faiss", "numpy", "transformers"}


def test_version_and_doctor(command):
    assert command("--version")[:2] == (0, f"halfsaid {__version__}\n")
    code, out, _ = command("doctor")
    assert code == 0
    assert all(word in out for word in ("torch", "device", "cache", "all-mpnet-base-v2"))


def test_the_shell_completes_commands(command, monkeypatch):
    monkeypatch.setenv("_HALFSAID_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "halfsaid gu")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert command()[:2] == (0, "guess\n")


def test_score_answers_every_line(command, tmp_path):
    played = {
        "game": "dixit",
        "players": list("abcd"),
        "storyteller": "a",
        "cards": {player: [player * 2] for player in "abcd"},
        "votes": {"b": ["aa"], "c": ["bb"], "d": ["bb"]},
    }
    legal = write(tmp_path / "legal.jsonl", json.dumps(played) + "\n")
    assert command("score", legal)[:2] == (0, '{"points": {"a": 3, "b": 5, "c": 0, "d": 0}}\n')
    mixed = write(tmp_path / "mixed.jsonl", f'{{\n{json.dumps(played)}\n{{"a": 1, "a": 2}}\n')
    code, out, _ = command("score", mixed)
    assert (code, [next(iter(line)) for line in lines(out)]) == (1, ["error", "points", "error"])


def test_guess_never_reads_the_answers(command, tmp_path):
    marked = f"clue,table,target,votes,explanation\nbooks,{HAND},whale-library,0;1;2;0,a fox\n"
    results = []
    for text in (marked, f"clue,table\nbooks,{HAND}\n"):
        rounds, out = write(tmp_path / "rounds.csv", text), tmp_path / "out.jsonl"
        code, said, _ = command("guess", rounds, "--out", out, *SMALL)
        assert (code, "Seat accuracy  1.000" in said) == (0, text is marked)
        results += lines(out.read_text("utf-8"))
    assert results[0] == results[1]
    assert sum(results[0]["chance"]) == pytest.approx(1)


def test_learn_writes_a_memory_that_guess_uses(command, tmp_path):
    rounds = write(
        tmp_path / "r.csv",
        "clue,table,target\n"
        + f"zzyzx,{HAND},wolf-stairs\n" * 500
        + f"plugh,{HAND},fox-court\n" * 500,
    )
    assert command("learn", rounds, "--out", tmp_path / "memory", *SMALL)[0] == 0
    _, said, _ = command("guess", rounds, "--memory", tmp_path / "memory", *SMALL)
    assert "memory (1,000 rounds" in said
    assert "Seat accuracy  1.000" in said


def test_tell_is_seeded_and_takes_a_users_strategy(command, tmp_path):
    hands = write(tmp_path / "hands.csv", "hand\n" + f"{HAND}\n" * 5)
    first, again, other = (command("tell", hands, "--seed", seed, *SMALL)[1] for seed in (1, 1, 2))
    assert first == again != other
    assert all(line["card"] in HAND and 0 < line["predicted_share"] < 1 for line in lines(first))
    mine = write(tmp_path / "mine.py", "def first(turn):\n    return turn.hand[0], 'melting'\n")
    told = lines(command("tell", hands, "--strategy", f"{mine}:first", *SMALL)[1])[0]
    assert (told["card"], told["clue"]) == ("snowman-holiday", "melting")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("tell", "{table}", "--players", "2"), "3 to 12"),
        (("tell", "{table}", "--strategy", "clever", *SMALL), "balanced"),
        (("guess", "{table}", "--out", "{table}"), "also an input"),
        (("guess", "{table}", "--device", "abacus", *SMALL), "abacus"),
        (("guess", "{table}", "--memory", "{table}"), "not a memory"),
        (("guess", "nowhere.csv"), "nowhere.csv"),
        (("learn", "{table}", "--out", "memory"), "target"),
    ],
)
def test_a_mistake_gets_one_message(command, tmp_path, arguments, cause):
    table = write(tmp_path / "table.csv", f"clue,table,hand\nbooks,{HAND},{HAND}\n")
    code, out, err = command(*(argument.format(table=table) for argument in arguments))
    assert (code, out, err.count("Error:")) == (1, "", 1)
    assert cause in err


def test_deck_check_fails_only_for_what_stops_play(command, tmp_path):
    folder = tmp_path / "deck"
    assert command("deck", "export", folder)[0] == 0
    Image.open(folder / "fox-court.webp").resize((300, 450)).save(folder / "copy.jpg")
    code, out, _ = command("deck", "check", folder)
    assert (code, out.count("near-duplicate")) == (0, 1)
    assert "copy.jpg and fox-court.webp" in out
    assert "up to 12 players" in out
    shutil.copy(folder / "cards.csv", folder / "broken.png")
    code, out, _ = command("deck", "check", folder)
    assert (code, "broken.png" in out) == (1, True)


def test_deck_sheet(command, bare_deck, tmp_path):
    assert command("deck", "sheet", "--deck", bare_deck, "--out", tmp_path / "sheet.png")[0] == 0
    assert min(Image.open(tmp_path / "sheet.png").size) > 300


def test_the_built_in_deck_is_whole():
    deck = load_deck()
    assert len(deck) == 84
    assert all(len(set(card.notes.themes)) >= 40 for card in deck)
    assert all(len(card.second_notes.themes) == 10 for card in deck)
