"""saves, memory and replay."""

import csv
import json
from pathlib import Path

import pytest

from halfsaid.cards.decks import load_deck
from halfsaid.cards.writing.export import export_deck
from halfsaid.hosting import impressions, saved_games
from halfsaid.hosting.rulings import load_rulings, remember_ruling
from tests.cli.person import QUICK, anyone, halfsaid, play

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("home")]
FIXTURES = Path(__file__).parent.parent / "fixtures"


def test_list_export_replay_and_delete(tmp_path):
    assert "no saved games" in halfsaid("saves").err
    play("--rounds", 2, "--seed", 1, then=anyone())
    play("--game", "dibs", "--first", 0)
    begun, over = saved_games()
    listing = halfsaid("saves", "list").text
    assert listing.index(begun.id) < listing.index("dibs 4 0 turn 1") < listing.index(over.id)

    file = tmp_path / "game.json"
    assert "once it is over" in halfsaid("saves", "export", begun.id, "--out", file).err
    assert not file.exists()
    halfsaid("saves", "export", over.id, "--out", file)
    assert halfsaid("saves", "export", over.id).out == file.read_text(encoding="utf-8")
    assert halfsaid("saves", "export", "last").out == file.read_text(encoding="utf-8")
    assert "Round 2" in halfsaid("replay", file).text
    assert halfsaid("replay", file).out == halfsaid("replay", over.id).out

    assert halfsaid("saves", "delete", over.id, "slip").status == 1
    assert len(saved_games()) == 2
    halfsaid("saves", "delete", over.id)
    assert saved_games() == [begun]


def test_an_export_names_no_folder_and_replays_with_its_deck(command, tmp_path):
    deck, file = tmp_path / "jo bloggs" / "holiday", tmp_path / "game.json"
    export_deck(load_deck(), deck)
    (bot := deck.parent / "mine.py").write_text("def tell(turn): return turn.hand[0], 'Märchen'")
    play("--rounds", 2, "--first", 0, "--deck", deck, "--bots", f"{bot}:tell", then=anyone())
    command("saves", "export", "last", "--out", file)
    rounds = command("saves", "export", "last", "--rounds")[1]
    assert rounds.startswith("\ufeffclue,") and "mine.py:tell" in rounds
    assert "bloggs" not in file.read_text(encoding="utf-8") + rounds
    assert "not found" not in command("replay", file)[2]
    command("saves", "delete", "last")
    assert "84 cards were not found" in command("replay", file)[2]
    deck.rename(tmp_path / "holiday")
    assert "not found" not in command("replay", file)[2]


def test_memory_is_shown_switched_and_wiped():
    tell = {"typed": ["1", "a long way home"]}
    play("--first", 0, **tell)
    (impression,) = impressions.of_deck(load_deck())
    assert f"{impression.card} told a long way home" in halfsaid("memory", "show").text

    halfsaid("memory", "off")
    play("--first", 0, **tell)
    assert "is off. It holds 1 choice " in halfsaid("memory").text
    halfsaid("memory", "on")
    play("--first", 0, **tell)
    assert impressions.count() == 2

    remember_ruling("cat", "is shiny", False)
    remember_ruling("cat", "is wet", True)
    halfsaid("memory", "forget", "A Cat", "is wet")
    assert load_rulings() == {("cat", "is shiny", "en"): False}
    assert halfsaid("memory", "forget", "cat", "is wet").status == 1
    assert halfsaid("memory", "--deck", "nowhere", "wipe").status == 1
    assert halfsaid("memory", "wipe", "--deck", "nowhere").status == 1
    halfsaid("memory", "wipe", "--rulings")
    assert (impressions.count(), load_rulings()) == (2, {})
    remember_ruling("cat", "is shiny", False)
    halfsaid("memory", "wipe", "--deck", load_deck().cards[0].path.parent)
    assert (impressions.count(), len(load_rulings())) == (0, 1)
    halfsaid("memory", "wipe")
    assert not load_rulings()


@pytest.mark.parametrize("game", ["dixit", "odyssey", "party", "team", "dibs"])
def test_a_record_replays_without_its_deck(game):
    run = halfsaid("replay", FIXTURES / f"record-1-{game}.json", "--thinking")
    assert run.status == 0 and "Game over" in run.text
    assert ("shown by name" in run.err) is (game != "dibs")


def test_whatever_a_record_says_stays_text(tmp_path):
    record = json.loads((FIXTURES / "record-1-dixit.json").read_bytes())
    names = ["\x1b[2J[red]x"] * record["rules"]["players"]
    record["about"] = {"names": names, "sources": [1, "\x1b]0;x\x07"], "setup": {"deck": "\0"}}
    for move in record["moves"]:
        move["note"] = {"aimed": "high", "passed": [3, {}], "chances": [[1], "\x1b"]}
    (file := tmp_path / "odd.json").write_text(json.dumps(record), encoding="utf-8")
    run = halfsaid("replay", file, "--thinking")
    assert run.status == 0 and "[red]x 1" in run.text and "\x1b" not in run.out


def test_what_cannot_be_replayed(tmp_path):
    (file := tmp_path / "cut.json").write_text('{"format": 1', encoding="utf-8")
    for arguments, cause in [
        ([file], "cut short"),
        (["nowhere"], "no file, folder or saved game 'nowhere'"),
        ([tmp_path], "--game N"),
        ([file, "--game", 1], "not a folder"),
        ([FIXTURES / "record-1-dixit.json", "--deck", "nowhere"], "no deck at"),
    ]:
        run = halfsaid("replay", *arguments)
        assert (run.status, run.out) == (1, "") and cause in run.err


def test_a_tournament_game_is_replayed(tmp_path):
    options = ("--players", 4, "--bots", "balanced,random", "--games", 2, "--workers", 1)
    assert (
        halfsaid("tournament", "--game", "dixit", *options, *QUICK, "--out", tmp_path / "t").status
        == 0
    )
    run = halfsaid("replay", tmp_path / "t", "--game", 1)
    ending = run.text.partition("Game over")[2]
    with (tmp_path / "t" / "games.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["game"] == "1"]
    assert len(rows) == 4
    assert all("{bot} {seat} {score} ".format(**row) in ending for row in rows)
