import numpy as np
import pytest
from scipy import stats

from halfsaid import intervals
from halfsaid.arena.shared_summary_fields import Correlated
from halfsaid.intervals import Means

SOME = np.random.default_rng(0).normal(0.2, 1, 30).tolist()


def test_means_and_p_values_match_scipy():
    test = stats.ttest_1samp(SOME, 0)
    assert intervals.mean(SOME).interval == pytest.approx(list(test.confidence_interval()))
    means = Means()
    means.add(np.array(SOME), np.ones(len(SOME)))
    assert means.p_value() == pytest.approx(test.pvalue)


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_rates_match_scipy(hits):
    wilson = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    ours = intervals.rate([True] * hits + [False] * (20 - hits))
    assert ours.interval == pytest.approx(list(wilson), abs=1e-6)


def test_the_medians_interval_is_the_tabled_one():
    assert intervals.median(range(1, 101)) == (50.5, [40, 61])
    assert intervals.median(range(5)).interval is None


def test_no_spread_is_not_certainty():
    exact = stats.binomtest(0, 10).proportion_ci()
    assert intervals.mean([0] * 10, 0, 1).interval == pytest.approx(list(exact))


def test_holm():
    assert intervals.holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])


@pytest.mark.parametrize("values", [[2, 2, 2], [2, 2, 2 + 1e-9], [2, 2, 2.01]])
def test_values_that_agree_leave_a_figure_with_no_ends_open(values):
    assert intervals.mean(values).interval == pytest.approx([1.29, 2.71], abs=0.01)


def test_units_may_come_some_at_a_time():
    totals = np.random.default_rng(0).normal(80, 9, (25, 1))
    means = Means(1)
    for some in np.split(totals, [10]):
        means.add(some, np.full(some.shape, 4))
    wanted = stats.ttest_1samp(totals[:, 0] / 4, 0).confidence_interval()
    assert np.ravel(means.estimate()) == pytest.approx([totals.mean() / 4, *wanted])


def test_a_bot_that_never_won_may_yet_win_and_one_deal_gives_no_interval():
    means = Means(2)
    means.add(np.zeros((20, 2)), np.array([[4, 4]] + [[4, 0]] * 19))
    value, low, high = means.share()
    assert (value[0], low[0]) == pytest.approx((0, 0))
    assert 0.1 < high[0] < 0.25
    assert np.isnan(high[1])


@pytest.mark.parametrize("deals", [2, 3, 5, 10, 30])
@pytest.mark.parametrize("seats", [1, 2, 3])
@pytest.mark.parametrize("copies", [1, 4], ids=["games apart", "games alike"])
def test_a_win_rate_is_covered_after_a_few_deals(deals, seats, copies):
    """Four games a deal, and a bot that holds some of four seats."""
    rng, trials = np.random.default_rng(0), 1000
    for chance in (0.03, 0.25, 0.5, 0.8, 0.97):
        wins = copies * rng.binomial(4 // copies, chance, (deals, trials))
        means = Means(trials)
        means.add(wins.astype(float), np.full(wins.shape, 4 * seats))
        _, low, high = means.share(1 / seats)
        assert ((low <= chance / seats) & (chance / seats <= high)).mean() > 0.92
        assert (low >= 0).all() and (low < high).all() and (high <= 1 / seats).all()


@pytest.mark.parametrize("hands", [2, 3, 5, 10, 30])
def test_a_found_share_is_covered_after_a_few_hands(hands):
    rng = np.random.default_rng(0)
    for share in (0.05, 0.5, 0.9):
        samples = rng.binomial(3, share, (400, hands)) / 3
        ends = np.array([intervals.mean(sample, 0, 1).interval for sample in samples])
        assert ((ends[:, 0] <= share) & (share <= ends[:, 1])).mean() > 0.92


def test_estimates_become_the_very_fields_that_a_summary_declares():
    estimate = intervals.Estimate(0.5, [0.25, 0.75])
    fields = intervals.as_fields(Correlated, correlation=estimate)
    assert fields == {"correlation": 0.5, "correlation_interval": [0.25, 0.75]}
    assert intervals.Estimate.read(fields, "correlation") == estimate
    with pytest.raises(AssertionError):
        intervals.as_fields(Correlated, correlation=0.5)
