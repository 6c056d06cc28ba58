"""How much of a table of bots would find a card, by playing the round out many times."""

import numpy as np

from halfsaid.agent.dixit.tastes import FANCY_IN_GIVING
from halfsaid.engine import Rules
from halfsaid.models.arrays import Floats

_ROUNDS = 400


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
