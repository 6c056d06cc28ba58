"""How often a ballot's 95% intervals hold the truth: python scripts/bench/ballots.py [STUDIES]

Raters are simulated. Hands, clues and raters each have an effect on the probit of a find, and so
has each rater's taste for each strategy. The ballots are assigned as real ones are.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from halfsaid.arena.ballot.assignment import assign, hands_needed
from halfsaid.arena.ballot.figures import figures_of
from halfsaid.arena.ballot.lab_folder import LabClue, LabFolder
from halfsaid.arena.ballot.votes import CastVote
from halfsaid.engine import Rules
from halfsaid.intervals import Estimate, mean

_PROBITS = {"clear": 0.5, "middling": 0.0, "obscure": -0.6}
_HAND, _CLUE = 0.35, 0.5
_RATES = ("none_rate", "split_rate", "all_rate")


class Study(NamedTuple):
    raters: int
    each: int
    votes: int
    players: int = 4
    # The spread of raters' skill. That of their tastes for strategies is half of it.
    skill: float = 0.3
    # The share of raters who stop part of the way through.
    leaving: float = 0.0


_STUDIES = (
    Study(9, 30, 3),
    Study(9, 30, 3, skill=0.0),
    Study(9, 90, 3, skill=0.8),
    Study(3, 60, 1),
    Study(12, 30, 1),
    Study(30, 30, 10),
    Study(30, 30, 3, players=8, leaving=0.4),
    Study(60, 12, 4, players=5),
)


def _truth(study: Study, probit: float) -> dict[str, float]:
    points, weights = np.polynomial.hermite_e.hermegauss(40)
    chance = ndtr((probit + np.hypot(_HAND, _CLUE) * points) / np.sqrt(1 + 1.25 * study.skill**2))
    voters = study.players - 1
    found, none, everyone = (
        float(np.average(each, weights=weights))
        for each in (chance, (1 - chance) ** voters, chance**voters)
    )
    rates = none, 1 - none - everyone, everyone
    return {"found_share": found, **dict(zip(_RATES, rates, strict=True))}


def _votes(study: Study, seed: int) -> tuple[list[CastVote], LabFolder]:
    rng, table = random.Random(seed), tuple("abcdefgh"[: study.players])
    count = hands_needed(len(_PROBITS), study.raters, study.each, study.votes)
    hands = [
        [LabClue(name, deal, f"clue {deal}", table, "a", 0.5) for name in _PROBITS]
        for deal in range(count)
    ]
    ease: dict[LabClue, float] = {}
    for hand in hands:
        shared = rng.gauss(0, _HAND)
        ease |= {clue: _PROBITS[clue.strategy] + shared + rng.gauss(0, _CLUE) for clue in hand}
    clues = {(clue.strategy, clue.deal): clue for clue in ease}
    votes = []
    for rater, questions in enumerate(assign(hands, study.raters, study.each, 1, rng)):
        skill = rng.gauss(0, study.skill)
        taste = {name: skill + rng.gauss(0, study.skill / 2) for name in _PROBITS}
        answered = rng.randrange(study.each) if rng.random() < study.leaving else study.each
        for asked in questions[:answered]:
            clue = clues[asked.strategy, asked.deal]
            found = ease[clue] + taste[clue.strategy] > rng.gauss(0, 1)
            votes.append(CastVote(str(rater), clue, "a" if found else "b", (), None, None))
    return votes, LabFolder(Path(), {}, Rules("odyssey", study.players), None, [], [], clues)


def coverage(study: Study, runs: int) -> dict[str, float]:
    """For each figure, the share of its intervals that held the truth."""
    truths = {name: _truth(study, probit) for name, probit in _PROBITS.items()}
    held = defaultdict(list)

    def check(figure: str, interval: list[float] | None, truth: float) -> None:
        held[figure].append(bool(interval and interval[0] <= truth <= interval[1]))

    for seed in range(runs):
        votes, lab = _votes(study, seed)
        figures = figures_of(votes, lab)
        for each in figures["strategies"]:
            for figure, truth in truths[each["name"]].items():
                check(figure, Estimate.read(each, figure).interval, truth)
        for pair in figures["differences"]:
            first, second = (
                truths[name]["found_share"] for name in (pair["first"], pair["second"])
            )
            check("difference", pair["found_share_interval"], first - second)
        for name, true in truths.items():
            finds = defaultdict(list)
            for vote in votes:
                if vote.clue.strategy == name:
                    finds[vote.clue].append(vote.found)
            shares = [sum(some) / len(some) for some in finds.values()]
            check("found, ignoring raters", mean(shares, 0, 1).interval, true["found_share"])
    return {figure: sum(some) / len(some) for figure, some in held.items()}


if __name__ == "__main__":
    for study in _STUDIES:
        shares = coverage(study, int(sys.argv[1]) if sys.argv[1:] else 500)
        print(study, *(f"  {figure}: {share:.1%}" for figure, share in shares.items()), sep="\n")
