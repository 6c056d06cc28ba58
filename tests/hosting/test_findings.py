"""Storytellers that get to know the table."""

import random
from statistics import fmean

import pytest

from halfsaid.agent.dixit.adapting import aim_after
from halfsaid.engine import Rules, Tell, Vote
from halfsaid.hosting import Session, findings, impressions
from halfsaid.hosting.characters import Character
from halfsaid.hosting.seating import Occupant, Seating
from halfsaid.models import tuning

pytestmark = pytest.mark.usefixtures("home")

RULES = Rules("dixit", 5, first=1, rounds=4)


def play(session, kit, knack, seats=(0,)):
    """People for whom the storyteller's card fits better by `knack`. Returns what they found."""
    rng, found = random.Random(session.id), []
    while session.answer() or not session.is_over:
        for seat in seats:
            snapshot = session.snapshot(seat=seat)
            if seat not in (view := snapshot.view).due:
                continue
            move = view.random_move(rng, lambda: "nostalgia")
            if view.phase == "vote":
                told = tellings(session)[-1].move.card
                tastes = kit.tastes("normal", len(found) + session._match.record.seed)
                fits = tastes.for_voting(view.clue, view.votable)
                sensed = dict(zip(view.votable, fits, strict=True))
                sensed[told] += knack
                move = Vote((max(sensed, key=sensed.get),))
                found.append(move.cards == (told,))
            session.move(move, snapshot.state, seat)
    return found


def tellings(session):
    return [entry for entry in session._match.record.entries if isinstance(entry.move, Tell)]


def lines(session):
    return {entry.note.get("adapted") for entry in tellings(session) if entry.note}


@pytest.mark.parametrize(("knack", "line"), [(-1.0, "plainer"), (1.1, "subtler")])
def test_a_weak_and_a_strong_player_are_brought_towards_a_half(kits, knack, line):
    kit, found = kits["dixit"], []
    for seed in range(24):
        session = Session.start(RULES, kit, seed=seed)
        found += play(session, kit, knack)
    assert lines(session) == {line}
    assert findings.of_deck(kit.deck) == found
    assert 0.35 < fmean(found[32:]) < 0.68


def test_the_switch_and_a_wipe_cover_it(kits):
    kit = kits["dixit"]

    def said():
        play(session := Session.start(RULES, kit, seed=1), kit, knack=99)
        return lines(session)

    assert said() == {None, "subtler"}
    impressions.switch(False)
    assert said() == {None}
    assert len(findings.of_deck(kit.deck)) == 4
    impressions.switch(True)
    assert said() == {"subtler"}
    for wiped in (kit.deck, None):
        impressions.wipe(wiped)
        assert findings.of_deck(kit.deck) == []
        assert said() == {None, "subtler"}


@pytest.mark.parametrize("bot", ["easy", "balanced"])
def test_other_bots_neither_adapt_nor_count(kits, bot):
    kit = kits["dixit"]
    play(Session.start(RULES, kit, seed=1), kit, knack=99)
    play(session := Session.start(RULES, kit, bots=[bot], seed=2), kit, knack=99)
    assert lines(session) == {None}
    assert len(findings.of_deck(kit.deck)) == 4


def test_with_guests_it_lasts_for_the_table_and_is_not_stored_for_the_host(kits):
    kit = kits["dixit"]
    play(Session.start(RULES, kit, seed=1), kit, knack=-99)
    host = Occupant("host", Character("Host", "star"))
    guest = Occupant("guest", Character("Guest", "owl"))
    seating = Seating((host, *[Occupant("bot")] * 3, guest), has_begun=True)
    first = Session.start(RULES, kit, seed=2, seating=seating)
    play(first, kit, knack=99, seats=(0, 4))
    assert lines(first) == {None, "subtler"}
    assert first.findings() == [1, 1, 1]
    second = Session.start(RULES, kit, seating=seating)
    second.earlier_findings = first.findings()
    second.answer()
    assert lines(second) == {"subtler"}
    assert findings.of_deck(kit.deck) == [0, 0, 0, 0]


def test_the_aim_keeps_within_its_limits_and_comes_back():
    assert aim_after([1] * 200) == tuning.SUBTLEST_AIM
    assert aim_after([0] * 200) == tuning.PLAINEST_AIM
    assert aim_after([0] * 200 + [1] * 40) < tuning.AIM
