import numpy as np
import pytest

from halfsaid.arena.tournament.standings.ratings import Ratings
from halfsaid.intervals import Means


def rated(ahead):
    ratings = Ratings(ahead.sum(axis=0))
    ratings.add(ahead)
    return ratings.estimate(np.full(ahead.shape[1], len(ahead)))


def test_intervals_cover_the_truth_though_a_deals_games_are_copies():
    rng, strengths = np.random.default_rng(1), np.array([0.6, 0.0, -0.6])
    true_ratings = 1500 + strengths * 400 / np.log(10)
    true_wins = np.exp(strengths) / np.exp(strengths).sum()
    covered = []
    for _ in range(300):
        # Gumbel noise makes the finishing order Bradley-Terry's.
        scores = strengths + rng.gumbel(size=(80, 3))
        _, low, high = rated(3.0 * (scores[:, :, None] > scores[:, None, :]))
        won = Means(3)
        won.add(3.0 * (scores == scores.max(axis=1, keepdims=True)), np.full((80, 3), 3))
        _, least, most = won.share()
        covered.append(
            [(low < true_ratings) & (true_ratings < high), (least < true_wins) & (true_wins < most)]
        )
    assert np.mean(covered, axis=(0, 2)) == pytest.approx([0.95, 0.95], abs=0.025)


def test_an_unbeaten_bot_has_a_finite_rating_with_a_wide_interval():
    rating, low, high = rated(np.tile([[0.0, 2.0], [0.0, 0.0]], (500, 1, 1)))
    assert 2000 < rating[0] < 2500
    assert high[0] - low[0] > 200


def test_a_few_even_deals_leave_the_ratings_open():
    rating, low, high = rated(np.tile([[0.0, 8.0], [8.0, 0.0]], (3, 1, 1)))
    assert rating == pytest.approx([1500, 1500])
    assert (low < 1400).all() and (high > 1600).all()


def test_anchored_ratings_do_not_depend_on_the_field_and_cover_the_truth():
    rng, strengths = np.random.default_rng(2), np.array([0.0, 0.8, -2.0, -1.0])
    true_rating = 1500 + 0.8 * 400 / np.log(10)
    for field in (2, 4):
        covered = []
        for _ in range(200):
            scores = strengths[:field] + rng.gumbel(size=(80, field))
            ahead = 1.0 * (scores[:, :, None] > scores[:, None, :])
            ratings = Ratings(ahead.sum(axis=0))
            ratings.add(ahead)
            rating, low, high = ratings.estimate(np.full(field, 80), anchor=0)
            assert rating[0] == low[0] == high[0] == 1500
            covered.append(low[1] < true_rating < high[1])
        assert 0.92 <= np.mean(covered) <= 0.99


PARTISAN = """
from halfsaid.engine import Ballot, Challenge, Insist

class Partisan:
    def __init__(self, built_in):
        self.built_in = built_in

    def act(self, view):
        match view.phase:
            case "answer" | "press":
                return Challenge()
            case "defend":
                return Insist()
            case "ballot":
                return Ballot(view.representative % 2 == view.seat % 2)
        return self.built_in.act(view)
"""


@pytest.mark.parametrize("players", [3, 5])
def test_outvoting_the_smaller_team_earns_no_rating(arena, players):
    arena.write("mine.py", PARTISAN)
    summary = arena.run("hard,mine.py:Partisan", 20, game="dibs", players=players)
    assert summary["bots"][0]["name"] == "hard" and summary["bots"][0]["win_rate"] > 0.7
    assert "referee casts the ballots" in summary["caveat"]
