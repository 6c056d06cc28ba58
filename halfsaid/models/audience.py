"""How a table of people answers a clue. The constants were chosen on people's rounds."""

import functools
from math import comb, prod

import numpy as np

from halfsaid.engine import Rules
from halfsaid.engine.scoring import telling_points
from halfsaid.models.arrays import Floats, softmax

# Weights of: a constant, the card's fit, the decoys' pull, the log of the cards that compete.
_WITHOUT_MEMORY = np.array([0.6, 0.71, -1.46, -0.87])
_WITH_MEMORY = np.array([0.52, 0.51, -1.92, -0.89])
_TRUST_WHEN_CHOSEN = 0.8
_MOST_PULL = 1.5
# People err together: the correlation between two voters' finding the card.
_TOGETHER = 0.19
# How far a card's being a likely decoy counts against it.
_DECOY_DISCOUNT = 0.05

# A person's clue was thought of for the card, so it fits even where the model cannot see that it
# does. A clue that a model chose has no such credit. Both were chosen on independent listeners.
_CREDIT = 1.5
_CREDIT_FADES_BY = 0.7

_SHARES = np.linspace(0, 1, 101)


def pull_of(fit: Floats) -> Floats:
    """How each card would draw votes as a decoy. One that fits perfectly is seldom dealt."""
    return np.exp(np.minimum(fit, _MOST_PULL))


def share_found(fit: Floats, pull: Floats, rivals: float | Floats, trust: float) -> Floats:
    """Of the voters, for a clue that a person told.

    `pull` is the mean of `pull_of` over the cards that may be decoys. `rivals` is how many other
    cards a voter may choose.
    """
    base, by_fit, by_pull, by_rivals = _weights(trust)
    odds = (
        by_fit * np.arcsinh(2 * fit) + by_pull * np.log(pull) + (base + by_rivals * np.log(rivals))
    )
    return np.asarray(1 / (1 + np.exp(-odds)))


@functools.cache
def _weights(trust: float) -> list[float]:
    along = min(1.0, trust / _TRUST_WHEN_CHOSEN)
    return list(map(float, _WITHOUT_MEMORY + along * (_WITH_MEMORY - _WITHOUT_MEMORY)))


class Audience:
    """The voters that a storyteller faces under these rules."""

    def __init__(self, rules: Rules, trust: float) -> None:
        voters = len(rules.sides) - 1
        rivals = voters + 1 if rules.kind.teams == "pairs" else (voters - 1) * rules.decoys_each
        # Half of those who may cast a second vote are taken to do so.
        self._rivals = rivals * 2 / (1 + rules.most_votes)
        self._trust = trust
        points = [telling_points(rules, count, voters) for count in range(voters + 1)]
        self._points = finders(voters) @ np.array(points)

    def share(self, fit: Floats, pull: Floats) -> Floats:
        """Of the voters who find the card, for a clue that a model chose."""
        found = share_found(fit, pull, self._rivals, self._trust)
        credit = np.exp(_CREDIT * np.exp(-np.maximum(fit, 0) / _CREDIT_FADES_BY))
        return np.asarray(found / (found + (1 - found) * credit))

    def points(self, share: Floats) -> Floats:
        """What the storyteller can expect."""
        return np.asarray(np.interp(share, _SHARES, self._points))


@functools.cache
def finders(voters: int) -> Floats:
    """For each share in hundredths, the chance of each number of finders: a beta-binomial."""
    step = _TOGETHER / (1 - _TOGETHER)

    def rising(start: float, count: int) -> float:
        return prod(start + step * done for done in range(count))

    def chance(share: float, count: int) -> float:
        return comb(voters, count) * rising(share, count) * rising(1 - share, voters - count)

    table = [[chance(share, count) for count in range(voters + 1)] for share in _SHARES]
    return np.asarray(np.array(table) / rising(1, voters))


def chances(laid: Floats, deck: Floats) -> Floats:
    """That each card laid is the storyteller's, from a clue's fits to them and to the whole deck.

    All the others were the best of someone's hand. A card that would seldom be that is more likely
    to be there because the clue was told for it.
    """
    beats = ((deck < laid[:, None]).sum(axis=1) + 1) / len(deck)
    return softmax(laid.astype(float) - _DECOY_DISCOUNT * np.log(beats))
