import importlib
from pathlib import Path

import numpy as np
import pytest

from halfsaid.arena.tournament.sequential_test import SequentialTest
from halfsaid.arena.tournament.summary import Summary
from halfsaid.errors import HalfsaidError


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "scripts" / "bench")
    return importlib.import_module("sequential")


def test_equal_bots_are_seldom_told_apart_whatever_the_spread(bench):
    for spread in bench.SPREADS.values():
        runs = bench.simulate(spread, 0, runs=600, most_deals=500)
        assert runs.share("better", "worse") <= 0.05


def test_a_clear_lead_takes_under_half_a_fixed_run(bench):
    spread = bench.SPREADS["as at a table of four"]
    runs = bench.simulate(spread, 50, runs=2000)
    assert runs.share("better") > 0.99
    assert runs.mean_deals < bench.fixed_deals(spread, 50, runs) / 2


@pytest.mark.parametrize(("mean", "verdict"), [(0.6, "better"), (0.4, "worse"), (0.5, "same")])
def test_the_interval_agrees_with_the_verdict_however_deals_are_batched(mean, verdict):
    shares = np.random.default_rng(1).binomial(8, mean, 2000) / 8
    whole, stepwise = SequentialTest(0.03), SequentialTest(0.03)
    taken = whole.add(shares, np.ones(len(shares), bool))
    for share in shares[:taken]:
        assert stepwise.verdict == "undecided"
        stepwise.add(np.array([share]), np.array([True]))
    assert whole.verdict == stepwise.verdict == verdict
    low, high = whole.estimate().interval
    assert low < mean < high
    assert {"better": low > 0.5, "worse": high < 0.5, "same": 0.47 < low < high < 0.53}[verdict]


def test_workers_resumes_and_spare_games_change_no_verdict(arena, typed):
    def duel(games, out, **options):
        return arena.run("hard,easy", games, out, players=5, until_decided=True, **options)

    whole = duel(5000, "whole")
    typed(whole, Summary)
    assert whole["verdict"] == "better" and whole["games"] < 500
    # Five seats are shared three to two, and then two to three.
    assert whole["deals"] % 2 == 0
    assert duel(13, "out")["verdict"] == "undecided"
    assert duel(5000, "out", workers=3) == whole
    assert arena.csv() == arena.csv("whole")

    fixed = arena.run("hard,easy", 600, "fixed", players=5)
    assert fixed["verdict"] is None
    assert duel(5000, "fixed") == whole
    assert arena.stored("fixed") == 600


def test_the_terminal_gives_the_verdict_the_lead_and_the_anchor(arena, command):
    asked = ["--bots", "random,normal", "--until-decided", "--out", "out", "--workers", 1]
    code, shown, _ = command("tournament", *asked, "--model", "notes", "--encoder", arena.encoder)
    assert code == 0
    for words in ("random is worse than normal", "normal over random: +", "1500 (anchor)"):
        assert words in shown
    assert "normal stands at 1500" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("bots", "options", "cause"),
    [
        ("hard,easy,normal", {"until_decided": True}, "two different bots"),
        ("hard,hard", {"until_decided": True}, "two different bots"),
        ("hard,easy", {"until_decided": True, "margin": -1}, "--margin must be"),
        ("hard,easy", {"margin": 5}, "is for --until-decided"),
    ],
)
def test_what_is_no_duel_is_refused(arena, bots, options, cause):
    with pytest.raises(HalfsaidError, match=cause):
        arena.run(bots, **options)
