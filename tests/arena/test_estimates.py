import numpy as np
import pytest
from scipy import stats

from halfsaid.arena.estimates import Mean, Ratings


def test_a_mean_has_students_interval_over_deals():
    totals = np.random.default_rng(0).normal(80, 9, (25, 1))
    mean = Mean(1)
    for some in np.split(totals, [10]):
        mean.add(some, np.full(some.shape, 4))
    wanted = stats.ttest_1samp(totals[:, 0] / 4, 0).confidence_interval()
    assert np.ravel(mean.estimate()) == pytest.approx([totals.mean() / 4, *wanted])


def test_a_bot_that_never_won_may_yet_win_and_one_deal_gives_no_interval():
    mean = Mean(2)
    mean.add(np.zeros((20, 2)), np.array([[4, 4]] + [[4, 0]] * 19))
    value, low, high = mean.share()
    assert (value[0], low[0]) == pytest.approx((0, 0))
    assert 0.1 < high[0] < 0.25
    assert np.isnan(high[1])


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
        won = Mean(3)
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
