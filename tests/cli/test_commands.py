import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from halfsaid import __version__
from halfsaid.cards.decks import load_deck
from halfsaid.models.memory.stored import Memory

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


@pytest.mark.slow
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
    code, out, err = command("score", write(tmp_path / "empty.jsonl", ""))
    assert (code, out, "no rounds" in err) == (0, "", True)


@pytest.mark.model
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


@pytest.mark.model
def test_learn_writes_a_memory_that_guess_uses(command, tmp_path):
    rounds = write(
        tmp_path / "r.csv",
        "clue,table,target\n"
        + f"zzyzx,{HAND},wolf-stairs\n" * 500
        + f"plugh,{HAND},fox-court\n" * 500,
    )
    code, _, notices = command("learn", rounds, "--out", tmp_path / "memory", "--encoder", "small")
    assert code == 0
    assert "count again: 998 rounds" in notices
    _, said, notices = command("guess", rounds, "--memory", tmp_path / "memory", *SMALL)
    assert "holds the clues of 1,000 of these rounds" in notices
    assert "memory (1,000 rounds" in said
    assert "Seat accuracy  1.000" in said


@pytest.mark.model
def test_tell_is_seeded_and_takes_a_users_strategy(command, tmp_path):
    hands = write(tmp_path / "hands.csv", "hand\n" + f"{HAND}\n" * 5)
    first, again, other = (command("tell", hands, "--seed", seed, *SMALL)[1] for seed in (1, 1, 2))
    assert first == again != other
    assert all(line["card"] in HAND and 0 < line["predicted_share"] < 1 for line in lines(first))
    mine = write(tmp_path / "mine.py", "def first(turn):\n    return turn.hand[0], 'melting'\n")
    told = lines(command("tell", hands, "--strategy", f"{mine}:first", *SMALL)[1])[0]
    assert (told["card"], told["clue"]) == ("snowman-holiday", "melting")


@pytest.mark.model
def test_what_a_strategy_prints_is_not_a_result(command, tmp_path):
    hands = write(tmp_path / "hands.csv", f"hand\n{HAND}\n")
    code = (
        "print('loaded')\ndef loud(turn):\n    print('hmm')\n    return turn.hand[0], 'melting'\n"
    )
    strategy = f"{write(tmp_path / 'loud.py', code)}:loud"
    _, out, err = command("tell", hands, "--strategy", strategy, *SMALL)
    assert [line["clue"] for line in lines(out)] == ["melting"]
    assert "hmm" in err


@pytest.mark.model
@pytest.mark.parametrize(
    ("body", "cause"), [("raise SystemExit", "SystemExit"), ("return turn.hand[0], ''", "empty")]
)
def test_a_strategy_that_tells_nothing_fails(command, tmp_path, body, cause):
    hands = write(tmp_path / "hands.csv", f"hand\n{HAND}\n")
    mute = write(tmp_path / "mute.py", f"def mute(turn):\n    {body}\n")
    code, out, err = command("tell", hands, "--strategy", f"{mute}:mute", *SMALL)
    assert (code, out) == (1, "")
    assert cause in err.partition("failed on hand 1")[2]


@pytest.mark.model
def test_a_panels_votes_are_not_taken_for_peoples(command, tmp_path):
    rows = [f"{clue},{HAND},fox-court,3;0;0;0," for clue in ("books", "melting")]
    learned = []
    for name, text in {
        "lab": "".join(f"{row}panel\n" for row in rows),
        "unvoted": "".join(f"{row.replace('3;0;0;0', '')}\n" for row in rows),
    }.items():
        rounds = write(tmp_path / f"{name}.csv", f"clue,table,target,votes,voters\n{text}")
        rounds.write_text(rounds.read_text("utf-8") + f"snow,{HAND},wolf-stairs,,\n", "utf-8")
        code, _, err = command("learn", rounds, "--out", tmp_path / name, "--encoder", "small")
        assert (code, "left out" in err) == (0, name == "lab")
        learned.append(Memory.load(tmp_path / name).weights.tolist())
    assert learned[0] == learned[1]
    assert "People" not in command("guess", tmp_path / "lab.csv", *SMALL)[1]


@pytest.mark.model
def test_one_round_has_no_interval(command, tmp_path):
    rounds = write(tmp_path / "r.csv", f"clue,table,target\nbooks,{HAND},whale-library\n")
    assert "Seat accuracy  1.000 (1 round)" in command("guess", rounds, *SMALL)[1]


@pytest.mark.model
def test_out_is_written_through_a_link(command, tmp_path):
    rounds = write(tmp_path / "r.csv", f"clue,table\nbooks,{HAND}\n")
    real, link = write(tmp_path / "real", "old"), tmp_path / "link"
    link.symlink_to(real)
    assert command("guess", rounds, "--out", link, *SMALL)[0] == 0
    assert link.is_symlink()
    assert len(lines(real.read_text("utf-8"))[0]["chance"]) == 4


@pytest.mark.model
def test_out_may_be_where_standard_output_goes(tmp_path):
    pairs = write(tmp_path / "pairs.csv", "thing,category\nowl,can fly\n")
    log, link = write(tmp_path / "log", '"earlier"\n'), tmp_path / "stdout"
    link.symlink_to(log)
    with log.open("ab") as file:
        command = [sys.executable, "-m", "halfsaid", "judge", pairs, "--out", link]
        subprocess.run(command, stdout=file, check=True)
    earlier, judged = lines(log.read_text("utf-8"))
    assert (earlier, judged["thing"]) == ("earlier", "owl")


@pytest.mark.model
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("tell", "{table}", "--players", "2"), "3 to 12"),
        (("tell", "{table}", "--strategy", "clever", *SMALL), "balanced"),
        (("guess", "{table}", "--out", "{table}"), "also an input"),
        (("guess", "{table}", "--device", "abacus", *SMALL), "abacus"),
        (("guess", "{table}", "--memory", "{table}"), "not a memory"),
        (("guess", "{table}", "--out", "{table}/a/out"), "table.csv is not a folder"),
        (("tell", "{table}", "--strategy", "clever", "--model", "./gone"), "balanced"),
        (("guess", "{table}", "--deck", "~old-deck"), "no deck at"),
        (("guess", "{table}", "--model", "~old-model"), "no model folder"),
        (("guess", "{table}", "--model", ""), "no model folder"),
        (("guess", "nowhere.csv"), "nowhere.csv"),
        (("learn", "{table}", "--out", "memory"), "target"),
    ],
)
def test_a_mistake_gets_one_message(command, tmp_path, arguments, cause):
    table = write(tmp_path / "table.csv", f"clue,table,hand\nbooks,{HAND},{HAND}\n")
    code, out, err = command(*(argument.format(table=table) for argument in arguments))
    assert (code, out, err.count("Error:")) == (1, "", 1)
    assert cause in err


@pytest.mark.slow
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
    assert (code, "broken.png" in out) == (0, True)
    (folder / "cards.csv").write_text("no header here", "utf-8")
    code, out, _ = command("deck", "check", folder)
    assert (code, "cards.csv" in out) == (1, True)


def test_deck_sheet(command, bare_deck, tmp_path):
    assert command("deck", "sheet", "--deck", bare_deck, "--out", tmp_path / "sheet.png")[0] == 0
    assert min(Image.open(tmp_path / "sheet.png").size) > 300


def test_the_built_in_deck_is_whole():
    deck = load_deck()
    assert len(deck) == 84
    assert all(card.notes.description and card.second_notes.description for card in deck)
