"""The person's word of honour in Ultimate Dibs."""

import json

import pytest

from halfsaid.engine import REFEREE, Match, Record, Rules, moves
from halfsaid.hosting.dibs_assists import DibsAssists
from halfsaid.hosting.rulings import forget_rulings, load_rulings
from halfsaid.presenter.dibs import _on_honour

CATEGORIES = [f"category {number}" for number in range(20)]


def voted_down(players=3, own_ballot=True, **rules):
    match = Match(Rules("dibs", players, first=0, **{"humans": (0,), **rules}), CATEGORIES, 1)
    argument = (moves.Call(5), moves.Challenge(), moves.Insist(), moves.Challenge())
    for move in (moves.Name("a comet"), *argument):
        match.apply(match.due()[0], move)
    for seat in range(players):
        match.apply(seat, moves.Ballot(seat == 0 and own_ballot))
    if REFEREE in match.due():
        match.apply(REFEREE, moves.Ballot(False))
    return match


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("gives_word", [True, False])
def test_the_call_stands_on_the_persons_word_and_is_remembered(players, gives_word):
    forget_rulings()
    match, move = voted_down(players), moves.Ballot(gives_word)
    asked = match.view(0)
    assert (asked.phase, asked.due) == ("honour", (0,))
    match.apply(0, move)
    DibsAssists().after_move(asked, move, "en")
    after = Match.replay(Record.loads(match.record.dumps())).view(0)
    assert (after.board[5].team, after.turn) == ((0, 1) if gives_word else (None, 2))
    assert load_rulings() == (
        {("comet", asked.board[5].category, "en"): True} if gives_word else {}
    )
    assert _on_honour(after) == ("1 call stood on a word of honour." if gives_word else "")
    forget_rulings()


@pytest.mark.parametrize(
    "table", [{"honour": False}, {"humans": (0, 2)}, {"humans": ()}, {"own_ballot": False}]
)
def test_otherwise_the_vote_decides(table):
    assert voted_down(**table).view(0).turn == 2


def test_a_game_saved_before_the_rule_goes_on_without_it():
    match = voted_down(honour=False)
    match.apply(1, moves.Stop())
    stored = json.loads(match.record.dumps())
    del stored["rules"]["honour"]
    assert Match.replay(Record.loads(json.dumps(stored))).view(0) == match.view(0)
