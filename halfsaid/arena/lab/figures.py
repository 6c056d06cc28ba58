"""Works out the figures by which the lab compares clue strategies.

They come from trials: a trial is the clue for one hand, with how bots voted on it at many tables.
The votes on one clue go together, so a clue counts as one observation, however often it was told.
"""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from halfsaid.arena.lab.deals import Reception, Trial
from halfsaid.arena.lab.evidence import Evidence
from halfsaid.arena.lab.summary import (
    Calibration,
    CalibrationBin,
    PairedDifference,
    SecondJudged,
    SelfJudged,
    StrategyFigures,
)
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, as_fields, holm, mean, median, spearman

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
    evidence = Evidence(trials)
    # The gap is how much more often the card is found by voters with the storyteller's own model.
    gap = evidence.mean([trial.self_judged.share - trial.overall.share for trial in trials], -1, 1)
    return as_fields(
        StrategyFigures,
        name=name,
        failures=failures,
        clues=len(trials),
        different_clues=len(evidence.firsts),
        on_target=evidence.rate([trial.on_target for trial in trials]),
        suit_rate=evidence.rate([trial.suits for trial in trials]),
        **finding(overall, evidence.mean),
        points=_points(overall, evidence),
        predicted_share=evidence.mean(predicted, 0, 1),
        repeat_chance=repeat_chance(keys),
        words=evidence.mean([len(trial.clue.split()) for trial in trials], 1),
        characters=evidence.mean([len(trial.clue) for trial in trials], 1),
        # The median is used, since the first clue also pays for loading and other work done once.
        seconds_per_clue=median([trial.seconds for trial in trials if trial.seconds is not None]),
        variety=len(set(keys)) / len(keys),
        bank_share=sum(trial.in_bank for trial in trials) / len(trials),
        unknown_share=sum(not trial.is_known for trial in trials) / len(trials),
        advantages=advantages,
        calibration=calibration(trials),
        self_judged=as_fields(
            SelfJudged, **finding(own, evidence.mean), points=_points(own, evidence), gap=gap
        ),
        second_judge=_second_judged(trials, evidence),
    )


def _second_judged(trials: Sequence[Trial], evidence: Evidence) -> SecondJudged | None:
    if not (pairs := [(trial, trial.second_judge) for trial in trials if trial.second_judge]):
        return None
    return as_fields(
        SecondJudged,
        on_target=evidence.rate([second.on_target for _, second in pairs]),
        found_share=evidence.mean([second.share for _, second in pairs], 0, 1),
        on_target_gap=evidence.mean([t.on_target - second.on_target for t, second in pairs], -1, 1),
        found_share_gap=evidence.mean(
            [t.overall.share - second.share for t, second in pairs], -1, 1
        ),
    )


def differences(
    trials: Mapping[str, Sequence[Trial]], baseline: str | None, unranked: Collection[str]
) -> list[PairedDifference]:
    """Compares strategies hand by hand: each with the baseline if there is one, or else every pair.

    A difference is the first strategy's figure minus the second's. Its p-value is adjusted by
    Holm's method for the number of pairs. The `unranked` are not tested.
    """
    compared = list(itertools.combinations(trials, 2))
    if baseline is not None:
        compared = [(name, baseline) for name in trials if baseline in trials and name != baseline]
    rows: list[dict[str, object]] = []
    paired, evidence = [], []
    for first, second in compared:
        others = {trial.deal: trial for trial in trials[second]}
        if pairs := [(t, others[t.deal]) for t in trials[first] if t.deal in others]:
            rows.append({"first": first, "second": second, "hands": len(pairs)})
            paired.append(pairs)
            # A comparison is only as sure as the side that told fewer different clues.
            sides = map(Evidence, zip(*pairs, strict=True))
            evidence.append(min(sides, key=lambda side: side.count))
    for name, figure in _COMPARED.items():
        all_gaps = [[figure(ours) - figure(theirs) for ours, theirs in pairs] for pairs in paired]
        tests = [
            None if row["first"] in unranked or row["second"] in unranked else each.p_value(gaps)
            for row, gaps, each in zip(rows, all_gaps, evidence, strict=True)
        ]
        for row, gaps, each, p in zip(rows, all_gaps, evidence, holm(tests), strict=True):
            most = _most_points([abs(gap) for gap in gaps]) if name == "points" else 1
            row |= {name: each.mean(gaps, -most, most), f"{name}_p": p}
    return [as_fields(PairedDifference, **row) for row in rows]


def _points(receptions: Sequence[Reception], evidence: Evidence) -> Estimate:
    points = [each.points for each in receptions]
    return evidence.mean(points, 0, _most_points(points))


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


def calibration(trials: Sequence[Trial]) -> Calibration:
    """How well the predicted shares of voters who find the card match the shares that did.

    Clues are put in bins of equal size, from the lowest prediction to the highest.
    """
    said, seen = np.array([(trial.predicted_share, trial.overall.share) for trial in trials]).T
    count = min(_BINS, max(1, len(said) // _LEAST_IN_A_BIN))
    groups = np.array_split(np.argsort(said, kind="stable"), count)
    bins = [
        as_fields(
            CalibrationBin,
            clues=len(rows),
            predicted_share=float(said[rows].mean()),
            found_share=Evidence([trials[at] for at in rows]).mean(seen[rows], 0, 1),
        )
        for rows in groups
    ]
    missed = sum(len(rows) * abs(said[rows].mean() - seen[rows].mean()) for rows in groups)
    evidence = Evidence(trials)
    correlation = spearman(said[evidence.firsts].tolist(), seen[evidence.firsts].tolist())
    overall = {"bias": evidence.mean(said - seen, -1, 1), "correlation": correlation}
    return as_fields(Calibration, **overall, error=float(missed / len(said)), bins=bins)


def finding(
    receptions: Sequence[Reception], average: Callable[..., Estimate] = mean
) -> dict[str, Estimate]:
    """The mean share of voters who found the card, and of tables where none, some or all did."""
    shares, none, split, every, _ = zip(*receptions, strict=True)
    parts = {"found_share": shares, "none_rate": none, "split_rate": split, "all_rate": every}
    return {name: average(values, 0, 1) for name, values in parts.items()}
