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
