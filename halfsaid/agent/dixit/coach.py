"""How much of a table of bots would find a card, by playing the round out many times."""

from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.tastes import FANCY_IN_GIVING
from halfsaid.engine import Rules
from halfsaid.models.arrays import Floats
from halfsaid.models.audience import Audience, Evidence, rivals_under
from halfsaid.presenter.catalogue import say

_ROUNDS = 1000
# Nonsense fits some card or other by luck. So much for a clue with a known word, and without.
_LUCKY_FIT = {True: 0.35, False: 1.0}
_CLEAR_OF_CHANCE = 0.08
# A clue is balanced while it can expect this share of the most points that a clue can.
_GOOD_ENOUGH = 0.85


class Advice(NamedTuple):
    # Of normal bots, who would find the card.
    share: float
    # A sentence.
    verdict: str


def advise(share: float, fit: float, has_known_word: bool, rules: Rules) -> Advice:
    """The larger the table, the less a guess finds, and the wider the band that splits it."""
    chance = rules.most_votes / (rivals_under(rules) + 1)
    points, best = Audience(rules, Evidence()).points(np.array([share, 0.5]))
    if share < chance + _CLEAR_OF_CHANCE:
        verdict = "guess"
    elif fit < _LUCKY_FIT[has_known_word]:
        verdict = "luck"
    elif points >= _GOOD_ENOUGH * best:
        verdict = "balanced"
    else:
        verdict = "plain" if share > 0.5 else "obscure"
    return Advice(share, say(f"coach.{verdict}", chance=f"{chance:.0%}"))


def share_of_bots(card: float, unseen: Floats, fancy: float, rules: Rules) -> float:
    """`card` and `unseen` are what a bot without tastes senses of it and of possible decoys."""
    rng = np.random.default_rng(0)
    givers = len(rules.sides) if rules.kind.teams == "pairs" else rules.players - 1
    hands = rng.choice(unseen, (_ROUNDS, givers, rules.hand_size))
    liked = np.argsort(-hands + FANCY_IN_GIVING * fancy * rng.standard_normal(hands.shape))
    decoys = np.take_along_axis(hands, liked[..., : rules.decoys_each], axis=-1)
    # One voter stands for all. Outside Team they gave cards, and cannot vote for those.
    rivals = decoys[:, rules.kind.teams != "pairs" :].reshape(_ROUNDS, -1)
    sensed = card + fancy * rng.standard_normal((_ROUNDS, 1))
    ahead = (rivals + fancy * rng.standard_normal(rivals.shape) > sensed).sum(axis=1)
    return float(np.mean(ahead < rules.most_votes))
