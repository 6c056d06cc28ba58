"""A test of which of two bots is better, which may be looked at after every deal.

Each deal gives a *share* from 0 to 1: how often the first bot finished ahead in it. To test a claim
about the mean share, a gambler starts with 1 and bets against the claim on every deal, at odds that
are fair if it is true. By Ville's inequality, the chance that such a gambler ever holds 40 is at
most 1 in 40, however the shares are spread and however long play goes on. So a claim is rejected
when its gambler gets there (Waudby-Smith and Ramdas, "Estimating means of bounded random variables
by betting").
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.tournament.summary import Verdict
from halfsaid.intervals import CONFIDENCE, Array, Estimate

_EVEN = 0.5
# Two gamblers, one for each direction, share the chance of an error.
_WEALTH_TO_REJECT = 2 / (1 - CONFIDENCE)
# The money is split evenly into purses, each of which stakes this part of itself on every deal.
# Bold ones find a large difference soon, and timid ones find a small one in the end.
_STAKES = np.array([0.06, 0.2, 0.5, 0.9])
_HALVINGS = 30


class SequentialTest:
    def __init__(self, margin: float) -> None:
        """The bots are the same if the mean share is within `margin` of a half."""
        self.verdict: Verdict = "undecided"
        self._margin = margin
        # The log of each purse's growth, for the four gamblers of `add`.
        self._purses = np.zeros((4, len(_STAKES)))
        self._seen: Counter[float] = Counter()

    def add(self, shares: Array, may_stop: NDArray[np.bool_]) -> int:
        """Takes the next deals, up to the first that gives a verdict, and returns how many it took.

        A verdict is given only after a deal for which `may_stop` is true.
        """
        least = _EVEN - self._margin
        # Each bot has a gambler who bets that it beats a half, and one that it beats the least.
        bets = [_growth(own, claim) for claim in (_EVEN, least) for own in (shares, 1 - shares)]
        purses = self._purses + np.stack(bets, axis=1).cumsum(axis=0)
        better, worse, not_much_worse, not_much_better = _has_won(purses).T
        stops = np.flatnonzero(may_stop & (better | worse | (not_much_worse & not_much_better)))
        last = int(stops[0]) if len(stops) else len(shares) - 1
        if len(stops):
            self.verdict = "better" if better[last] else "worse" if worse[last] else "same"
        self._purses = purses[last]
        self._seen.update(shares[: last + 1].tolist())
        return last + 1

    def estimate(self) -> Estimate:
        """The mean share, with the claims that stand as its interval. That allows for stopping."""
        if not self._seen:
            return Estimate(None)
        shares, counts = np.array(sorted(self._seen.items())).T
        ends = [_least_claim(shares, counts), 1 - _least_claim(1 - shares, counts)]
        return Estimate(round(np.average(shares, weights=counts), 6), [round(e, 6) for e in ends])


def _growth(shares: Array, claim: float) -> Array:
    """Deals by purses: the log of what a bet that the share is above `claim` multiplies each by."""
    return np.asarray(np.log1p(np.outer(shares / claim - 1, _STAKES)))


def _has_won(purses: Array) -> NDArray[np.bool_]:
    with np.errstate(over="ignore"):
        return np.asarray(np.exp(purses).mean(axis=-1) >= _WEALTH_TO_REJECT)


def _least_claim(shares: Array, counts: Array) -> float:
    """The lowest mean that has not been rejected, by bisection."""
    rejected, standing = 0.0, 1.0
    for _ in range(_HALVINGS):
        claim = (rejected + standing) / 2
        if _has_won(counts @ _growth(shares, claim)):
            rejected = claim
        else:
            standing = claim
    return rejected
