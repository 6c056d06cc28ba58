"""What to tell a person of their clue, once the round has been played out with it."""

from typing import NamedTuple

import numpy as np

from halfsaid.engine import Rules
from halfsaid.models import tuning
from halfsaid.models.audience import Audience, rivals_under
from halfsaid.presenter.catalogue import say


class Advice(NamedTuple):
    # Of a sharp table, who would find the card.
    share: float
    # A sentence.
    verdict: str


def advise(share: float, fit: float, has_known_word: bool, rules: Rules) -> Advice:
    """The larger the table, the less a guess finds, and the wider the band that splits it."""
    chance = rules.most_votes / (rivals_under(rules) + 1)
    points, best = Audience(rules).points(np.array([share, 0.5]))
    lucky = tuning.LUCKY_FIT if has_known_word else tuning.LUCKY_FIT_OF_UNKNOWN_WORDS
    if share < chance + tuning.NEAR_CHANCE:
        verdict = "guess"
    elif fit < lucky:
        verdict = "luck"
    elif points >= tuning.GOOD_ENOUGH * best:
        verdict = "balanced"
    else:
        verdict = "plain" if share > 0.5 else "obscure"
    return Advice(share, say(f"coach.{verdict}", chance=f"{chance:.0%}"))
