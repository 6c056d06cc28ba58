"""Works out the figures by which the lab compares clue strategies.

They come from trials: a trial is the clue for one hand, with how bots voted on it at many tables.
Every interval treats a hand as one observation, since the votes on one clue go together.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from halfsaid.arena.lab.deals import Reception, Trial
from halfsaid.arena.lab.summary import (
    Calibration,
    CalibrationBin,
    PairedDifference,
    SelfJudged,
    StrategyFigures,
)
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, as_fields, holm, mean, median, p_value, rate, spearman

# `calibration` makes up to this many bins, and fewer if they would hold too few clues.
_BINS = 5
_LEAST_IN_A_BIN = 10
_COMPARED: dict[str, Callable[[Trial], float]] = {
    "on_target": lambda trial: trial.on_target,
    "found_share": lambda trial: trial.overall.share,
    "split_rate": lambda trial: trial.overall.split_rate,
    "points": lambda trial: trial.overall.points,
}


def describe(
    name: str, trials: Sequence[Trial], failures: int, advantages: list[str]
) -> StrategyFigures:
    """All the figures of one strategy. `as_fields` stores each beside its interval."""
    overall, own = [trial.overall for trial in trials], [trial.self_judged for trial in trials]
    predicted = [trial.predicted_share for trial in trials]
    keys = [clue_key(trial.clue) for trial in trials]
    # The gap is how much more often the card is found by voters with the storyteller's own model.
    gap = mean([trial.self_judged.share - trial.overall.share for trial in trials], -1, 1)
    return as_fields(
        StrategyFigures,
        name=name,
        failures=failures,
        clues=len(trials),
        on_target=rate([trial.on_target for trial in trials]),
        **finding(overall),
        points=_points(overall),
        predicted_share=mean(predicted, 0, 1),
        repeat_chance=repeat_chance(keys),
        words=mean([len(trial.clue.split()) for trial in trials], 1),
        characters=mean([len(trial.clue) for trial in trials], 1),
        # The median is used, since the first clue also pays for loading and other work done once.
        seconds_per_clue=median([trial.seconds for trial in trials if trial.seconds is not None]),
        variety=len(set(keys)) / len(keys),
        bank_share=sum(trial.in_bank for trial in trials) / len(trials),
        unknown_share=sum(not trial.is_known for trial in trials) / len(trials),
        advantages=advantages,
        calibration=calibration(predicted, [each.share for each in overall]),
        self_judged=as_fields(SelfJudged, **finding(own), points=_points(own), gap=gap),
    )


def differences(
    trials: Mapping[str, Sequence[Trial]], baseline: str | None
) -> list[PairedDifference]:
    """Compares strategies hand by hand: each with the baseline if there is one, or else every pair.

    A difference is the first strategy's figure minus the second's. Its p-value is adjusted by
    Holm's method for the number of pairs.
    """
    compared = list(itertools.combinations(trials, 2))
    if baseline is not None:
        compared = [(name, baseline) for name in trials if baseline in trials and name != baseline]
    rows: list[dict[str, object]] = []
    paired = []
    for first, second in compared:
        others = {trial.deal: trial for trial in trials[second]}
        if pairs := [(t, others[t.deal]) for t in trials[first] if t.deal in others]:
            rows.append({"first": first, "second": second, "hands": len(pairs)})
            paired.append(pairs)
    for name, figure in _COMPARED.items():
        all_gaps = [[figure(ours) - figure(theirs) for ours, theirs in pairs] for pairs in paired]
        for row, gaps, p in zip(rows, all_gaps, holm(list(map(p_value, all_gaps))), strict=True):
            most = _most_points([abs(gap) for gap in gaps]) if name == "points" else 1
            row |= {name: mean(gaps, -most, most), f"{name}_p": p}
    return [as_fields(PairedDifference, **row) for row in rows]


def _points(receptions: Sequence[Reception]) -> Estimate:
    points = [each.points for each in receptions]
    return mean(points, 0, _most_points(points))


def _most_points(points: Sequence[float]) -> float:
    """A storyteller scores 3 at most, or 4 under the variant of the lone finder."""
    return max(3, *points)


def repeat_chance(keys: Sequence[str]) -> Estimate:
    """The chance that two hands get the same clue, with the jackknife's interval.

    Unlike a count of different clues, it does not drift with the number of hands.
    """
    count = len(keys)
    if count < 3:
        return Estimate(None)
    _, kinds, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    # For each hand: how many others got its clue, and the chance if that hand is left out.
    others = sizes[kinds] - 1
    whole = others.sum() / (count * (count - 1))
    without = (others.sum() - 2 * others) / ((count - 1) * (count - 2))
    # The interval is that of the mean of the jackknife's pseudo-values.
    return Estimate(float(whole), mean(count * whole - (count - 1) * without, 0, 1).interval)


def calibration(predicted: Sequence[float], found: Sequence[float]) -> Calibration:
    """How well the predicted shares of voters who find the card match the shares that did.

    Clues are put in bins of equal size, from the lowest prediction to the highest.
    """
    said, seen = np.array(predicted), np.array(found)
    count = min(_BINS, max(1, len(said) // _LEAST_IN_A_BIN))
    groups = np.array_split(np.argsort(said, kind="stable"), count)
    bins = [
        as_fields(
            CalibrationBin,
            clues=len(rows),
            predicted_share=float(said[rows].mean()),
            found_share=mean(seen[rows], 0, 1),
        )
        for rows in groups
    ]
    missed = sum(len(rows) * abs(said[rows].mean() - seen[rows].mean()) for rows in groups)
    overall = {"bias": mean(said - seen, -1, 1), "correlation": spearman(predicted, found)}
    return as_fields(Calibration, **overall, error=float(missed / len(said)), bins=bins)


def finding(receptions: Sequence[Reception]) -> dict[str, Estimate]:
    """The mean share of voters who found the card, and of tables where none, some or all did."""
    shares, none, split, every, _ = zip(*receptions, strict=True)
    parts = {"found_share": shares, "none_rate": none, "split_rate": split, "all_rate": every}
    return {name: mean(values, 0, 1) for name, values in parts.items()}
