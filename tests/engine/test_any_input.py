"""Whatever data comes in, only a HalfsaidError comes out.

Wholly random data is refused at the first check, so these also damage sound data in one place.
Sound data itself must be accepted, or refusing everything would pass.
"""

import copy
import json
from contextlib import nullcontext, suppress
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from halfsaid.engine import GAMES, Match, Move, Record
from halfsaid.engine.outside_round import tally
from halfsaid.errors import HalfsaidError
from tests.engine.tables import all_cards
from tests.engine.test_outside_round import LEGAL

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORDS = [json.loads((FIXTURES / f"record-1-{game}.json").read_bytes()) for game in GAMES]
MOVES = list({e["move"]["type"]: e["move"] for r in RECORDS for e in r["moves"]}.values())
ROUNDS = [data for data, _ in LEGAL.values()]

WORDS = st.sampled_from(["", "a", "b", "A", "B", "referee", "type", "red", "\ud800", *GAMES])
ATOMS = st.none() | st.booleans() | st.integers(-1, 17) | st.integers() | st.floats() | WORDS
JSON = ATOMS | st.lists(ATOMS | st.lists(ATOMS, max_size=2), max_size=3)
JSON |= st.dictionaries(WORDS, JSON, max_size=2) | st.text(max_size=5)


@st.composite
def damaged(draw, sound):
    data = copy.copy(sound[draw(st.integers(0, len(sound) - 1))])
    part = data
    while True:
        key = draw(st.sampled_from(sorted(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and draw(st.integers(0, 4))):
            break
        part[key] = copy.copy(part[key])
        part = part[key]
    if draw(st.integers(0, 4)):
        part[key] = draw(JSON)
    else:
        del part[key]
    return data


def always_with(sound):
    """Runs a property on each of these too, and there lets no refusal pass."""

    def decorate(test):
        for data in sound:
            test = example(data=data, refusal=nullcontext())(test)
        return test

    return decorate


ALLOWED = st.just(suppress(HalfsaidError))


@settings(max_examples=120)
@given(data=damaged(RECORDS), refusal=ALLOWED)
@always_with(RECORDS)
def test_a_record_is_refused_or_replays_and_saves_again(data, refusal):
    with refusal:
        match = Match.replay(Record.loads(json.dumps(data)))
        assert len(json.loads(match.record.dumps())["moves"]) == len(data["moves"])
        assert all_cards(match) == sorted(data["cards"])


@settings(max_examples=50)
@given(st.binary(max_size=20) | JSON.map(json.dumps))
def test_noise_is_never_a_record(text):
    with suppress(HalfsaidError):
        raise AssertionError(f"This was read: {Record.loads(text)}")


@settings(max_examples=200)
@given(data=damaged(MOVES) | JSON, refusal=ALLOWED)
@always_with(MOVES)
def test_a_move_is_refused_or_read_faithfully(data, refusal):
    with refusal:
        assert Move.from_json(data).to_json().items() >= data.items()


@settings(max_examples=200)
@given(data=damaged(ROUNDS) | JSON, refusal=ALLOWED)
@always_with(ROUNDS)
def test_a_round_is_refused_or_scored_for_every_player(data, refusal):
    with refusal:
        points = tally(data)
        assert list(points) == data["players"]
        assert min(points.values()) >= 0
