import csv
from collections import Counter
from pathlib import Path

import pytest

from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_told_rounds
from halfsaid.errors import HalfsaidError

QUICK = {"setup": Setup(model="notes", encoder="spelling"), "variants": {"rounds": 3}}
FICKLE = """
import os

def tell(turn):
    if os.path.exists("broken") and turn.rng.random() < 0.2:
        raise ValueError
    return turn.hand[os.path.exists("changed")], "=1+1, \\"so\\"\\nsay I"
"""


def written(out="out"):
    return Path(out, "rounds.csv").read_bytes()


def test_rounds_add_up_to_the_scores_and_read_as_bots(arena):
    arena.write("fickle.py", FICKLE)
    arena.write("broken", "")
    summary = arena.run("fickle.py:tell,balanced", 24, write_rounds=True, **QUICK)
    assert 0 < summary["failed_deals"] < 6
    scores, seated = Counter(), {(row["game"], row["seat"]): row for row in arena.rows()}
    with Path("out/rounds.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            assert row["strategy"] == seated[row["game"], row["storyteller"]]["bot"]
            for seat, points in enumerate(row["points"].split(";")):
                scores[row["game"], str(seat)] += int(points)
    assert dict(scores) == {place: int(row["score"]) for place, row in seated.items()}
    told = read_told_rounds(Path("out/rounds.csv"), load_deck())
    assert len(told) == 3 * summary["games"]
    assert all(each.by_bot and each.round.votes is None for each in told)
    assert any(each.round.clue.startswith('=1+1, "so"') for each in told)


def test_workers_resumes_and_asking_late_change_no_byte(arena):
    arena.run(games=22, out="whole", write_rounds=True, **QUICK)
    arena.run(games=5, **QUICK)
    arena.run(games=10, keep_records="none", **QUICK)
    assert not Path("out/rounds.csv").exists()
    arena.run(games=15, write_rounds=True, **QUICK)
    arena.run(games=22, workers=2, **QUICK)
    assert written() == written("whole")


def test_rounds_that_cannot_be_had_again_are_not_made_up(arena):
    arena.write("fickle.py", FICKLE)
    arena.run("fickle.py:tell", keep_records="none", **QUICK)
    arena.write("changed", "")
    with pytest.raises(HalfsaidError, match="ends differently"):
        arena.run("fickle.py:tell", write_rounds=True, **QUICK)
    assert arena.stored(table="rounds") == 0 and not Path("out/rounds.csv").exists()


def test_a_users_own_rounds_are_not_overwritten(arena):
    arena.write("out/rounds.csv", "mine")
    with pytest.raises(HalfsaidError, match="would be overwritten"):
        arena.run(write_rounds=True)
    assert written() == b"mine"
    with pytest.raises(HalfsaidError, match="Dibs has none"):
        arena.run(game="dibs", write_rounds=True)
