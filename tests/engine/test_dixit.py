"""The course of Dixit, Odyssey, Party and Team. Scoring examples are in test_outside_round.py."""

import random

import pytest

from halfsaid.engine import Choose, Confer, Give, IllegalMove, Match, Rules, Tell, Vote
from tests.engine.tables import deal, deck, played, random_turn


def until(match, phase):
    rng = random.Random(0)
    while match.view(0).phase != phase:
        match.apply(*random_turn(match, rng))
    return match


def play_round(match):
    until(match, "vote")
    rng = random.Random(0)
    while match.view(0).phase == "vote":
        match.apply(*random_turn(match, rng))


def hands(match):
    return [match.view(seat).hand for seat in range(match.rules.players)]


def vote_for(match, owners):
    """Each voter votes for the card of the seat given."""
    cards = {voter: match.view(owner).given[:1] for voter, owner in owners.items()}
    for voter, card in cards.items():
        match.apply(voter, Vote(card))


def test_the_rulebooks_example():
    match = until(deal(Rules("dixit", 5, first=0)), "vote")
    card = match.view(0).given[0]
    vote_for(match, {2: 0, 3: 1, 4: 1, 1: 3})
    view = match.view(4)
    assert view.scores == (3, 2, 3, 1, 0)
    assert (view.history[0].card, view.history[0].votes[2]) == (card, (card,))


@pytest.mark.parametrize(("players", "rounds"), [(3, 13), (4, 15), (5, 11), (6, 8)])
def test_dixit_ends_when_the_last_of_84_cards_is_drawn(players, rounds):
    match = until(Match(Rules("dixit", players, first=2), deck(84), 0), "over")
    tellers = [reveal.storyteller for reveal in match.view(0).history]
    assert tellers == [(2 + turn) % players for turn in range(rounds)]
    assert match.view(0).pile_size == 0


def test_the_seed_decides_who_tells_first():
    assert {deal(Rules(), seed).due() for seed in range(30)} == {(0,), (1,), (2,), (3,)}


@pytest.mark.parametrize(
    ("rules", "hand", "table"),
    [
        (Rules("dixit", 4), 6, 4),
        (Rules("dixit", 3), 7, 5),
        (Rules("dixit", 3, three_player=False), 6, 3),
        (Rules("odyssey", 3), 7, 5),
        (Rules("odyssey", 12), 6, 12),
        (Rules("party", 6), 5, 6),
        (Rules("team", 8), 4, 5),
    ],
)
def test_the_size_of_the_table_and_of_refilled_hands(rules, hand, table):
    match = deal(rules)
    play_round(match)
    assert len(match.view(0).history[0].table) == table
    assert {len(cards) for cards in match._game._hands} == {hand}


def test_three_players_give_two_cards_and_vote_for_neither():
    match = until(deal(Rules("dixit", 3, first=0)), "give")
    hand = match.view(1).hand
    for cards in (hand[:1], hand[:3], hand[:1] * 2, (hand[0], match.view(2).hand[0])):
        with pytest.raises(IllegalMove):
            match.apply(1, Give(cards))
    assert match.view(1).hand == hand
    for card in until(match, "vote").view(1).given:
        assert card not in match.view(1).votable
        with pytest.raises(IllegalMove, match="own card"):
            match.apply(1, Vote((card,)))


def test_the_table_is_shuffled_and_does_not_depend_on_who_was_quickest():
    def table(seed, order):
        match = until(deal(Rules(first=0), seed), "give")
        for seat in order:
            match.apply(seat, Give(match.view(seat).hand[:1]))
        return match.view(0).table, match.view(0).table.index(match.view(0).given[0])

    assert table(0, (1, 2, 3)) == table(0, (3, 1, 2))
    assert {table(seed, (1, 2, 3))[1] for seed in range(30)} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("variant", "kind", "clue", "reason"),
    [
        (False, "sound", "whoosh", None),
        (False, "mime", "🌧️", "one of words, sound;"),
        (False, "song", "la la", "one of words, sound;"),
        (True, "mime", "🌧️ 🐈", None),
        (True, "song", "Row your boat", None),
        (True, "mime", "rain 🐈", "emoji only"),
        (True, "dance", "tango", "kind"),
    ],
)
def test_a_clue_has_a_kind(variant, kind, clue, reason):
    match = deal(Rules(first=0, mime_and_song=variant))
    move = Tell(clue, match.view(0).hand[0], kind)
    if reason:
        with pytest.raises(IllegalMove, match=reason):
            match.apply(0, move)
        assert len(match.view(0).hand) == 6
    else:
        match.apply(0, move)
        assert (match.view(1).clue, match.view(1).clue_kind) == (clue, kind)


def test_the_storyteller_needs_a_card():
    with pytest.raises(IllegalMove, match="pick a card"):
        deal(Rules(first=0)).apply(0, Tell("rain"))


@pytest.mark.parametrize(
    ("rules", "target"),
    [(Rules("odyssey", 5), 30), (Rules("odyssey", 5, target=9), 9), (Rules(target=40), 40)],
)
def test_a_game_ends_with_the_round_that_reaches_its_target(rules, target):
    *_, before, last = played(rules).view(0).history
    assert max(before.scores) < target <= max(last.scores)


def test_reaching_the_target_exactly_is_enough_and_a_tie_shares_the_win():
    match = until(deal(Rules(first=0, target=2)), "vote")
    vote_for(match, {1: 0, 2: 0, 3: 0})
    assert match.outcome().won == (0, 1 / 3, 1 / 3, 1 / 3)
    assert match.outcome().winners == (1, 2, 3)


@pytest.mark.parametrize("game", ["dixit", "odyssey"])
def test_an_agreed_number_of_rounds_outlasts_the_pile_and_the_usual_target(game):
    assert len(played(Rules(game, 4, rounds=40)).view(0).history) == 40


@pytest.mark.parametrize("game", ["odyssey", "party", "team"])
def test_the_pile_is_drawn_out_before_this_rounds_discards_are_shuffled(game):
    match = deal(Rules(game, 6), spare=2)
    left = set(match._game._pile)
    play_round(match)
    held = {card for hand in match._game._hands for card in hand}
    assert left <= held
    assert len(match._game._pile) == 2
    assert set(match._game._pile) < set(match.view(0).history[0].table)


@pytest.mark.parametrize(("players", "allowed"), [(6, False), (7, True)])
def test_a_second_vote_needs_seven_players(players, allowed):
    match = until(deal(Rules("odyssey", players, first=0)), "vote")
    vote = Vote(tuple(match.view(1).votable[:2]))
    if allowed:
        match.apply(1, vote)
        assert match.view(1).vote == vote
    else:
        with pytest.raises(IllegalMove, match="one card"):
            match.apply(1, vote)


@pytest.mark.parametrize("game", ["party", "team"])
@pytest.mark.parametrize("laps", [1, 2])
def test_everyone_tells_the_agreed_number_of_times(game, laps):
    history = played(Rules(game, 6, laps=laps)).view(0).history
    assert sorted(reveal.storyteller for reveal in history) == sorted([*range(6)] * laps)


def test_in_party_the_clue_comes_before_the_hand():
    match = deal(Rules("party", 6, first=0))
    assert [len(hand) for hand in hands(match)] == [0, 5, 5, 5, 5, 5]
    with pytest.raises(IllegalMove, match="without a card"):
        match.apply(0, Tell("rain", match._game._hands[0][0]))
    match.apply(0, Tell("rain"))
    assert len(match.view(0).hand) == 5
    assert match.due() == (0, 1, 2, 3, 4, 5)


def test_in_party_all_vote_and_only_the_storyteller_has_the_red_token():
    match = until(deal(Rules("party", 6, first=0)), "vote")
    own, other = match.view(0).given, match.view(1).given
    with pytest.raises(IllegalMove, match="must put the red token"):
        match.apply(0, Vote(own))
    with pytest.raises(IllegalMove, match="Only the storyteller"):
        match.apply(1, Vote(own, own[0]))
    match.apply(0, Vote(own, own[0]))
    for seat, cards in {1: other, 2: other, 3: other, 4: own, 5: own}.items():
        match.apply(seat, Vote(cards))
    assert match.view(0).scores == (0, 3, 3, 3, 0, 0)


def test_in_party_hands_are_refilled_and_passed_left():
    match = until(deal(Rules("party", 6, first=0)), "vote")
    kept = hands(match)
    play_round(match)
    assert match.view(1).hand == ()
    passed = hands(until(match, "give"))
    for seat, cards in enumerate(kept):
        assert set(cards) < set(passed[(seat + 1) % 6])


def test_a_team_confers_then_one_gives_and_the_other_votes():
    match = until(deal(Rules("team", 6, first=0)), "confer")
    assert match.rules.sides == ((0, 3), (1, 4), (2, 5))
    assert match.due() == (1, 2, 4, 5)
    for seat, strength in {1: "weak", 2: "fair", 4: "strong", 5: "fair"}.items():
        match.apply(seat, Confer(strength))
    assert match.view(1).strengths == ("weak", "strong")
    with pytest.raises(IllegalMove, match="your team"):
        match.apply(1, Choose(2))
    match.apply(1, Choose(4))
    match.apply(2, Choose(2))
    assert match.due() == (2, 3, 4)
    assert until(match, "vote").due() == (1, 5)
    assert match.view(1).votable == list(match.view(1).table)
    vote_for(match, {1: 4, 5: 0})
    assert match.view(0).scores == (3, 1, 3) * 2


@pytest.mark.parametrize(
    ("first", "humans", "deciders"),
    [(0, (), (1, 2)), (4, (), (5, 0)), (0, (4,), (4, 2)), (0, (1, 4), (1, 2)), (0, (3,), (1, 2))],
)
def test_the_first_after_the_storyteller_decides_or_the_human(first, humans, deciders):
    assert until(deal(Rules("team", 6, first, humans)), "choose").due() == deciders
