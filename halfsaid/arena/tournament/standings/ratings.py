"""Rates a tournament's bots from how often each finished ahead of each other, with 95% intervals.

A deal is one shuffle, played several times with the bots moved round. Its games are alike, so the
intervals treat a deal as one observation.
"""

import choix
import numpy as np
from scipy.special import expit, logit

from halfsaid.arena.tournament.standings.elo import ELO
from halfsaid.intervals import Array, Estimates, student, unseen

_USUAL_RATING = 1500


class Ratings:
    """Bradley-Terry strengths on Elo's scale. Feed every deal to `add` for their intervals."""

    def __init__(self, ahead: Array) -> None:
        """`ahead[i, j]` is how often i finished ahead of j, a tie counting half."""
        count = len(ahead)
        # One imagined tie for each bot, shared among the rest, keeps an unbeaten one finite.
        imagined = (1 - np.eye(count)) / max(count - 1, 1)
        wins = ahead + imagined / 2
        self._ahead, self._met = wins.sum(axis=1), (wins + wins.T).sum(axis=1)
        self._strengths = np.zeros(count)
        if count > 1:
            self._strengths = choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-7)
        self._chances = expit(self._strengths[:, None] - self._strengths)
        # The strengths' covariance is the sandwich estimate: inverse(information) @ scatter @
        # inverse(information). The scatter starts with the imagined ties, and `add` completes it.
        self._information = _laplacian((wins + wins.T) * self._chances * self._chances.T)
        self._scatter = _laplacian(imagined / 4)

    def add(self, ahead: Array) -> None:
        """`ahead` is deals by bots by bots. A surprise is a bot's wins less those expected."""
        surprises = (ahead - (ahead + ahead.swapaxes(1, 2)) * self._chances).sum(axis=2)
        self._scatter += surprises.T @ surprises

    @np.errstate(all="ignore")
    def estimate(self, deals: Array, anchor: int | None = None) -> Estimates:
        """The ratings with their intervals. `deals` has how many deals each bot played.

        They are measured from the bot whose index is `anchor`, or else from the bots' average.
        """
        count = len(deals)
        origin = np.full(count, 1 / count) if anchor is None else np.eye(count)[anchor]
        # Each row takes a bot's strength less the origin's.
        contrasts = np.eye(count) - origin
        # Only differences of strength are determined, so the matrix needs a pseudo-inverse.
        inverse = np.linalg.pinv(self._information, rcond=1e-12, hermitian=True)
        covariance = contrasts @ inverse @ self._scatter @ inverse @ contrasts.T
        half = student(deals) * np.sqrt(np.diag(covariance) * deals / np.maximum(deals - 1, 1))
        # Deals that all agree leave no scatter. So the interval also covers where `unseen` puts a
        # bot's share of wins, had the deals that a small sample can miss all gone one way. The last
        # factor allows for a bot's moving the origin, from which its rating is measured.
        share = self._ahead / self._met
        down, up = (
            np.abs(logit(end) - logit(share)) * (1 - origin) for end in unseen(share, deals, 0, 1)
        )
        rating = np.where(deals > 0, _USUAL_RATING + ELO * contrasts @ self._strengths, np.nan)
        return Estimates(
            rating, rating - ELO * np.maximum(half, down), rating + ELO * np.maximum(half, up)
        )


def _laplacian(weights: Array) -> Array:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
