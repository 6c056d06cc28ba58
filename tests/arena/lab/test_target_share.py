import runpy
from pathlib import Path

import pytest

from halfsaid.arena.lab import Panel
from halfsaid.arena.lab.known_words import KnownWords
from halfsaid.arena.lab.target_share import Target, by_chance
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import ENCODERS

CHEATS = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "bench" / "cheats.py"))[
    "CHEATS"
]


@pytest.mark.parametrize("players", [4, 5, 8])
def test_no_cheat_is_on_target_half_as_often_as_balanced(lab, players):
    named = {"balanced": "balanced", "empty": "empty"}
    result = lab(named | CHEATS, clues=70, players=players)
    best, chance = result["balanced"]["on_target"], result.summary["chance"]
    assert best > 0.25
    assert [name for name in ("empty", *CHEATS) if 2 * result[name]["on_target"] > best] == []
    # The mix does average a half, and what the panel cannot read is found as often as by guessing.
    assert result["mix"]["found_share"] == pytest.approx(0.5, abs=0.12)
    for name in ("empty", "hmm", "gibberish"):
        assert result[name]["found_share"] == pytest.approx(chance["found_share"], abs=0.02)
        assert result[name]["points"] == pytest.approx(chance["points"], abs=0.08)
    assert any(remark.startswith("gibberish: 100% of its clues") for remark in result.remarks)


@pytest.mark.parametrize(
    ("rules", "chance", "low"),
    [
        (Rules("dixit", 3), 1 / 3, 0.4333),
        (Rules("dixit", 4), 1 / 3, 0.4333),
        (Rules("dixit", 6), 1 / 5, 0.35),
        # Two votes each.
        (Rules("odyssey", 8), 2 / 7, 0.3857),
        (Rules("team", 8), 1 / 5, 0.35),
    ],
)
def test_the_band_stays_clear_of_chance(rules, chance, low):
    assert by_chance(rules).share == pytest.approx(chance)
    assert Target.under(rules) == (low, 0.7)


@pytest.mark.parametrize(
    ("clue", "known"),
    [
        ("...", None),
        ("Hmmmm?", None),
        ("you know", None),
        ("To be or not to be", 0),
        ("xqzvbrk", 0),
        ("the xqzvbrk lighthouses", 0.5),
        ("The end of the world", 1),
        ("🐺", 1),
    ],
)
def test_the_words_that_the_panel_knows(clue, known):
    assert KnownWords(load_deck(), ENCODERS["small"]).known(clue) == known


def test_a_multilingual_panel_is_not_held_to_english():
    assert KnownWords(load_deck(), ENCODERS["multilingual"]).known("Sehnsucht") == 1


def test_luck_at_one_table_puts_no_empty_clue_on_target(lab):
    result = lab("empty", tables=1, clues=50)
    assert any(0.5 < trial.overall.share < 0.7 for trial in result.trials["empty"])
    assert result["empty"]["on_target"] == result.summary["chance"]["on_target"] == 0


def test_one_baseline(lab):
    result = lab("literal,empty,balanced", baseline="empty")
    pairs = result.summary["differences"]
    assert [(p["first"], p["second"]) for p in pairs] == [
        ("literal", "empty"),
        ("balanced", "empty"),
    ]
    gap = result["balanced"]["on_target"] - result["empty"]["on_target"]
    assert pairs[1]["on_target"] == pytest.approx(gap)
    assert "listed for their card" in " ".join(result["balanced"]["advantages"])
    assert result["empty"]["advantages"] == []
    with pytest.raises(HalfsaidError, match="--baseline must be one of literal"):
        lab("literal", baseline="empty")


def test_a_guesser_cannot_tell_the_card_by_its_place(lab):
    def first(clue, table, deck):
        return [10.0**-place for place in range(len(table))]

    result = lab("literal", panel=Panel(encoder="small", guesser=first))
    assert result["literal"]["found_share"] == pytest.approx(1 / 3, abs=0.04)
    assert result.summary["panel"]["guesser"] == "first"
    with pytest.raises(HalfsaidError, match="4 cards, but there are 1 weights"):
        lab("literal", panel=Panel(encoder="small", guesser=lambda clue, table, deck: [1]))
