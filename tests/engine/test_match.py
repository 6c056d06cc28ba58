"""The match loop and its records."""

import copy
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from halfsaid.engine import (
    GAMES,
    IllegalMove,
    MalformedMove,
    Match,
    Reasoned,
    Record,
    RecordError,
    Rules,
    RulesError,
    Tell,
)
from halfsaid.engine.game import plain
from tests.engine.tables import deal, deck, played

FIXTURES = Path(__file__).parent.parent / "fixtures"


class Chancer:
    def __init__(self, note=None):
        self.rng, self.note = random.Random(0), note

    def act(self, view):
        move = view.random_move(self.rng, lambda: "rain")
        return Reasoned(move, self.note) if self.note else move


@pytest.mark.parametrize("game", GAMES)
def test_a_record_of_format_1_replays_to_its_stored_outcome(game):
    text = (FIXTURES / f"record-1-{game}.json").read_text(encoding="utf-8")
    assert json.loads(text)["format"] == 1
    record = Record.loads(text)
    assert record.rules.game == game
    assert plain(Match.replay(record).outcome()) == record.about["outcome"]


def test_a_replay_follows_the_recorded_shuffles_whatever_the_seed_now_gives():
    match = played(Rules("odyssey", 4))
    assert Match.replay(replace(match.record, seed=99)).view(0) == match.view(0)


def test_play_waits_for_a_seat_without_a_bot():
    match, bots = deal(Rules(first=1)), dict.fromkeys((1, 2, 3), Chancer())
    assert match.play(bots) is None
    assert (match.due(), match.view(0).phase) == ((0,), "give")
    assert match.play({**bots, 0: Chancer()}).reason == "the last card was drawn"


def test_notes_and_text_in_any_script_survive_saving():
    match = deal(Rules(first=0))
    match.record.about["names"] = ["Zoë"]
    match.apply(0, Tell('雨 "🌧️"\n<b>', match.view(0).hand[0]))
    match.step(1, Chancer({"fit": 0.5}))
    again = Match.replay(Record.loads(match.record.dumps().encode("utf-8")))
    assert again.record == match.record
    assert again.record.entries[1].note == {"fit": 0.5}


def test_a_note_or_a_seed_that_a_record_could_not_hold_is_refused():
    with pytest.raises(RulesError, match="seed"):
        Match(Rules(), deck(30), None)
    match = deal(Rules(first=0))
    with pytest.raises(MalformedMove, match="note"):
        match.step(0, Chancer("a hunch"))
    assert (match.due(), match.record.entries) == ((0,), [])


def test_a_copy_plays_on_without_disturbing_the_original():
    match = deal(Rules())
    twin = copy.deepcopy(match)
    for each in (twin, match):
        each.play(dict.fromkeys(range(4), Chancer()))
    assert twin.record == match.record


def test_a_replay_leaves_its_record_alone():
    record = Record.loads(played(Rules()).record.dumps())
    match = Match.replay(record, 5)
    match.record.about["names"] = ["Zoë"]
    match.play(dict.fromkeys(range(4), Chancer()))
    assert record == played(Rules()).record


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seat", [-1, 6, True, 1.0, "0", None])
def test_only_an_actor_has_a_view(game, seat):
    with pytest.raises(IllegalMove, match="no seat"):
        deal(Rules(game, 6)).view(seat)


@pytest.mark.parametrize(
    ("field", "damage", "reason"),
    [
        ("format", lambda _: 2, "Upgrade"),
        ("format", lambda _: 0, "no format 0"),
        ("seed", str, "'seed' is missing or wrong"),
        ("rules", lambda rules: rules | {"players": 9}, "3 to 6 players"),
        ("cards", lambda cards: cards[1:], "Shuffle 1 does not fit"),
        ("shuffles", lambda orders: orders[:-1], "shuffles and needs"),
        ("shuffles", lambda orders: [*orders, [0]], "shuffles and needs"),
        ("moves", lambda moves: moves[:1] + moves, "at move 2"),
        ("moves", lambda _: [{"actor": 0, "move": {"type": "cheat"}}], "no move called"),
    ],
)
def test_a_damaged_record_is_refused_with_the_cause(field, damage, reason):
    data = json.loads(played(Rules()).record.dumps())
    data[field] = damage(data[field])
    with pytest.raises(RecordError, match=reason):
        Match.replay(Record.loads(json.dumps(data)))


@pytest.mark.parametrize(
    "text", ["", '{"format":1,"ru', b"\xff\xfe\xfd", "[" * 100_000], ids=lambda text: len(text)
)
def test_what_is_not_json_is_refused(text):
    with pytest.raises(RecordError, match="not JSON"):
        Record.loads(text)
