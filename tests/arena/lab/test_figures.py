import numpy as np
import pytest

from halfsaid.arena.lab import figures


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
