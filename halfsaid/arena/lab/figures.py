"""The lab's own figures. The unit is a hand, since the votes on one clue go together."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from halfsaid.arena.lab.deals import Reception
from halfsaid.arena.lab.summary import Calibration
from halfsaid.intervals import Estimate, Fields, as_fields, mean, spearman

_BINS = 5
_LEAST_IN_A_BIN = 10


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


def calibration(predicted: Sequence[float], found: Sequence[float]) -> Calibration:
    """Clues are put in bins of equal size, from the lowest prediction to the highest."""
    said, seen = np.array(predicted), np.array(found)
    count = min(_BINS, max(1, len(said) // _LEAST_IN_A_BIN))
    groups = np.array_split(np.argsort(said, kind="stable"), count)
    bins: list[Fields] = [
        {"clues": len(rows), "predicted_share": float(said[rows].mean())}
        | as_fields(found_share=mean(seen[rows], 0, 1))
        for rows in groups
    ]
    missed = sum(len(rows) * abs(said[rows].mean() - seen[rows].mean()) for rows in groups)
    overall = as_fields(bias=mean(said - seen, -1, 1), correlation=spearman(predicted, found))
    return cast(Calibration, {**overall, "error": float(missed / len(said)), "bins": bins})


def finding(receptions: Sequence[Reception]) -> dict[str, Estimate]:
    """Of clues that were each played before many tables."""
    shares, none, split, every, _ = zip(*receptions, strict=True)
    parts = {"found_share": shares, "none_rate": none, "split_rate": split, "all_rate": every}
    return {name: mean(values, 0, 1) for name, values in parts.items()}
