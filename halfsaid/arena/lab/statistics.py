"""The statistics, all derived from the trials."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from halfsaid.arena.lab import figures
from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.summary import StrategyFigures
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, as_fields, holm, mean, median, p_value

_COMPARED: dict[str, Callable[[Trial], float]] = {
    "found_share": lambda trial: trial.panel.share,
    "split_rate": lambda trial: 0 < trial.panel.share < 1,
    "points": lambda trial: trial.panel.points,
}


def describe(name: str, trials: Sequence[Trial], failures: int) -> StrategyFigures:
    found = [trial.panel.share for trial in trials]
    predicted = [trial.predicted_share for trial in trials]
    keys = [clue_key(trial.clue) for trial in trials]
    fields = {
        "name": name,
        "failures": failures,
        "clues": len(trials),
        **as_fields(
            **figures.finding(found),
            points=_points([trial.panel.points for trial in trials]),
            predicted_share=mean(predicted, 0, 1),
            repeat_chance=figures.repeat_chance(keys),
            words=mean([len(trial.clue.split()) for trial in trials], 1),
            characters=mean([len(trial.clue) for trial in trials], 1),
            # The median, since a first clue pays for loading and for the shortlists.
            seconds_per_clue=median([t.seconds for t in trials if t.seconds is not None]),
        ),
        "variety": len(set(keys)) / len(keys),
        "bank_share": sum(trial.in_bank for trial in trials) / len(trials),
        "calibration": figures.calibration(predicted, found),
        "self_judged": as_fields(
            **figures.finding([trial.own.share for trial in trials]),
            points=_points([trial.own.points for trial in trials]),
            gap=mean([trial.own.share - trial.panel.share for trial in trials], -1, 1),
        ),
    }
    return cast(StrategyFigures, fields)


def _points(points: Sequence[int]) -> Estimate:
    return mean(points, 0, _most(points))


def _most(points: Sequence[float]) -> float:
    # A lone finder brings 4.
    return max(3, *points)


def differences(trials: Mapping[str, Sequence[Trial]]) -> list[dict[str, Any]]:
    """For each two strategies, the first less the second, hand by hand."""
    rows = []
    for first, second in itertools.combinations(trials, 2):
        others = {trial.deal: trial for trial in trials[second]}
        pairs = [(trial, others[trial.deal]) for trial in trials[first] if trial.deal in others]
        row: dict[str, Any] = {"first": first, "second": second, "hands": len(pairs)}
        for name, figure in _COMPARED.items():
            gaps = [figure(ours) - figure(theirs) for ours, theirs in pairs]
            most = _most([abs(gap) for gap in gaps]) if name == "points" else 1
            row |= as_fields(**{name: mean(gaps, -most, most)}) | {f"{name}_p": p_value(gaps)}
        rows.append(row)
    for name in _COMPARED:
        for row, p in zip(rows, holm([row[f"{name}_p"] for row in rows]), strict=True):
            row[f"{name}_p"] = p
    return rows
