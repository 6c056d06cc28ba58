import numpy as np
import pytest
from scipy import stats

from halfsaid.arena.lab import figures

SOME = np.random.default_rng(0).normal(0.2, 1, 30).tolist()


def test_means_and_p_values_match_scipy():
    test = stats.ttest_1samp(SOME, 0)
    assert figures.mean(SOME).interval == pytest.approx(list(test.confidence_interval()))
    assert figures.p_value(SOME) == pytest.approx(test.pvalue)


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_rates_match_scipy(hits):
    wilson = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    ours = figures.rate([True] * hits + [False] * (20 - hits))
    assert ours.interval == pytest.approx(list(wilson), abs=1e-6)


def test_the_medians_interval_is_the_tabled_one():
    assert figures.median(range(1, 101)) == (50.5, [40, 61])
    assert figures.median(range(5)).interval is None


def test_no_spread_is_not_certainty():
    exact = stats.binomtest(0, 10).proportion_ci()
    assert figures.mean([0] * 10, 0, 1).interval == pytest.approx(list(exact))


def test_holm():
    assert figures.holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])


def test_differences_with_no_spread():
    assert figures.p_value([0, 0, 0]) == 1
    assert figures.p_value([3, 3, 3]) == 0.25


def test_repeat_chance_is_covered_by_its_interval():
    rng, odds = np.random.default_rng(0), np.array([0.5, 0.2, 0.1, 0.1, 0.1])
    draws = (rng.choice(list("abcde"), 200, p=odds).tolist() for _ in range(300))
    intervals = [figures.repeat_chance(keys).interval for keys in draws]
    assert 0.9 < np.mean([low <= odds @ odds <= high for low, high in intervals]) < 0.99
    assert figures.repeat_chance(list("aabc")).value == pytest.approx(1 / 6)


def test_calibration_sees_errors_that_cancel():
    result = figures.calibration([0.2] * 10 + [0.8] * 10, [0.8] * 10 + [0.2] * 10)
    assert [result[name] for name in ("bias", "error", "correlation")] == pytest.approx(
        [0, 0.6, -1]
    )
