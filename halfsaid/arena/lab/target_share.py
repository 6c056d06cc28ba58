"""The share of voters that a good clue should lead to its card, and what guessing alone would do.

The lab, which compares clue strategies, ranks them by how often their clues are on this target.
"""

from math import comb
from typing import NamedTuple

from halfsaid.arena.lab.deals import Reception
from halfsaid.engine import Rules
from halfsaid.engine.scoring import telling_points
from halfsaid.models.audience import rivals_under

_LOW, _HIGH = 0.35, 0.7
# The target starts at least this far above chance, which at a small table is itself near a half.
_ABOVE_CHANCE = 0.1


class Target(NamedTuple):
    """The range of the share of voters who find the card, if a clue is to be on target."""

    low: float
    high: float

    @classmethod
    def under(cls, rules: Rules) -> "Target":
        return cls(round(max(_LOW, by_chance(rules).share + _ABOVE_CHANCE), 4), _HIGH)

    def holds(self, share: float) -> bool:
        return self.low <= share <= self.high


def guessing(share: float, voters: int, rules: Rules | None = None) -> Reception:
    """The expected result if each voter found the card with chance `share`, independently.

    Without `rules`, the storyteller's points are given as 0.
    """
    # `chances[n]` is the binomial chance that exactly n voters find the card.
    chances = [comb(voters, n) * share**n * (1 - share) ** (voters - n) for n in range(voters + 1)]
    points = sum(
        chance * telling_points(rules, n, voters) for n, chance in enumerate(chances) if rules
    )
    return Reception(
        share=share,
        none_rate=chances[0],
        split_rate=sum(chances[1:-1]),
        all_rate=chances[-1],
        points=points,
    )


def by_chance(rules: Rules) -> Reception:
    """The expected result if every voter only guessed, with all the votes that the rules allow."""
    return guessing(rules.most_votes / (rivals_under(rules) + 1), len(rules.sides) - 1, rules)
