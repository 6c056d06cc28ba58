"""Intervals and tests for the lab, in which a repeated clue is one piece of evidence.

A clue that is told again for the same card fares much as it did before. So the hands are put in
groups, one for each clue and card, and a group counts as one observation.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from halfsaid.arena.lab.deals import Trial
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, Means, all_one_way, effective_count, rate_in


class Evidence:
    """Its methods take a value for each of these trials, in order."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        numbers: dict[tuple[str, str], int] = {}
        told = ((trial.card, clue_key(trial.clue)) for trial in trials)
        self._group = np.array([numbers.setdefault(each, len(numbers)) for each in told])
        self._sizes = np.bincount(self._group).astype(np.float64)
        # The place of each group's first trial.
        self.firsts: list[int] = np.unique(self._group, return_index=True)[1].tolist()
        self.count = effective_count(self._sizes)
        # A strategy has each hand in which to show a rare kind of clue. A file has only its rows.
        is_from_a_file = trials[0].seconds is None
        self._draws = self.count if is_from_a_file else len(trials)

    def rate(self, events: Sequence[bool]) -> Estimate:
        return rate_in(sum(events) / len(events), self.count)

    def mean(self, values: ArrayLike, least: float = -math.inf, most: float = math.inf) -> Estimate:
        value, low, high = map(float, self._means(values).estimate(least, most, self._draws))
        return Estimate(value, [low, high] if self.count > 1 else None)

    def p_value(self, differences: Sequence[float]) -> float | None:
        """Of a two-sided paired t-test, or None if there is only one group."""
        if self.count == 1:
            return None
        floor = all_one_way(np.bincount(self._group, differences))
        return max(floor, self._means(differences).p_value())

    def _means(self, values: ArrayLike) -> Means:
        means = Means()
        means.add(np.bincount(self._group, values).astype(np.float64), self._sizes)
        means.units[...] = self.count
        return means
