"""Works out the `ballot` part of the lab's summary.json from the votes of people (raters).

The lab had each clue strategy give clues for the same hands, and a panel of bots vote on them.
These figures say how often people found the storyteller's card (the found share), and compare them
with the panel. docs/ballots.md describes the fields.
"""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TypedDict

import numpy as np

from halfsaid.arena.ballot.lab_folder import LabFolder
from halfsaid.arena.ballot.none_some_all import table_rates
from halfsaid.arena.ballot.vote_intervals import Sample, fewer_groups, group_means, p_of, spread_of
from halfsaid.arena.ballot.votes import CastVote
from halfsaid.arena.shared_summary_fields import Correlated, FoundFigures, PairedShares
from halfsaid.cards.bank import clue_key
from halfsaid.intervals import Estimate, Interval, as_fields, holm, spearman


class FoundByPeople(FoundFigures, Correlated):
    name: str
    clues: int
    votes: int
    raters: int
    panel_share: float
    # The share who thought the clue a good one for its card, or None if no one was asked.
    good_share: float | None
    good_share_interval: Interval


class RaterFigures(TypedDict):
    rater: str
    votes: int
    found_share: float
    seconds: float | None


class BallotFigures(TypedDict):
    votes: int
    voters: int
    chance: float
    strategies: list[FoundByPeople]
    differences: list[PairedShares]
    raters: list[RaterFigures]
    cautions: list[str]


def figures_of(votes: Sequence[CastVote], lab: LabFolder) -> BallotFigures:
    by_rater, by_strategy = defaultdict(list), defaultdict(list)
    for vote in votes:
        by_rater[vote.rater].append(vote)
        by_strategy[vote.clue.strategy].append(vote)
    numbers = {rater: number for number, rater in enumerate(sorted(by_rater))}
    samples = {
        name: _sample([(vote, vote.found) for vote in some], numbers)
        for name in lab.strategies
        if (some := by_strategy.get(name))
    }
    strategies = [
        _strategy(name, sample, _good_share(by_strategy[name], numbers), lab)
        for name, sample in samples.items()
    ]
    return {
        "votes": len(votes),
        "voters": lab.voters,
        "chance": statistics.fmean(1 / (len(vote.clue.table) - lab.ruled_out) for vote in votes),
        "strategies": strategies,
        "differences": _differences(samples, lab.unranked),
        "raters": [_rater(rater, by_rater[rater]) for rater in numbers],
        "cautions": _cautions(strategies, samples, lab),
    }


def _sample(answers: Sequence[tuple[CastVote, bool]], raters: Mapping[str, int]) -> Sample:
    groups: dict[tuple[str, str], int] = {}
    told = ((vote.clue.target, clue_key(vote.clue.text)) for vote, _ in answers)
    return Sample(
        np.array([vote.clue.deal for vote, _ in answers]),
        np.array([groups.setdefault(each, len(groups)) for each in told]),
        np.array([raters[vote.rater] for vote, _ in answers]),
        np.array([answer for _, answer in answers], np.float64),
    )


def _good_share(votes: Sequence[CastVote], raters: Mapping[str, int]) -> Estimate:
    if not (answers := [(vote, vote.good) for vote in votes if vote.good is not None]):
        return Estimate(None)
    sample = _sample(answers, raters)
    return spread_of(sample).about_share(float((sample.finders / sample.cast).mean()))


def _strategy(name: str, sample: Sample, good: Estimate, lab: LabFolder) -> FoundByPeople:
    shares, spread, groups = sample.finders / sample.cast, spread_of(sample), sample.groups
    panel = [lab.clues[name, deal].panel_share for deal in np.unique(sample.hand).tolist()]
    return as_fields(
        FoundByPeople,
        name=name,
        clues=len(shares),
        votes=len(sample.found),
        raters=len(np.unique(sample.rater)),
        found_share=spread.about_share(float(shares.mean())),
        **table_rates(sample.finders, sample.cast, lab.voters, spread, groups),
        correlation=spearman(group_means(groups, shares), group_means(groups, np.array(panel))),
        panel_share=statistics.fmean(panel),
        good_share=good,
    )


def _differences(samples: Mapping[str, Sample], unranked: Collection[str]) -> list[PairedShares]:
    """Compares each pair on the hands where both have votes. The `unranked` are not tested."""
    rows = []
    for first, second in itertools.combinations(samples, 2):
        if not len(hands := np.intersect1d(samples[first].hand, samples[second].hand)):
            continue
        ours, theirs = samples[first].on(hands), samples[second].on(hands)
        gaps = ours.finders / ours.cast - theirs.finders / theirs.cast
        spread = spread_of(ours, less=theirs)
        pair = {"first": first, "second": second, "hands": len(hands)}
        gap, p = spread.about_difference(float(gaps.mean())), None
        if first not in unranked and second not in unranked:
            p = p_of(gaps, fewer_groups(ours, theirs), spread)
        rows.append(as_fields(PairedShares, **pair, found_share=gap, found_share_p=p))
    # Holm's method raises the p-values to allow for there being several pairs.
    for row, p in zip(rows, holm([row["found_share_p"] for row in rows]), strict=True):
        row["found_share_p"] = p
    return rows


def _rater(rater: str, votes: Sequence[CastVote]) -> RaterFigures:
    seconds = [vote.seconds for vote in votes if vote.seconds is not None]
    return {
        "rater": rater,
        "votes": len(votes),
        "found_share": statistics.fmean(vote.found for vote in votes),
        "seconds": statistics.median(seconds) if seconds else None,
    }


def _cautions(
    strategies: Sequence[FoundByPeople], samples: Mapping[str, Sample], lab: LabFolder
) -> list[str]:
    cautions = []
    if lone := [each["name"] for each in strategies if not each["found_share_interval"]]:
        cautions.append(f"An interval takes two raters and two clues: {', '.join(lone)} had fewer.")
    if unranked := [name for name in samples if name in lab.unranked]:
        cautions.append(
            f"Not tested against the others, for covering too few hands: {', '.join(unranked)}."
        )
    cast = np.concatenate([sample.cast for sample in samples.values()])
    if short := int((cast < lab.voters).sum()):
        cautions.append(
            f"{short:,} of the {len(cast):,} clues have fewer votes than a table's {lab.voters}. "
            "For none, some and all, a model fills in the rest."
        )
    if lab.rules.most_votes > 1:
        cautions.append(
            "Raters cast one vote. The panel may cast two at a table of this size, which raises "
            "its found share."
        )
    return cautions
