"""Means and ratings with 95% intervals. The deal is the unit, since its games are alike."""

import math

import choix
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, stdtrit

Array = NDArray[np.float64]
# The value, and its interval's ends. NaN where they cannot be known.
Estimate = tuple[Array, Array, Array]

_AVERAGE_RATING = 1500
_ELO = 400 / math.log(10)


def _reach(deals: Array) -> Array:
    """Student's t, in standard errors."""
    return np.where(deals > 1, stdtrit(np.maximum(deals - 1, 1), 0.975), np.nan)


class Mean:
    """An array of ratios of totals, fed some deals at a time."""

    def __init__(self, *shape: int) -> None:
        self._sums = np.zeros((6, *shape))

    def add(self, totals: Array, counts: Array) -> None:
        """Each has a row for each deal."""
        terms = totals, counts, counts > 0, totals * totals, totals * counts, counts * counts
        self._sums += [term.sum(axis=0) for term in terms]

    @property
    def total(self) -> Array:
        return np.asarray(self._sums[0])

    @property
    def count(self) -> Array:
        return np.asarray(self._sums[1])

    @property
    def deals(self) -> Array:
        return np.asarray(self._sums[2])

    def _moments(self) -> tuple[Array, Array]:
        total, count, deals, squares, products, count_squares = self._sums
        mean = total / count
        scatter = np.maximum(squares - 2 * mean * products + mean * mean * count_squares, 0)
        return mean, scatter / count**2 * deals / (deals - 1)

    @np.errstate(all="ignore")
    def estimate(self, least: float = -math.inf) -> Estimate:
        mean, variance = self._moments()
        half = _reach(self.deals) * np.sqrt(variance)
        return mean, np.maximum(mean - half, least), mean + half

    @np.errstate(all="ignore")
    def share(self) -> Estimate:
        """Wilson's interval at the effective sample size, which stays within 0 and 1."""
        mean, variance = self._moments()
        spread = mean * (1 - mean)
        # A bot that never won shows no variance, and is not thereby known never to win.
        weight = _reach(self.deals) ** 2 * np.where(spread > 0, variance / spread, 1 / self.deals)
        half = np.sqrt(weight * spread + weight**2 / 4)
        low, high = ((mean + weight / 2 + side * half) / (1 + weight) for side in (-1, 1))
        return mean, low, high


class Ratings:
    """Bradley-Terry strengths on Elo's scale. Feed every deal to `add` for their intervals."""

    def __init__(self, ahead: Array) -> None:
        """`ahead[i, j]` is how often i finished ahead of j, a tie counting half."""
        count = len(ahead)
        # One imagined tie for each bot, shared among the rest, keeps an unbeaten one finite.
        imagined = (1 - np.eye(count)) / max(count - 1, 1)
        wins = ahead + imagined / 2
        self._strengths = np.zeros(count)
        if count > 1:
            self._strengths = choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-7)
        self._chances = expit(self._strengths[:, None] - self._strengths)
        self._information = _laplacian((wins + wins.T) * self._chances * self._chances.T)
        self._scatter = _laplacian(imagined / 4)

    def add(self, ahead: Array) -> None:
        """With a row for each deal."""
        surprises = (ahead - (ahead + ahead.swapaxes(1, 2)) * self._chances).sum(axis=2)
        self._scatter += surprises.T @ surprises

    def estimate(self, deals: Array) -> Estimate:
        """A sandwich estimate: the pairs of one deal are far from independent."""
        inverse = np.linalg.pinv(self._information, rcond=1e-12, hermitian=True)
        variance = np.diag(inverse @ self._scatter @ inverse) * deals / np.maximum(deals - 1, 1)
        half = _ELO * _reach(deals) * np.sqrt(variance)
        rating = np.where(deals > 0, _AVERAGE_RATING + _ELO * self._strengths, np.nan)
        return rating, rating - half, rating + half


def _laplacian(weights: Array) -> Array:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
