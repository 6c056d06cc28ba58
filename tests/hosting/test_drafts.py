"""What the timer plays for a person who had begun a move."""

import pytest

from halfsaid.engine import Rules, Tell
from halfsaid.hosting import Character, Session, saves
from halfsaid.hosting.seating import Seating


@pytest.fixture
def start(kits, home):
    def start(**given):
        rules = Rules(**given)
        seating = Seating.inviting(Character("Host", "star"), rules.players, 1)
        seating = seating.with_guest(1, "token", "Ana", None)
        return Session.start(rules, kits[rules.game], seed=1, seating=seating)

    return start


def run_out(session, draft, seat=1):
    """The move that was played, and the phases in which a bot is said to have moved."""
    session.answer_for_late({seat: draft})
    record = saves.read(session.id)
    return record.entries[-1].move, [phase for *_, phase in record.about.get("stand_ins", [])]


@pytest.mark.parametrize(("clue", "kind"), [(" ", "words"), ("", "mime"), ("no emoji", "mime")])
def test_a_card_without_a_clue_that_can_be_given_gets_a_bots_clue(start, clue, kind):
    session = start(first=1, mime_and_song=True)
    card = session.snapshot(seat=1).view.hand[4]
    move, marks = run_out(session, {"type": "tell", "clue": clue, "card": card, "kind": kind})
    assert (move.card, marks) == (card, ["tell"])


def test_a_clue_without_a_card_gets_the_card_that_suits_it(start):
    session = start(first=1)
    card = session.snapshot(seat=1).view.hand[4]
    clue = session.deck[card].notes.description
    assert run_out(session, {"type": "tell", "clue": clue, "card": None}) == (
        Tell(clue, card),
        ["give"],
    )


def test_one_of_two_decoys_is_kept(start):
    session = start(players=3, first=0)
    session.move(Tell("moon", session.snapshot().view.hand[0]), 0)
    card = session.snapshot(seat=1).view.hand[4]
    move, _ = run_out(session, {"type": "give", "cards": [card]})
    assert move.cards[0] == card and len(set(move.cards)) == 2


def test_a_vote_without_the_red_token_is_kept(start):
    session = start(game="party", players=6, first=1)
    session.move(Tell("moon"), 0, seat=1)
    session.answer_for_late({0: {}, 1: {}})
    session.answer()
    card = session.snapshot(seat=1).view.table[3]
    move, marks = run_out(session, {"type": "vote", "cards": [card], "red": None})
    assert move.cards == (card,) and move.red and "vote" not in marks


def test_a_typed_thing_is_named(start):
    move, marks = run_out(start(game="dibs", first=1), {"type": "name", "thing": "teapot"})
    assert (move.thing, marks) == ("teapot", [])
    assert run_out(start(game="dibs", first=1), {"type": "name", "thing": "\ud800"})[1] == ["name"]


@pytest.mark.parametrize(
    "draft",
    [
        {},
        {"type": "vote", "cards": [["a"]]},
        {"type": "tell", "clue": 7, "card": {}},
        {"type": "tell", "clue": "a\x1b", "card": "not in the hand"},
        {"type": "tell", "clue": "\ud800"},
        {"clue": "x" * 50_000},
    ],
)
def test_a_bot_chooses_where_nothing_can_be_played(start, draft):
    assert run_out(start(first=1), draft)[1] == ["tell"]
