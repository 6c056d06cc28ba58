"""Intervals for votes that go together in two ways: those on one hand, and those of one rater.

A vote is 1 if it found the storyteller's card, and 0 if not. An interval is Wilson's or Student's,
and is then widened to allow for hands of a kind that so small a sample may have missed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.intervals import Array, Estimate, all_one_way, student, unseen, wilson

Labels = NDArray[np.intp]
_TINY = 1e-12


class Sample(NamedTuple):
    """The votes on one strategy's clues, of which there is one to a hand."""

    # Each has an entry for each vote.
    hand: Labels
    rater: Labels
    found: Array

    def on(self, hands: Labels) -> "Sample":
        kept = np.isin(self.hand, hands)
        return Sample(self.hand[kept], self.rater[kept], self.found[kept])

    @property
    def cast(self) -> Array:
        """How many voted on each clue, in the order of the hands."""
        return _sums(self.hand, np.ones_like(self.found))

    @property
    def finders(self) -> Array:
        return _sums(self.hand, self.found)

    @property
    def weights(self) -> Array:
        """Every clue counts alike, however many voted on it."""
        cast = self.cast
        return np.asarray(1 / (len(cast) * cast[np.unique(self.hand, return_inverse=True)[1]]))


class Spread(NamedTuple):
    """The variance of a mean over hands. It is NaN where there is too little to go by."""

    hands: int
    # As if no two hands had a rater in common, and what it adds that they have.
    of_hands: float
    of_raters: float = 0.0
    # The variance of the second part as an estimate, halved.
    unsteadiness: float = 0.0

    @property
    def variance(self) -> float:
        return self.of_hands + self.of_raters

    @property
    def freedom(self) -> float:
        """Satterthwaite's degrees of freedom."""
        most = max(self.hands - 1, 1)
        noise = self.of_hands**2 / most + self.unsteadiness
        return min(max(self.variance**2 / noise, 1), most) if noise > 0 else most

    def about_share(self, share: float) -> Estimate:
        low, high = map(float, wilson(share, self._reach))
        return self._widened(share, low, high, least=0)

    def about_difference(self, difference: float) -> Estimate:
        return self._widened(difference, difference - self._reach, difference + self._reach, -1)

    @property
    def _reach(self) -> float:
        """Half the width of Student's interval."""
        return float(student(np.array(self.freedom + 1))) * math.sqrt(self.variance)

    def _widened(self, value: float, low: float, high: float, least: float) -> Estimate:
        if math.isnan(self.variance):
            return Estimate(value)
        below, above = map(float, unseen(np.array(value), np.array(self.hands), least, 1))
        return Estimate(value, [max(min(low, below), least), min(max(high, above), 1)])


def over_hands(values: Array) -> float:
    """The variance of the mean of a value for each hand."""
    return float(values.var(ddof=1)) / len(values) if len(values) > 1 else math.nan


def spread_of(sample: Sample, less: Sample | None = None) -> Spread:
    """Of a found share, or of its difference from another on the same hands.

    Two-way clustered (Cameron, Gelbach and Miller), and never less than by hands alone.
    """
    samples = [(sample, 1), (less, -1)] if less else [(sample, 1)]
    hands = len(sample.cast)
    residuals, weights = [], []
    for each, sign in samples:
        weights.append(weight := each.weights)
        # Residuals from a mean that these very raters made are too small by this share.
        leverage = float(np.square(_sums(each.rater, weight)).sum())
        if hands < 2 or leverage > 1 - _TINY:
            return Spread(hands, math.nan)
        from_mean = each.found - weight @ each.found
        residuals.append(sign * weight * from_mean / math.sqrt(1 - leverage))
    hand = np.concatenate([each.hand for each, _ in samples])
    rater = np.concatenate([each.rater for each, _ in samples])
    # The variance with the votes clustered by hand, by rater and by each pair of the two.
    by_hand, by_rater, by_both = (
        float(np.square(_sums(labels, np.concatenate(residuals))).sum()) * hands / (hands - 1)
        for labels in (hand, rater, hand * (rater.max() + 1) + rater)
    )
    of_hands = over_hands(np.sum([s * each.finders / each.cast for each, s in samples], axis=0))
    # Their effective number, which is smaller if a few cast most of the votes.
    raters = 1 / float(np.square(_sums(rater, np.concatenate(weights) / len(samples))).sum())
    of_raters = max(by_hand + by_rater - by_both - of_hands, 0)
    return Spread(hands, of_hands, of_raters, by_rater**2 / (raters - 1))


def p_of(gaps: Array, spread: Spread) -> float | None:
    """Of a two-sided t-test."""
    from scipy.special import stdtr

    if math.isnan(spread.variance):
        return None
    t = abs(gaps.mean()) / math.sqrt(max(spread.variance, _TINY))
    return max(all_one_way(gaps), 2 * float(stdtr(spread.freedom, -t)))


def _sums(labels: Labels, values: Array) -> Array:
    """The total for each label, in the labels' order."""
    return np.bincount(np.unique(labels, return_inverse=True)[1], values).astype(np.float64)
