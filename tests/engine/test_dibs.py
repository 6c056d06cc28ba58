"""The rules and rulings of Ultimate Dibs."""

import itertools

import pytest

from halfsaid.engine import (
    REFEREE,
    Accept,
    Ballot,
    Call,
    Challenge,
    IllegalMove,
    Insist,
    Lock,
    Match,
    Name,
    Record,
    Remove,
    Rules,
    Space,
    Stop,
    Withdraw,
)
from halfsaid.engine.dibs_view import LINES
from tests.engine.tables import deal


def start(players=4, spare=17, **rules):
    return deal(Rules("dibs", players, **{"first": 0, **rules}), spare=spare)


def play(match, *moves):
    for move in moves:
        (actor,) = match.due()
        match.apply(actor, move)
    return match.view(0)


def name(match):
    play(match, Name(f"thing {match.view(0).turn}"))


def take(match, *spaces):
    """Call the spaces unopposed, locking where the team may."""
    name(match)
    for space in spaces:
        if play(match, Call(space), Accept()).phase == "lock":
            play(match, Lock())


def turn(match, *spaces):
    take(match, *spaces)
    if match.due():
        play(match, Stop())
    return match.view(0)


def dispute(match, space, *ballots):
    play(match, Call(space), Challenge(), Insist(), Challenge())
    assert match.due() == tuple(range(match.rules.players))
    for seat, upheld in enumerate(ballots):
        match.apply(seat, Ballot(bool(upheld)))
    return match.view(0)


def locked(even, odd):
    match = start()
    for spaces in (even, odd, even, odd):
        if match.due():
            turn(match, *spaces)
    return match


def test_the_lines_are_the_24_runs_of_three_neighbours():
    def step(one, two):
        return two // 4 - one // 4, two % 4 - one % 4

    runs = [
        (a, b, c) for a, b, c in itertools.combinations(range(16), 3) if step(a, b) == step(b, c)
    ]
    assert sorted(LINES) == runs
    assert len(runs) == 24


def test_the_seed_picks_the_team_that_starts():
    assert {deal(Rules("dibs"), seed).due() for seed in range(20)} == {(0,), (1,)}


def test_teams_alternate_and_each_member_represents_before_any_does_again():
    match = start(5)
    views = [match.view(0)] + [play(match, Stop()) for _ in range(8)]
    order = [view.representative for view in views]
    assert order == [0, 1, 2, 3, 4, 1, 0, 3, 2]
    assert [view.challenger for view in views[:-1]] == order[1:]


def test_a_human_answers_for_their_team():
    match = start(6, humans=(5,))
    assert play(match, Name("cat"), Call(0)).due == (5,)
    assert play(match, Challenge(), Insist()).due == (5,)


def test_a_representative_may_pass_or_stop_without_a_call():
    match = start()
    board = match.view(0).board
    view = play(match, Stop(), Name("cat"), Stop())
    assert [event.kind for event in view.history] == ["pass", "name", "stop"]
    assert (view.board, view.turn) == (board, 3)


@pytest.mark.parametrize("again", ["cat", " A  Cat ", "the cat!", "c\u200bat"])
def test_a_thing_is_named_once_in_a_game(again):
    match = start()
    play(match, Name("cat"), Stop())
    with pytest.raises(IllegalMove, match="named already"):
        play(match, Name(again))


def test_a_call_places_a_token_and_the_card_is_replaced_after_the_turn():
    match = start()
    old = match.view(0).board[5].category
    view = play(match, Name("cat"), Call(5, "it purrs"), Accept())
    assert view.board[5] == Space(None, 0)
    assert (view.history[1].category, view.history[1].reason) == (old, "it purrs")
    with pytest.raises(IllegalMove, match="gone this turn"):
        play(match, Call(5))
    view = play(match, Call(6), Accept(), Stop())
    assert [space.team for space in view.board[4:8]] == [None, 0, 0, None]
    assert view.board[5].category not in (None, old)


def test_a_call_flips_the_other_teams_token():
    match = start()
    turn(match, 5)
    take(match, 5)
    assert match.view(0).board[5] == Space(None, 1)


def test_a_locked_space_keeps_its_card_and_cannot_be_called():
    match = start()
    category = turn(match, 5).board[5].category
    turn(match)
    view = turn(match, 5)
    assert (view.board[5], view.scores) == (Space(category, 0, True), (1, 0, 1, 0))
    with pytest.raises(IllegalMove, match="locked"):
        take(match, 5)


def test_declining_to_lock_discards_the_card_and_keeps_the_token():
    match = start()
    turn(match, 5)
    view = play(match, Stop(), Name("cat"), Call(5), Accept(), Lock(False))
    assert (view.board[5], view.phase) == (Space(None, 0), "call")


def test_challengers_may_let_a_call_stand():
    view = play(start(), Name("cat"), Call(5), Challenge(), Insist(), Accept())
    assert (view.board[5], view.phase) == (Space(None, 0), "call")


def test_a_withdrawn_call_ends_the_turn_without_penalty():
    match = start()
    take(match, 0)
    space = match.view(0).board[5]
    view = play(match, Call(5), Challenge(), Withdraw())
    assert (view.board[5], view.board[0].team, view.representative) == (space, 0, 1)


def test_an_upheld_call_counts_and_the_turn_goes_on():
    match = start()
    name(match)
    view = dispute(match, 5, 1, 1, 1, 0)
    assert (view.board[5], view.phase, view.due) == (Space(None, 0), "call", (0,))
    assert view.history[-2].ballots == (True, True, True, False)


def test_a_lost_call_leaves_its_card_and_costs_an_unlocked_token():
    match = locked([0], [1])
    turn(match)
    turn(match, 2)
    take(match, 3)
    space = match.view(0).board[5]
    view = dispute(match, 5, 1, 0, 0, 0)
    assert (view.phase, view.due, view.removable_spaces) == ("penalty", (view.challenger,), [3])
    for wrong in (0, 1, 2, 5):
        with pytest.raises(IllegalMove, match="unlocked token"):
            play(match, Remove(wrong))
    view = play(match, Remove(3))
    assert (view.board[5], view.board[3].team, view.representative % 2) == (space, None, 1)
    assert view.board[3].category


def test_there_is_no_penalty_without_an_unlocked_token():
    match = locked([0], [])
    name(match)
    view = dispute(match, 5, 0, 0, 0, 0)
    assert (view.phase, view.board[0].locked) == ("name", True)


def test_a_house_rule_turns_the_penalty_off():
    match = start(penalty=False)
    take(match, 0)
    view = dispute(match, 5, 0, 0, 0, 0)
    assert (view.phase, view.board[0].team) == ("name", 0)


@pytest.mark.parametrize(("upheld", "team", "phase"), [(True, 0, "call"), (False, None, "name")])
def test_the_referee_decides_a_tie_with_a_recorded_move(upheld, team, phase):
    match = start(2)
    name(match)
    assert dispute(match, 5, 1, 0).due == (REFEREE,)
    view = play(match, Ballot(upheld))
    assert (view.board[5].team, view.phase) == (team, phase)
    assert match.record.entries[-1][:2] == (REFEREE, Ballot(upheld))


@pytest.mark.parametrize("line", LINES)
def test_three_locks_in_a_line_win_at_once(line):
    match = start()
    turn(match, *line)
    turn(match)
    assert match.outcome() is None
    take(match, *line)
    assert (match.outcome().won, match.view(0).line) == ((1, 0, 1, 0), line)


@pytest.mark.parametrize(
    ("even", "odd"), [([0, 1, 3], []), ([2, 3, 4], []), ([0, 1], [2]), ([0, 5, 15], [])]
)
def test_locks_with_a_gap_a_bend_or_two_owners_do_not_win(even, odd):
    match = locked(even, odd)
    assert match.view(0).scores[:2] == (len(even), len(odd))
    assert match.outcome() is None


def test_a_line_beats_more_locks():
    outcome = locked([0, 1, 3, 4], [12, 13, 14]).outcome()
    assert (outcome.scores[:2], outcome.winners) == ((4, 3), (1, 3))


def test_when_every_line_is_blocked_the_locks_are_counted():
    # Only a full board of eight locks each blocks all 24 lines, so this ending is always a draw.
    even, odd = [0, 1, 6, 7, 8, 9, 14, 15], [2, 3, 4, 5, 10, 11, 12, 13]
    match = start()
    for spaces in (even, odd, even):
        turn(match, *spaces)
    take(match, 2, 3, 4, 5, 10, 11, 12)
    assert match.outcome() is None
    play(match, Call(13), Accept(), Lock())
    assert match.outcome().reason == "no line can be made"
    assert (match.outcome().scores[:2], match.outcome().winners) == ((8, 8), (0, 1, 2, 3))


@pytest.mark.parametrize(("odd", "won"), [([], (1, 0)), ([5], (0.5, 0.5)), ([5, 6], (0, 1))])
def test_after_200_turns_more_locks_win_or_it_is_a_draw(odd, won):
    match = locked([0], odd)
    assert play(match, *[Stop()] * 195).phase == "name"
    play(match, Stop())
    assert match.outcome().won == won * 2


def test_an_empty_pile_is_rebuilt_from_the_discards():
    match = start(spare=0)
    board = turn(match, 0, 1, 2).board
    assert sorted(space.category for space in board) == sorted(match.record.cards)


def test_a_challenged_caller_may_add_to_their_reason():
    match = Match(Rules("dibs", 2, first=0), [f"category {n}" for n in range(16)], 0)
    said = [(0, Name("owl")), (0, Call(0, "It hoots.")), (1, Challenge("Hardly."))]
    for actor, move in said:
        match.apply(actor, move)
    with pytest.raises(IllegalMove, match="control characters"):
        match.apply(0, Insist("\x1b[2J"))
    match.apply(0, Insist("All night."))
    view = Match.replay(Record.loads(match.record.dumps())).view(1)
    assert (view.phase, view.call.reason) == ("press", "It hoots.\nAll night.")
    assert [event.reason for event in view.history[1:]] == ["It hoots.", "Hardly.", "All night."]
    assert Insist().to_json() == {"type": "insist"}
