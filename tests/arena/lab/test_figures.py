from types import SimpleNamespace

import numpy as np
import pytest

from halfsaid.arena.lab import figures
from halfsaid.arena.lab.evidence import Evidence


def told(clues):
    return [SimpleNamespace(card="a card", clue=f"clue {each}", seconds=None) for each in clues]


def test_differences_that_agree_prove_no_more_than_their_signs():
    three = Evidence(told(range(3)))
    assert three.p_value([0, 0, 0]) == 1
    assert three.p_value([3, 3, 3]) == three.p_value([0.5, 0.5, 0.51]) == 0.25


def test_telling_clues_again_adds_no_evidence():
    shares = np.random.default_rng(0).random(8)
    once, often = Evidence(told(range(8))), Evidence(told([*range(8)] * 100))
    assert often.mean(np.tile(shares, 100)).interval == pytest.approx(once.mean(shares).interval)
    assert often.p_value(np.tile(shares, 100)) == pytest.approx(once.p_value(shares))
    assert often.rate([True] * 800) == once.rate([True] * 8)


def test_a_few_rare_clues_do_not_vouch_for_one_that_is_nearly_always_told():
    lopsided = Evidence(told([*range(20), *[0] * 980]))
    assert lopsided.rate([True] * 1000).interval[0] < 0.25


def test_repeat_chance_is_covered_by_its_interval():
    rng, odds = np.random.default_rng(0), np.array([0.5, 0.2, 0.1, 0.1, 0.1])
    draws = (rng.choice(list("abcde"), 200, p=odds).tolist() for _ in range(300))
    intervals = [figures.repeat_chance(keys).interval for keys in draws]
    assert 0.9 < np.mean([low <= odds @ odds <= high for low, high in intervals]) < 0.99
    assert figures.repeat_chance(list("aabc")).value == pytest.approx(1 / 6)


def test_calibration_sees_errors_that_cancel():
    trials = told(range(20))
    for trial, share in zip(trials, [0.2] * 10 + [0.8] * 10, strict=True):
        trial.predicted_share, trial.overall = share, SimpleNamespace(share=1 - share)
    result = figures.calibration(trials)
    assert [result[name] for name in ("bias", "error", "correlation")] == pytest.approx(
        [0, 0.6, -1]
    )
