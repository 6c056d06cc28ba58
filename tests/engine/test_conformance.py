"""What every game must do, at every table and in every variant."""

import json
import pickle
import random

import pytest

from halfsaid.engine import (
    REFEREE,
    Call,
    Choose,
    Confer,
    Give,
    IllegalMove,
    Lock,
    MalformedMove,
    Match,
    Name,
    Record,
    Remove,
    RulesError,
    Stop,
    Tell,
    Vote,
)
from halfsaid.engine.game import plain
from tests.engine.hidden import check_views
from tests.engine.tables import TABLES, actors, all_cards, deal, played, positions, random_turn

pytestmark = pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)

NEVER_LEGAL = (
    *(Tell(" "), Tell("clue", "stranger"), Confer("perfect"), Choose(99), Give(())),
    *(Give(("stranger",)), Vote(()), Vote(("stranger",)), Name(""), Call(16), Remove(-1)),
    *(None, "stop", Give(["card-0"]), Call("3")),
)


def state(match):
    game = {name: value for name, value in vars(match._game).items() if name != "rules"}
    return pickle.dumps((game, len(match.record.entries)))


def refused(match, actor, move):
    try:
        match.apply(actor, move)
    except (IllegalMove, MalformedMove) as error:
        return bool(str(error))
    return False


def test_the_smallest_deck_is_conserved_to_the_end_and_a_smaller_is_refused(rules):
    with pytest.raises(RulesError, match=f"at least {rules.cards_needed} cards"):
        deal(rules, spare=-1)
    match, rng = deal(rules, seed=1, spare=0), random.Random(1)
    cards = sorted(match.record.cards)
    while match.due():
        assert match.outcome() is None
        assert len(match.record.entries) < 20_000
        match.apply(*random_turn(match, rng))
        assert all_cards(match) == cards
    outcome = match.outcome()
    assert sum(outcome.won[side[0]] for side in rules.sides) == pytest.approx(1)
    assert tuple(map(sum, zip(*outcome.points.values(), strict=True))) == outcome.scores
    for side in rules.sides:
        assert len({(outcome.won[seat], outcome.scores[seat]) for seat in side}) == 1


def test_equal_seeds_agree_step_by_step(rules):
    one, two = deal(rules), deal(rules)
    cards = sorted(one.record.cards)
    for entry in played(rules).record.entries:
        assert one.view(entry.actor) == two.view(entry.actor)
        one.apply(*entry)
        two.apply(*entry)
        assert all_cards(one) == cards
    assert one.record == two.record == played(rules).record
    assert deal(rules, seed=1).record.shuffles[0] != one.record.shuffles[0]


def test_a_record_replays_through_json(rules):
    match = played(rules)
    again = Match.replay(Record.loads(match.record.dumps()))
    assert again.record == match.record
    assert again.outcome() == match.outcome()
    assert all(again.view(actor) == match.view(actor) for actor in actors(rules))
    shown = plain((again.view(0), again.outcome()))
    assert json.loads(json.dumps(shown)) == shown


def test_a_resumed_record_goes_on_identically(rules):
    whole = played(rules).record
    cut = len(whole.entries) // 3
    resumed = Match.replay(Record.loads(Match.replay(whole, cut).record.dumps()))
    for entry in whole.entries[cut:]:
        resumed.apply(*entry)
    assert resumed.record == whole
    assert resumed.outcome() == played(rules).outcome()


def test_what_is_hidden_never_changes_a_view(rules):
    check_views(rules)


def test_illegal_repeated_and_out_of_turn_moves_change_nothing(rules):
    for match, (actor, move, _) in positions(rules):
        before = state(match)
        for other in (*range(-1, rules.players + 1), REFEREE, None, "0", True):
            if other is True or other not in match.due():
                assert refused(match, other, move), other
        misplaced = Stop() if isinstance(move, Lock) else Lock()
        for wrong in (*NEVER_LEGAL, misplaced):
            assert refused(match, actor, wrong), wrong
        for earlier in match.record.entries[-1:]:
            assert refused(match, earlier.actor, earlier.move), earlier
        assert state(match) == before
    assert match.record == played(rules).record
    with pytest.raises(IllegalMove, match="over"):
        match.apply(actor, move)
