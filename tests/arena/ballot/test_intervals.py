import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel

from halfsaid.arena.ballot.none_some_all import table_rates
from halfsaid.arena.ballot.vote_intervals import Sample, p_of, spread_of
from halfsaid.intervals import mean, rate


def values(rates):
    return [estimate.value for estimate in rates.values()]


def test_more_votes_than_a_table_has_are_every_table_that_they_could_make():
    finders, cast = [0, 2, 7, 3, 4], [5, 6, 7, 3, 9]
    shares = [
        np.bincount(
            [
                sum(voter < found for voter in table)
                for table in itertools.combinations(range(n), 3)
            ],
            minlength=4,
        )
        for found, n in zip(finders, cast, strict=True)
    ]
    none, one, two, everyone = np.mean([each / each.sum() for each in shares], axis=0)
    assert values(table_rates(finders, cast, 3)) == pytest.approx([none, one + two, everyone])


def test_a_full_table_is_counted_as_it_stands():
    rates = table_rates([0, 1, 5, 2], [3, 3, 5, 4], [3, 3, 5, 4])
    assert rates["split_rate"] == rate([False, True, False, True])
    assert values(rates) == [0.25, 0.5, 0.25]


@pytest.mark.parametrize("cast", [1, 2, 5, 10])
def test_the_rates_do_not_depend_on_how_many_voted(cast):
    rng = np.random.default_rng(cast)
    ease = rng.beta(1.4, 2, 4000)
    none, everyone = np.mean((1 - ease) ** 5), np.mean(ease**5)
    rates = table_rates(rng.binomial(cast, ease), [cast] * len(ease), 5)
    assert values(rates) == pytest.approx([none, 1 - none - everyone, everyone], abs=0.025)


def test_two_votes_a_clue_show_how_far_people_agree_and_one_leaves_it_open():
    alike = table_rates([0, 2] * 200, [2] * 400, 5)["split_rate"]
    apart = table_rates([0, 1, 1, 2] * 100, [2] * 400, 5)["split_rate"]
    assert alike.value < 0.05 and apart.value > 0.85
    low, high = table_rates([0, 1] * 5000, [1] * 10000, 5)["split_rate"].interval
    assert high - low > 0.3


def test_with_a_new_rater_for_every_vote_it_is_nearly_the_paired_t_test():
    rng, hands = np.random.default_rng(0), np.arange(200)
    first, second = (
        Sample(hands, hands, hands + 200 * side, (rng.random(200) < 0.55 - side / 10).astype(float))
        for side in (0, 1)
    )
    gaps, spread = first.found - second.found, spread_of(first, less=second)
    expected = mean(gaps, -1, 1).interval
    assert spread.about_difference(gaps.mean()).interval == pytest.approx(expected, abs=0.002)
    assert p_of(gaps, hands, spread) == pytest.approx(
        ttest_rel(first.found, second.found).pvalue, rel=0.1
    )


def test_five_clues_that_are_told_again_and_again_are_five_pieces_of_evidence():
    hands = np.arange(200)
    found = (hands % 5 > 0).astype(float)
    repeated = Sample(hands, hands % 5, hands, found)
    varied = Sample(hands, hands, hands + 200, (hands % 2).astype(float))
    low, high = spread_of(repeated).about_share(0.8).interval
    assert low < 0.4 and high > 0.95
    assert p_of(found - varied.found, repeated.groups, spread_of(varied, less=repeated)) > 0.05


def test_intervals_hold_the_truth_where_ignoring_raters_does_not():
    bench = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "bench" / "ballots.py"))
    held = bench["coverage"](bench["Study"](raters=9, each=45, votes=3, skill=0.8), 60)
    assert held.pop("found, ignoring raters") < 0.8
    assert len(held) == 5 and min(held.values()) > 0.88 and np.mean(list(held.values())) < 0.985
