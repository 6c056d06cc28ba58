"""The 95% intervals and the significance tests of tournaments, the lab and `halfsaid guess`.

A unit is one independent observation: a deal, a hand or a round. A few units that agree prove
little, so the interval of a mean is never narrower than `unseen` allows. SciPy is slow to import,
so each function imports it when it is needed.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeVar, is_typeddict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
# The low and the high end, or None where there is too little data for an interval.
Interval = list[float] | None
_Typed = TypeVar("_Typed")

CONFIDENCE = 0.95
# Fieller's factor, by which a rank correlation varies more than Pearson's.
_FIELLER = 1.06
# The chance that an interval leaves out on each side.
_TAIL = (1 - CONFIDENCE) / 2


class Estimate(NamedTuple):
    value: float | None
    interval: Interval = None

    @classmethod
    def read(cls, fields: Mapping[str, object], name: str) -> "Estimate":
        """The figure that `as_fields` stored under this name."""
        value, interval = fields[name], fields.get(f"{name}_interval")
        assert isinstance(value, float | int | None) and isinstance(interval, list | None)
        return cls(value, interval)


def as_fields(kind: Callable[..., _Typed], /, **figures: object) -> _Typed:
    """Builds a dict of this `kind`, storing each `Estimate` as `name` and `name_interval`."""
    fields: dict[str, object] = {}
    for name, figure in figures.items():
        if isinstance(figure, Estimate):
            fields |= {name: figure.value, f"{name}_interval": figure.interval}
        else:
            fields[name] = figure
    assert not is_typeddict(kind) or fields.keys() == kind.__annotations__.keys()
    return kind(**fields)


class Estimates(NamedTuple):
    """Many figures with their intervals: arrays of one shape, with NaN for what is not known."""

    value: Array
    low: Array
    high: Array

    def at(self, *place: int) -> Estimate:
        # Adding 0.0 turns -0.0 into 0.0.
        value, low, high = (round(float(part[place]), 6) + 0.0 for part in self)
        interval = [low, high] if math.isfinite(low) else None
        return Estimate(value if math.isfinite(value) else None, interval)


def student(units: Array) -> Array:
    """Student's t for so many units: half an interval's width, in standard errors.

    It is NaN for one unit, which has no spread to go by.
    """
    from scipy.special import stdtrit

    return np.where(units > 1, stdtrit(np.maximum(units - 1, 1), 1 - _TAIL), np.nan)


def unseen(value: Array, units: Array, least: float, most: Array | float) -> tuple[Array, Array]:
    """How far down and up a mean could move, were the units that the sample missed all extreme.

    `least` and `most` are the limits of the figure. If either is infinite, the missed units are
    taken to differ from the mean by 1, such as a point or a word.
    """
    # A kind of unit that makes up this share of all is absent from the sample with chance `_TAIL`.
    missed = 1 - _TAIL ** (1 / np.maximum(units, 1))
    has_ends = np.isfinite(most - least)
    down, up = (np.where(has_ends, np.abs(value - end), 1) for end in (least, most))
    return value - missed * down, value + missed * up


def wilson(share: Array | float, reach: Array | float, most: Array | float = 1) -> list[Array]:
    """The low and high ends of Wilson's interval for a share that lies from 0 to `most`.

    `reach` is half the width of the plain, symmetric interval. It stands in for the sample size, so
    the observations need not be independent.
    """
    scatter = np.maximum(share * (most - share), 0)
    # This is z**2 / n in Wilson's formula, where n is the effective sample size.
    weight = reach**2 / np.where(scatter > 1e-12, scatter, np.inf)
    half = np.sqrt(weight * scatter + (weight * most) ** 2 / 4)
    return [(share + weight * most / 2 + side * half) / (1 + weight) for side in (-1, 1)]


class Means:
    """An array of means, each a total divided by a count, such as wins by games played.

    Units are added in batches, and only running sums are kept.
    """

    def __init__(self, *shape: int) -> None:
        # There is a running sum for each of the six terms in `add`.
        self._sums = np.zeros((6, *shape))
        # These are NumPy views, so they change as the sums do.
        self.total, self.count, self.units = (self._sums[at, ...] for at in range(3))

    def add(self, totals: Array, counts: Array) -> None:
        """Adds a batch of units. Both arrays have a row for each unit."""
        terms = totals, counts, counts > 0, totals * totals, totals * counts, counts * counts
        self._sums += [term.sum(axis=0) for term in terms]

    def _mean_and_reach(self) -> tuple[Array, Array]:
        """The means, and half the width of Student's interval for each."""
        mean, error = self._mean_and_error()
        return mean, student(self.units) * error

    def _mean_and_error(self) -> tuple[Array, Array]:
        total, count, units, squares, products, count_squares = self._sums
        mean = total / count
        # This is the sum over the units of (total - mean * count) ** 2, multiplied out.
        scatter = np.maximum(squares - 2 * mean * products + mean * mean * count_squares, 0)
        return mean, np.sqrt(scatter / count**2 * units / (units - 1))

    def p_value(self) -> float:
        """For a single mean, the p-value of a two-sided t-test that it is 0."""
        from scipy.special import stdtr

        mean, error = self._mean_and_error()
        return float(
            2 * stdtr(np.maximum(self.units - 1, 1), -abs(mean) / np.maximum(error, 1e-12))
        )

    @np.errstate(all="ignore")
    def estimate(
        self, least: float = -math.inf, most: float = math.inf, draws: float | None = None
    ) -> Estimates:
        """The means with Student's intervals, cut off at `least` and `most`.

        `draws` is how many chances a rare kind of unit had to turn up, if not one for each unit.
        """
        mean, reach = self._mean_and_reach()
        missed = unseen(mean, self.units if draws is None else np.array(draws), least, most)
        return _widened(Estimates(mean, mean - reach, mean + reach), missed, least, most)

    @np.errstate(all="ignore")
    def share(self, most: Array | float = 1) -> Estimates:
        """Wilson's interval, which stays within 0 and `most`."""
        mean, reach = self._mean_and_reach()
        low, high = wilson(mean, reach, most)
        return _widened(Estimates(mean, low, high), unseen(mean, self.units, 0, most), 0, most)


def _widened(
    plain: Estimates, to_cover: tuple[Array, Array], least: float, most: Array | float
) -> Estimates:
    low, high = np.minimum(plain.low, to_cover[0]), np.maximum(plain.high, to_cover[1])
    return Estimates(plain.value, np.maximum(low, least), np.minimum(high, most))


def mean(values: ArrayLike, least: float = -math.inf, most: float = math.inf) -> Estimate:
    """The mean of one value for each unit. `least` and `most` are the limits of a value."""
    means, each = Means(), np.asarray(values, np.float64)
    means.add(each, np.ones_like(each))
    value, low, high = map(float, means.estimate(least, most))
    return Estimate(value, [low, high] if len(each) > 1 else None)


def rate(events: Sequence[bool]) -> Estimate:
    return rate_in(sum(events) / len(events), len(events))


def rate_in(share: float, units: float) -> Estimate:
    """A share seen in so many units, with Wilson's interval, which has width even at 0 or 1."""
    weight = NormalDist().inv_cdf(1 - _TAIL) ** 2 / units
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = ((share + weight / 2 + side * half) / (1 + weight) for side in (-1, 1))
    return Estimate(share, [min(max(low, 0), share), max(min(high, 1), share)])


def median(values: Sequence[float]) -> Estimate:
    """The interval is a pair of order statistics. Too few values, or tied ones, give none."""
    if not values:
        return Estimate(None)
    from scipy.stats import quantile_test

    low, high = map(float, quantile_test(values).confidence_interval(CONFIDENCE))
    return Estimate(float(np.median(values)), [low, high] if low < high else None)


def spearman(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """The interval is Fisher's, with Fieller's variance."""
    if min(len(set(first)), len(set(second))) < 2:
        return Estimate(None)
    from scipy.stats import norm, spearmanr

    value = float(spearmanr(first, second).statistic)
    if len(first) < 4 or math.isclose(abs(value), 1):
        return Estimate(value)
    ends = norm.interval(CONFIDENCE, math.atanh(value), math.sqrt(_FIELLER / (len(first) - 3)))
    return Estimate(value, [math.tanh(end) for end in ends])


def effective_count(sizes: ArrayLike) -> float:
    """Kish's effective number of groups of these sizes. It is smaller if a few are the largest."""
    return float(np.sum(sizes) ** 2 / np.square(sizes).sum())


def all_one_way(differences: ArrayLike) -> float:
    """The chance that the nonzero differences would all have the same sign by luck alone.

    It is the floor of a p-value, since a t-test overrates a few differences that happen to agree.
    """
    return min(1.0, 0.5 ** (int(np.count_nonzero(differences)) - 1))


def holm(values: Sequence[float | None]) -> list[float | None]:
    """The p-values, raised by Holm's method to allow for several tests having been made."""
    known = sorted((p, at) for at, p in enumerate(values) if p is not None)
    adjusted, floor = list(values), 0.0
    for rank, (p, at) in enumerate(known):
        adjusted[at] = floor = max(floor, min(1.0, p * (len(known) - rank)))
    return adjusted
