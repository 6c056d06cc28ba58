import pytest

from halfsaid.engine import GAMES, Match, Rules, RulesError
from tests.engine.tables import deck


def test_the_tables_that_each_game_seats():
    assert {game: list(kind.players) for game, kind in GAMES.items()} == {
        "dixit": [3, 4, 5, 6],
        "odyssey": list(range(3, 13)),
        "party": list(range(6, 13)),
        "team": [6, 8, 10, 12],
        "dibs": list(range(2, 13)),
    }


@pytest.mark.parametrize(
    ("rules", "needed"),
    [
        (Rules("dixit", 4), 25),
        (Rules("dixit", 3), 22),
        (Rules("dixit", 4, rounds=9), 24),
        (Rules("dixit", 4, target=9), 24),
        (Rules("odyssey", 12), 72),
        (Rules("party", 6), 30),
        (Rules("team", 6), 24),
        (Rules("dibs", 12), 16),
    ],
)
def test_the_cards_that_a_table_needs(rules, needed):
    assert rules.cards_needed == needed


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"game": "chess"}, "The games are dixit, odyssey"),
        ({"players": 7}, "3 to 6 players, not 7"),
        ({"players": 4.0}, "not 4.0"),
        ({"game": "team", "players": 7}, "6, 8, 10 or 12"),
        ({"first": 4}, "no seat 4"),
        ({"humans": [-1]}, "no seat -1"),
        ({"humans": 0}, "list of seats"),
        ({"game": "odyssey", "players": 3, "three_player": False}, "cannot be changed in Odyssey"),
        ({"game": "party", "players": 6, "lone_finder": True}, "cannot be changed in Party"),
        ({"laps": 2}, "cannot be changed in Dixit"),
        ({"target": 0}, "from 1 to"),
        ({"rounds": True}, "from 1 to"),
        ({"lone_finder": 1}, "true or false"),
        ({"jokers": 2}, "no rule called 'jokers'"),
    ],
)
def test_impossible_rules_are_refused(data, reason):
    with pytest.raises(RulesError, match=reason):
        Rules.from_json(data)


def test_humans_may_be_given_as_a_list():
    assert {Rules(humans=[0])} == {Rules(humans=(0,))}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("card", "reason"), [("card-3", "twice"), ("", "empty"), (7, "text")])
def test_a_deck_needs_distinct_ids(game, card, reason):
    with pytest.raises(RulesError, match=reason):
        Match(Rules(game, 6), [*deck(40), card], 0)
