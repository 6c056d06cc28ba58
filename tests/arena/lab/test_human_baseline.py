import subprocess
import sys

import pytest

from halfsaid.arena.lab import Panel, Setup
from halfsaid.cards.decks import load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import read_spreadsheet, write_spreadsheet


@pytest.fixture
def rounds(tmp_path):
    """Each clue is its card's description, and one voter of three found it."""
    deck, path = load_deck(), tmp_path / "rounds.csv"
    rows = [
        (card.notes.description, ";".join(deck.ids[at : at + 4]), card.id, "1;2;0;0")
        for at, card in enumerate(deck.cards[:12])
    ]
    write_spreadsheet(path, ("clue", "table", "target", "votes"), rows)
    return path


def test_peoples_clues_are_one_more_strategy(lab, rounds, tmp_path):
    result = lab("random", rounds=rounds, out=tmp_path / "out")
    theirs = result.trials["people"]
    assert sorted(trial.card for trial in theirs) == list(result.deck.ids[:12])
    assert all(trial.clue == result.deck[trial.card].notes.description for trial in theirs)
    assert result["people"]["found_share"] > 0.8
    assert result.summary["differences"][0]["hands"] == 12
    compared = result.summary["people"]
    assert compared["people"]["found_share"] == pytest.approx(1 / 3) == compared["chance"]
    assert compared["people"]["split_rate"] == 1
    assert compared["difference"] == pytest.approx(compared["panel"]["found_share"] - 1 / 3)
    assert compared["panel"]["found_share"] > 0.8
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "The panel and people" in report
    assert "The row for people is too low" in report


def test_peoples_votes_are_not_overwritten(lab, rounds, tmp_path):
    voted = rounds.rename(tmp_path / "clues.csv").read_bytes()
    with pytest.raises(HalfsaidError, match="holds people's votes"):
        lab("random", out=tmp_path)
    assert (tmp_path / "clues.csv").read_bytes() == voted


def test_clues_csv_comes_back_with_peoples_votes_and_not_the_panels(lab, tmp_path):
    lab("literal,random", out=tmp_path)
    assert lab("random", rounds=tmp_path / "clues.csv").summary["people"] is None

    columns, voted = ("clue", "table", "target", "strategy", "votes"), []
    for row in read_spreadsheet(tmp_path / "clues.csv", columns):
        wanted = row["strategy"] == "literal"
        votes = [str(int((card == row["target"]) == wanted)) for card in row.items("table")]
        voted.append([*(row[column] for column in columns[:4]), ";".join(votes)])
    write_spreadsheet(tmp_path / "voted.csv", columns, voted)
    result = lab("random", rounds=tmp_path / "voted.csv")
    groups = result.summary["people"]["by_strategy"]
    assert {g["name"]: g["people"]["found_share"] for g in groups} == {"literal": 1, "random": 0}
    assert "people" not in result.trials


def test_a_memory_in_common_is_owned_up_to(lab, rounds, tmp_path):
    memory = tmp_path / "memory.npz"
    learn = ["learn", rounds, "--encoder", "small", "--out", memory]
    subprocess.run([sys.executable, "-m", "halfsaid", *learn], check=True)
    summary = lab(
        "random",
        rounds=rounds,
        setup=Setup(model="notes", memory=memory),
        panel=Panel(encoder="small", memory=memory),
    ).summary
    assert summary["panel"]["sources"][-1].startswith("memory")
    assert "memory" in summary["panel"]["caution"]
    assert summary["people"]["clues_in_panel_memory"] == 12


def test_the_panel_beats_chance_on_real_rounds(lab, shared_data, tmp_path):
    lines = (shared_data / "rounds-check.csv").read_text(encoding="utf-8").split("\n")
    (tmp_path / "some.csv").write_text("\n".join(lines[:601]), encoding="utf-8")
    setup = Setup(deck=shared_data / "dixit-base", model="notes", encoder="small")
    compared = lab("random", setup=setup, rounds=tmp_path / "some.csv").summary["people"]
    assert compared["panel"]["found_share_interval"][0] > compared["chance"]
    assert compared["correlation_interval"][0] > 0
