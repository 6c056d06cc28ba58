"""Estimates with 95% intervals. The unit is a hand, since the votes on one clue go together."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

_Z = 1.959964
_BINS = 5
_LEAST_IN_A_BIN = 10


class Estimate(NamedTuple):
    value: float | None
    interval: list[float] | None = None


def flattened(**estimates: Estimate) -> dict[str, Any]:
    """Each as `name` and `name_interval`."""
    fields: dict[str, Any] = {}
    for name, (value, interval) in estimates.items():
        fields |= {name: value, f"{name}_interval": interval}
    return fields


def mean(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Estimate:
    """Student's interval, cut to what the figure can be."""
    count, middle = len(values), float(np.mean(values))
    if count < 2:
        return Estimate(middle)
    if min(values) == max(values) and math.isfinite(most - least):
        # No spread is not certainty: this share of hands could differ, and not have been seen.
        unseen = 1 - 0.025 ** (1 / count)
        return Estimate(middle, [middle + unseen * (end - middle) for end in (least, most)])
    reach = float(special.stdtrit(count - 1, 0.975)) * _error(values)
    return Estimate(middle, [max(least, middle - reach), min(most, middle + reach)])


def _error(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) / math.sqrt(len(values))


def rate(events: Sequence[bool]) -> Estimate:
    """Wilson's interval, which keeps its width at 0 and at 1."""
    count, share = len(events), sum(events) / len(events)
    pull = _Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, [max(0, min(share, centre - reach)), min(1, max(share, centre + reach))])


def median(values: Sequence[float]) -> Estimate:
    """The interval is a pair of order statistics."""
    if not values:
        return Estimate(None)
    ranked, count = sorted(values), len(values)
    out = int(np.searchsorted(special.bdtr(np.arange(count), count, 0.5), 0.025))
    return Estimate(float(np.median(ranked)), [ranked[out - 1], ranked[-out]] if out else None)


def repeat_chance(keys: Sequence[str]) -> Estimate:
    """That two hands get the same clue. Unlike a count of different clues, it has no drift with
    the number of hands. The interval is the jackknife's.
    """
    count = len(keys)
    if count < 3:
        return Estimate(None)
    _, kinds, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    others = sizes[kinds] - 1
    whole = others.sum() / (count * (count - 1))
    without = (others.sum() - 2 * others) / ((count - 1) * (count - 2))
    return Estimate(float(whole), mean(count * whole - (count - 1) * without, 0, 1).interval)


def p_value(differences: Sequence[float]) -> float | None:
    """Of a two-sided paired t-test."""
    if len(differences) < 2:
        return None
    middle, error = abs(float(np.mean(differences))), _error(differences)
    if error < 1e-12:
        # The test needs some spread. With none, the sign test is exact.
        return 0.5 ** (len(differences) - 1) if middle else 1.0
    return 2 * float(special.stdtr(len(differences) - 1, -middle / error))


def holm(values: Sequence[float | None]) -> list[float | None]:
    """p-values, adjusted for there being several."""
    known = sorted((p, at) for at, p in enumerate(values) if p is not None)
    adjusted, floor = list(values), 0.0
    for rank, (p, at) in enumerate(known):
        adjusted[at] = floor = max(floor, min(1.0, p * (len(known) - rank)))
    return adjusted


def spearman(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """The interval is Fisher's, with Fieller's variance."""
    if min(len(set(first)), len(set(second))) < 2:
        return Estimate(None)
    from scipy.stats import spearmanr

    value = float(spearmanr(first, second).statistic)
    if len(first) < 4 or abs(value) >= 1:
        return Estimate(value)
    centre, reach = math.atanh(value), _Z * math.sqrt(1.06 / (len(first) - 3))
    return Estimate(value, [math.tanh(centre - reach), math.tanh(centre + reach)])


def calibration(predicted: Sequence[float], found: Sequence[float]) -> dict[str, Any]:
    """Clues are put in bins of equal size, from the lowest prediction to the highest."""
    said, seen = np.array(predicted), np.array(found)
    count = min(_BINS, max(1, len(said) // _LEAST_IN_A_BIN))
    bins = [
        {"clues": len(rows), "predicted_share": float(said[rows].mean())}
        | flattened(found_share=mean(seen[rows].tolist(), 0, 1))
        for rows in np.array_split(np.argsort(said, kind="stable"), count)
    ]
    missed = sum(
        each["clues"] * abs(each["predicted_share"] - each["found_share"]) for each in bins
    )
    return {
        **flattened(bias=mean((said - seen).tolist()), correlation=spearman(predicted, found)),
        "error": missed / len(said),
        "bins": bins,
    }


def finding(shares: Sequence[float]) -> dict[str, Estimate]:
    """From each clue's share of the voters who found its card."""
    return {
        "found_share": mean(shares, 0, 1),
        "none_rate": rate([share == 0 for share in shares]),
        "split_rate": rate([0 < share < 1 for share in shares]),
        "all_rate": rate([share == 1 for share in shares]),
    }
