"""The coach, which tells a person whether their clue is too plain, too obscure or about right.

It goes by a simulation of the round, in which the voters know all that the bots know of the cards.
"""

from typing import NamedTuple

import numpy as np

from halfsaid.engine import Rules
from halfsaid.languages.message import Message
from halfsaid.models import tuning
from halfsaid.models.audience import Audience, rivals_under


class Advice(NamedTuple):
    # The share of the simulated voters who would find the card.
    share: float
    # The advice, as a sentence.
    verdict: str


def advise(share: float, fit: float, has_known_word: bool, rules: Rules) -> Advice:
    """Judge a clue by the `share` who find its card, and its `fit` to that card in log odds.

    The larger the table, the less a blind guess finds, and the wider the band of balanced shares.
    """
    chance = rules.most_votes / (rivals_under(rules) + 1)
    points, best = Audience(rules).points(np.array([share, 0.5]))
    # Even nonsense fits some card by luck, and more so if the bots know none of its words.
    lucky = tuning.LUCKY_FIT if has_known_word else tuning.LUCKY_FIT_OF_UNKNOWN_WORDS
    if share < chance + tuning.NEAR_CHANCE:
        verdict = "guess"
    elif fit < lucky:
        verdict = "luck"
    elif points >= tuning.GOOD_ENOUGH * best:
        verdict = "balanced"
    else:
        verdict = "plain" if share > 0.5 else "obscure"
    return Advice(share, Message(f"coach.{verdict}", chance=chance))
