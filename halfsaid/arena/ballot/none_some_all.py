"""Estimates how often none, some or all of a table's voters would find the storyteller's card.

A clue may have had more or fewer votes than a table has voters. With enough votes, a rate is the
share of the tables that could be drawn from them. With too few, the missing votes are filled in by
a beta-binomial model of how clues differ.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from halfsaid.arena.ballot.vote_intervals import Labels, Spread, over_hands
from halfsaid.intervals import Array, Estimate, rate

RATES = ("none_rate", "split_rate", "all_rate")
# An agreement is the correlation between two votes on one clue. These are the values tried, and the
# parameters of their beta prior. The prior's mean, 0.23, is that of 9,622 rounds that people played
# with the Dixit base game. With one vote a clue, the prior is all that there is to go by.
_AGREEMENTS = np.linspace(0.005, 0.995, 100)[:, None]
_PRIOR = 1.5, 5.0
# The step by which slopes are measured, as finite differences.
_STEP = 1e-4


def table_rates(
    finders: ArrayLike,
    cast: ArrayLike,
    voters: ArrayLike,
    found: Spread | None = None,
    groups: Labels | None = None,
) -> dict[str, Estimate]:
    """The three `RATES`, with their intervals.

    For each clue, `finders` found its card, `cast` voted, and `voters` would vote at its table.
    `found` is the variance of the share who found the card, given where it is known who voted.
    Clues with the same number in `groups` are repeats of each other.
    """
    clues = np.column_stack(np.broadcast_arrays(finders, cast, voters)).astype(np.float64)
    shares = clues[:, 0] / clues[:, 1]
    # Where each clue had just a table's votes, the rates are plain counts.
    if found is None and (clues[:, 1] == clues[:, 2]).all():
        events = shares == 0, (shares > 0) & (shares < 1), shares == 1
        return {name: rate(each.tolist()) for name, each in zip(RATES, events, strict=True)}
    groups = np.arange(len(clues)) if groups is None else groups
    found = found or Spread(len(clues), over_hands(shares, groups))
    # Clues with the same three counts are of one kind, and are worked out once.
    kinds, kind_of, counts = np.unique(clues, axis=0, return_inverse=True, return_counts=True)
    portions = counts / len(clues)
    share = float(np.clip(shares.mean(), 2 * _STEP, 1 - 2 * _STEP))
    posterior = _posterior(kinds, counts.astype(np.float64), share)

    def slopes(seen: Array) -> Array:
        """How fast each of the rates moves with the found share."""
        rise = _chances(seen, share + _STEP) - _chances(seen, share - _STEP)
        return np.asarray(posterior @ rise @ portions / (2 * _STEP))

    # An error in the found share carries over to a rate. `filling_slope` is its effect through the
    # filled-in votes alone. `whole_slope` is its effect if every vote were filled in.
    with_no_votes = kinds * (0, 0, 1)
    by_rate = zip(RATES, _chances(kinds, share), slopes(kinds), slopes(with_no_votes), strict=True)
    estimates = {}
    for name, chance, filling_slope, whole_slope in by_rate:
        by_clue = (posterior @ chance)[kind_of.ravel()]
        value = min(max(float(by_clue.mean()), 0.0), 1.0)
        # This variance comes from not knowing how well the votes on one clue agree.
        model_variance = float(posterior @ np.square(chance @ portions - value))
        is_known = math.isfinite(found.variance)
        spread = Spread(
            hands=found.hands,
            of_hands=over_hands(by_clue + filling_slope * shares, groups) + model_variance,
            of_raters=whole_slope**2 * found.of_raters if is_known else math.nan,
            unsteadiness=whole_slope**4 * found.unsteadiness,
        )
        estimates[name] = spread.about_share(value)
    return estimates


def _shapes(share: float) -> tuple[Array, Array]:
    """For each agreement, the beta distribution of clues' found shares that has this mean."""
    size = 1 / _AGREEMENTS - 1
    return share * size, (1 - share) * size


def _posterior(kinds: Array, counts: Array, share: float) -> Array:
    """The posterior chance of each of the agreements."""
    from scipy.special import betaln, softmax
    from scipy.stats import beta

    (finders, cast, _), (a, b) = kinds.T, _shapes(share)
    likelihood = (betaln(a + finders, b + cast - finders) - betaln(a, b)) @ counts
    return np.asarray(softmax(likelihood + beta.logpdf(_AGREEMENTS[:, 0], *_PRIOR)))


def _chances(kinds: Array, share: float) -> Array:
    """The chance of none, some and all: an array of rates by agreements by kinds of clue."""
    from scipy.special import betaln, comb

    (finders, cast, voters), (a, b) = kinds.T, _shapes(share)
    seated, missing = np.minimum(cast, voters), np.maximum(voters - cast, 0)

    def all_alike(alike: Array, ours: Array, theirs: Array) -> Array:
        """The chance that a whole table votes one way, when `alike` of the votes cast did.

        `ours` and `theirs` are the beta distribution's parameters for that way and for the other.
        """
        ours, theirs = ours + alike, theirs + cast - alike
        rest = np.exp(betaln(ours + missing, theirs) - betaln(ours, theirs))
        return np.asarray(comb(alike, seated) / comb(cast, seated) * rest)

    none, everyone = all_alike(cast - finders, b, a), all_alike(finders, a, b)
    return np.stack([none, 1 - none - everyone, everyone])
