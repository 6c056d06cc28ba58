"""How often --until-decided errs, and how many deals it saves, on simulated deals."""

import argparse
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from figures import show
from scipy.stats import norm

from halfsaid.arena.tournament.duel import MARGIN
from halfsaid.arena.tournament.sequential_test import SequentialTest
from halfsaid.arena.tournament.standings.elo import share_ahead
from halfsaid.intervals import CONFIDENCE, Array

# Draws so many deals' shares, given the share of the time that the first bot truly finishes ahead.
Spread = Callable[[np.random.Generator, float, int], Array]
_MOST_DEALS = 5000
_DEALS_AT_ONCE = 250
_CLEAR_LEADS = (50, 100)


def _meetings(count: int) -> Spread:
    return lambda rng, mean, deals: rng.binomial(count, mean, deals) / count


def _rare_routs(rng: np.random.Generator, mean: float, deals: int) -> Array:
    """A little ahead nearly always, and routed once in twenty deals. This misleads a t-test."""
    return np.where(rng.random(deals) < 0.05, 0, mean / 0.95)


SPREADS: dict[str, Spread] = {
    "all or nothing": _meetings(1),
    "two games a deal, as in Dibs": _meetings(2),
    "as at a table of four": _meetings(8),
    "rare routs": _rare_routs,
}


class Runs(NamedTuple):
    verdicts: Counter[str]
    mean_deals: float

    def share(self, *verdicts: str) -> float:
        return sum(self.verdicts[each] for each in verdicts) / self.verdicts.total()


def simulate(spread: Spread, lead: float, runs: int, most_deals: int = _MOST_DEALS) -> Runs:
    """Duels in which the first bot's rating is truly `lead` above the other's."""
    rng, verdicts, deals = np.random.default_rng(0), Counter[str](), 0
    every_deal = np.ones(_DEALS_AT_ONCE, bool)
    for _ in range(runs):
        test = SequentialTest(share_ahead(MARGIN) - share_ahead(0))
        for _ in range(most_deals // _DEALS_AT_ONCE):
            deals += test.add(spread(rng, share_ahead(lead), _DEALS_AT_ONCE), every_deal)
            if test.verdict != "undecided":
                break
        verdicts[test.verdict] += 1
    return Runs(verdicts, deals / runs)


def fixed_deals(spread: Spread, lead: float, runs: Runs) -> float:
    """The deals that one test at the end needs, to find this lead as often as `runs` did.

    It is told the true lead and spread. The power counts one miss more than there were.
    """
    power = runs.verdicts["better"] / (runs.verdicts.total() + 1)
    deviation = spread(np.random.default_rng(0), share_ahead(lead), 100_000).std()
    errors = norm.ppf((1 + CONFIDENCE) / 2) + norm.ppf(power)
    return float(errors * deviation / (share_ahead(lead) - share_ahead(0))) ** 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int, nargs="?", default=2000)
    count = parser.parse_args().runs
    for name, spread in SPREADS.items():
        print(name)
        equal, close = (simulate(spread, lead, count) for lead in (0, MARGIN))
        wrong = equal.share("better", "worse")
        show("  Equal bots are called better or worse", f"{wrong:.1%}", "at most 5%")
        show(
            f"  A lead of {MARGIN:g} is called the same",
            f"{close.share('same'):.1%}",
            "at most 2.5%",
        )
        planned = fixed_deals(spread, MARGIN, close)
        show(
            f"  ... and is found in {close.share('better'):.0%}. A fixed run's deals",
            f"{planned:,.0f}",
        )
        for lead in _CLEAR_LEADS:
            runs = simulate(spread, lead, count)
            show(
                f"  A lead of {lead} is found in {runs.share('better'):.1%}. Deals",
                f"{runs.mean_deals:.0f}",
            )
            show("    of that fixed run's", f"{runs.mean_deals / planned:.2f}", "under 0.5")
            knowing = fixed_deals(spread, lead, runs)
            show(
                "    of a fixed run planned for this very lead", f"{runs.mean_deals / knowing:.2f}"
            )


if __name__ == "__main__":
    main()
