"""95% intervals and p-values for how often people found the storyteller's card.

Each clue strategy gave one clue for each hand of cards, and people (raters) voted on those clues.
The votes are not independent: those on one hand go together, and so do those of one rater. An
interval allows for both, and is then widened for rare hands that a small sample may have missed.
Hands in which the same clue was told for the same card are one group, and count as one hand.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.intervals import (
    Array,
    Estimate,
    all_one_way,
    effective_count,
    student,
    unseen,
    wilson,
)

Labels = NDArray[np.intp]
_TINY = 1e-12


class Sample(NamedTuple):
    """The votes on one strategy's clues. The strategy has one clue for each hand."""

    # Each array has an entry for each vote: the numbers of its hand, of the hand's group and of its
    # rater, and 1 if it found the storyteller's card or else 0.
    hand: Labels
    group: Labels
    rater: Labels
    found: Array

    def on(self, hands: Labels) -> "Sample":
        kept = np.isin(self.hand, hands)
        return Sample(self.hand[kept], self.group[kept], self.rater[kept], self.found[kept])

    @property
    def groups(self) -> Labels:
        """Each hand's group, in the order of the hands."""
        return self.group[np.unique(self.hand, return_index=True)[1]]

    @property
    def cast(self) -> Array:
        """How many voted on each clue, in the order of the hands."""
        return _sums(self.hand, np.ones_like(self.found))

    @property
    def finders(self) -> Array:
        """How many found the card for each clue, in the order of the hands."""
        return _sums(self.hand, self.found)

    @property
    def weights(self) -> Array:
        """Each vote's weight. They sum to 1, and every clue counts alike, whatever its votes."""
        cast = self.cast
        return np.asarray(1 / (len(cast) * cast[np.unique(self.hand, return_inverse=True)[1]]))


class Spread(NamedTuple):
    """The variance of a mean over hands. It is NaN where there is too little to go by."""

    hands: float
    # `of_hands` is the variance if no two hands had a rater in common. `of_raters` is what is added
    # because they have.
    of_hands: float
    of_raters: float = 0.0
    # How uncertain `of_raters` is: half its variance as an estimate. It lowers the degrees of
    # freedom, and so widens the interval, when there are few raters.
    unsteadiness: float = 0.0

    @property
    def variance(self) -> float:
        return self.of_hands + self.of_raters

    @property
    def freedom(self) -> float:
        """The degrees of freedom of the two parts together, by Satterthwaite's approximation."""
        most = max(self.hands - 1, 1)
        noise = self.of_hands**2 / most + self.unsteadiness
        return min(max(self.variance**2 / noise, 1), most) if noise > 0 else most

    def about_share(self, share: float) -> Estimate:
        """The share with Wilson's interval, which stays within 0 and 1."""
        # `wilson` works out the effective sample size from the plain interval's half-width.
        low, high = map(float, wilson(share, self._reach))
        return self._widened(share, low, high, least=0)

    def about_difference(self, difference: float) -> Estimate:
        """The difference of two shares with Student's interval, cut off at -1 and 1."""
        return self._widened(difference, difference - self._reach, difference + self._reach, -1)

    @property
    def _reach(self) -> float:
        """Half the width of Student's interval."""
        # `student` gives the t quantile for a sample size, which is the degrees of freedom plus 1.
        return float(student(np.array(self.freedom + 1))) * math.sqrt(self.variance)

    def _widened(self, value: float, low: float, high: float, least: float) -> Estimate:
        if math.isnan(self.variance):
            return Estimate(value)
        # `unseen` gives where the mean would lie if the hands that so small a sample can miss were
        # all at `least`, or all at 1. The interval must cover both.
        below, above = map(float, unseen(np.array(value), np.array(self.hands), least, 1))
        return Estimate(value, [max(min(low, below), least), min(max(high, above), 1)])


def over_hands(values: Array, groups: Labels) -> float:
    """The variance of the mean of a value for each hand."""
    if (count := count_of(groups)) == 1:
        return math.nan
    from_mean = _sums(groups, values - values.mean()) / len(values)
    return float(np.square(from_mean).sum()) * count / (count - 1)


def count_of(groups: Labels) -> float:
    """How many hands these count for."""
    return effective_count(np.unique(groups, return_counts=True)[1])


def group_means(groups: Labels, values: Array) -> list[float]:
    return list(map(float, _sums(groups, values) / _sums(groups, np.ones_like(values))))


def fewer_groups(*samples: Sample) -> Labels:
    """A comparison is only as sure as the side that told fewer different clues."""
    return min((each.groups for each in samples), key=count_of)


def spread_of(sample: Sample, less: Sample | None = None) -> Spread:
    """The variance of the share of votes in `sample` that found the card.

    With `less`, another strategy's votes on the same hands, it is the variance of the first share
    minus the second. It is clustered both by hand and by rater (Cameron, Gelbach and Miller), and
    is never below the variance by hands alone.
    """
    samples = [(sample, 1), (less, -1)] if less else [(sample, 1)]
    groups = fewer_groups(*(each for each, _ in samples))
    hands = count_of(groups)
    residuals, weights = [], []
    for each, sign in samples:
        weights.append(weight := each.weights)
        # The raters' own votes made the mean, so they lie closer to it than to the true share. The
        # leverage is the share of the variance that this hides. It is 1 if there is only one rater.
        leverage = float(np.square(_sums(each.rater, weight)).sum())
        if hands == 1 or leverage > 1 - _TINY:
            return Spread(hands, math.nan)
        from_mean = each.found - weight @ each.found
        residuals.append(sign * weight * from_mean / math.sqrt(1 - leverage))
    hand = np.concatenate([each.hand for each, _ in samples])
    hand = groups[np.unique(hand, return_inverse=True)[1]]
    rater = np.concatenate([each.rater for each, _ in samples])
    # The variance is taken three times, with the votes grouped by hand, by rater and by both. The
    # third kind of label gives each pair of a hand and a rater a number of its own.
    by_hand, by_rater, by_both = (
        float(np.square(_sums(labels, np.concatenate(residuals))).sum()) * hands / (hands - 1)
        for labels in (hand, rater, hand * (rater.max() + 1) + rater)
    )
    shares = np.sum([sign * each.finders / each.cast for each, sign in samples], axis=0)
    of_hands = over_hands(shares, groups)
    # This is the effective number of raters, which is smaller if a few cast most of the votes.
    raters = effective_count(_sums(rater, np.concatenate(weights)))
    # The two-way variance is by_hand + by_rater - by_both. The raters' part is what it adds.
    of_raters = max(by_hand + by_rater - by_both - of_hands, 0)
    return Spread(hands, of_hands, of_raters, by_rater**2 / (raters - 1))


def p_of(gaps: Array, groups: Labels, spread: Spread) -> float | None:
    """The p-value of a two-sided t-test that two strategies' cards are found equally often.

    `gaps` has, for each hand, the first strategy's found share minus the second's.
    """
    from scipy.special import stdtr

    if math.isnan(spread.variance):
        return None
    t = abs(gaps.mean()) / math.sqrt(max(spread.variance, _TINY))
    # A few gaps that agree prove little, so the p-value is at least the chance that they would all
    # have the same sign by luck, which `all_one_way` gives.
    return max(all_one_way(_sums(groups, gaps)), 2 * float(stdtr(spread.freedom, -t)))


def _sums(labels: Labels, values: Array) -> Array:
    """The total for each label, in the labels' order."""
    return np.bincount(np.unique(labels, return_inverse=True)[1], values).astype(np.float64)
