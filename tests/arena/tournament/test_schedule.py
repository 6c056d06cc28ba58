import itertools
from collections import Counter

import pytest

from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.engine import GAMES, Rules

TABLES = [Rules(game, players) for game, kind in GAMES.items() for players in kind.players]


def bots(count):
    return tuple(f"bot{at}" for at in range(count))


@pytest.mark.parametrize("count", [1, 2, 3, 5, 14])
def test_in_a_deal_every_bot_sits_everywhere_and_teams_are_of_one_bot(count):
    for rules, deal in itertools.product(TABLES, (0, 7)):
        schedule = Schedule(rules, bots(count), 3)
        games = range(deal * schedule.rotations, (deal + 1) * schedule.rotations)
        seatings = [[name for name, _ in schedule.seating(game)] for game in games]
        for seat in zip(*seatings, strict=True):
            assert Counter(seat) == Counter(schedule.lineup(deal))
        for names in seatings:
            assert all(len({names[seat] for seat in side}) == 1 for side in rules.sides)
            assert len(set(names)) == min(count, schedule.rotations)


@pytest.mark.parametrize(("count", "deals"), [(3, 3), (6, 15), (7, 35), (30, 15)])
def test_bots_play_equally_often(count, deals):
    schedule = Schedule(Rules("dixit", 4), bots(count), 0)
    played = Counter(name for deal in range(deals) for name in schedule.lineup(deal))
    assert played == dict.fromkeys(bots(count), 4 * deals // count)


def test_a_round_robin_meets_every_pair_and_is_nearly_even_throughout():
    schedule = Schedule(Rules("dibs", 4), bots(6), 0)
    pairs = [frozenset(schedule.lineup(deal)) for deal in range(15)]
    assert len(set(pairs)) == 15
    for stop in range(15):
        played = [sum(name in pair for pair in pairs[:stop]) for name in bots(6)]
        assert max(played) - min(played) <= 2


def test_neighbours_change_between_deals_and_copies_of_a_bot_differ():
    schedule = Schedule(Rules("dixit", 4), bots(4), 0)
    assert schedule.lineup(0) == list(bots(4))
    assert len({tuple(schedule.lineup(deal)) for deal in range(300)}) == 24
    assert len(set(Schedule(Rules("team", 6), ("a",), 0).seating(0))) == 6


@pytest.mark.parametrize("bots", ["a", "ab", "abc", "aab", "aaabc", "abcdef", "aaaab"])
def test_the_best_win_rate_is_that_of_a_bots_fewest_seats(bots):
    schedule = Schedule(Rules("dixit", 4), tuple(bots), 0)
    for name in schedule.names:
        held = {schedule.lineup(deal).count(name) for deal in range(30)} - {0}
        assert schedule.best_win_rate(name) == 1 / min(held)
