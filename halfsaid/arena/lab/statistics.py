"""The statistics, all derived from the trials."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from halfsaid.arena.lab import figures
from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.summary import PairedDifference, StrategyFigures
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, as_fields, holm, mean, median, p_value, rate

_COMPARED: dict[str, Callable[[Trial], float]] = {
    "on_target": lambda trial: trial.on_target,
    "found_share": lambda trial: trial.overall.share,
    "split_rate": lambda trial: trial.overall.split_rate,
    "points": lambda trial: trial.overall.points,
}


def describe(
    name: str, trials: Sequence[Trial], failures: int, advantages: list[str]
) -> StrategyFigures:
    found = [trial.overall.share for trial in trials]
    predicted = [trial.predicted_share for trial in trials]
    keys = [clue_key(trial.clue) for trial in trials]
    fields = {
        "name": name,
        "failures": failures,
        "clues": len(trials),
        **as_fields(
            on_target=rate([trial.on_target for trial in trials]),
            **figures.finding([trial.overall for trial in trials]),
            points=_points([trial.overall.points for trial in trials]),
            predicted_share=mean(predicted, 0, 1),
            repeat_chance=figures.repeat_chance(keys),
            words=mean([len(trial.clue.split()) for trial in trials], 1),
            characters=mean([len(trial.clue) for trial in trials], 1),
            # The median, since a first clue pays for loading and for the shortlists.
            seconds_per_clue=median([t.seconds for t in trials if t.seconds is not None]),
        ),
        "variety": len(set(keys)) / len(keys),
        "bank_share": sum(trial.in_bank for trial in trials) / len(trials),
        "unknown_share": sum(not trial.is_known for trial in trials) / len(trials),
        "advantages": advantages,
        "calibration": figures.calibration(predicted, found),
        "self_judged": as_fields(
            **figures.finding([trial.self_judged for trial in trials]),
            points=_points([trial.self_judged.points for trial in trials]),
            gap=mean([trial.self_judged.share - trial.overall.share for trial in trials], -1, 1),
        ),
    }
    return cast(StrategyFigures, fields)


def _points(points: Sequence[float]) -> Estimate:
    return mean(points, 0, _most(points))


def _most(points: Sequence[float]) -> float:
    # A lone finder brings 4.
    return max(3, *points)


def ranking(strategies: Sequence[StrategyFigures]) -> list[str]:
    return [each["name"] for each in sorted(strategies, key=lambda each: -each["on_target"])]


def differences(
    trials: Mapping[str, Sequence[Trial]], baseline: str | None
) -> list[PairedDifference]:
    """The first less the second, hand by hand: each less the baseline, or else every pair."""
    rows = []
    compared = list(itertools.combinations(trials, 2))
    if baseline is not None:
        compared = [(name, baseline) for name in trials if baseline in trials and name != baseline]
    for first, second in compared:
        others = {trial.deal: trial for trial in trials[second]}
        pairs = [(trial, others[trial.deal]) for trial in trials[first] if trial.deal in others]
        if not pairs:
            continue
        row: dict[str, Any] = {"first": first, "second": second, "hands": len(pairs)}
        for name, figure in _COMPARED.items():
            gaps = [figure(ours) - figure(theirs) for ours, theirs in pairs]
            most = _most([abs(gap) for gap in gaps]) if name == "points" else 1
            row |= as_fields(**{name: mean(gaps, -most, most)}) | {f"{name}_p": p_value(gaps)}
        rows.append(row)
    for name in _COMPARED:
        for row, p in zip(rows, holm([row[f"{name}_p"] for row in rows]), strict=True):
            row[f"{name}_p"] = p
    return cast(list[PairedDifference], rows)
