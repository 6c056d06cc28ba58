"""How a table of people answers a clue. The constants were chosen on people's rounds."""

import functools
from math import comb, log, prod
from typing import NamedTuple

import numpy as np

from halfsaid.engine import Rules
from halfsaid.engine.scoring import telling_points
from halfsaid.models.arrays import Floats, softmax


class Evidence(NamedTuple):
    """What a deck's fits rest on, which decides how far they foretell what people do."""

    # From 0 for pictures alone, to 1 for 300 themes a card.
    richness: float = 0.0
    # From 0 for no memory, towards 1.
    trust: float = 0.0


# Weights of: a constant, the card's fit damped, its fit, the decoys' pull, and the log of the cards
# that compete. The last two were chosen on independent listeners, and are taken off for a clue that
# a model chose. It overrates what it picks. And it lacks a person's credit: their clue was thought
# of for the card, so it fits even where the model cannot see that it does.
_PIXELS = (0.7, 0.69, 0.11, -5.07, -0.86, 0.72, 1.5)
_EIGHT_THEMES = (0.73, 0.54, 0.17, -5.43, -0.89, 0.4, 1.5)
_RICH_NOTES = (0.62, 0.3, 0.32, -3.59, -0.9, 0.0, 1.3)
_MEMORY = (0.62, 0.55, 0.0, -4.57, -0.92, 0.25, 1.5)
# Of pictures alone, of eight themes and of 300.
RICHNESS = (0, 0.365, 1)
_TRUST_WHEN_CHOSEN = 0.8
_CREDIT_FADES_BY = 0.7
# Some people always miss a card, and some always stumble on it: this share of what chance gives.
_LEAST_OF_CHANCE, _MOST_SHARE = 0.15, 0.95
_MOST_PULL = 1.5
# People err together: the correlation between two voters' finding the card.
_TOGETHER = 0.19
# How far a card's being a likely decoy counts against it.
_DECOY_DISCOUNT = 0.05

_SHARES = np.linspace(0, 1, 101)


def pull_of(fit: Floats) -> Floats:
    """How each card would draw votes as a decoy. One that fits perfectly is seldom dealt."""
    return np.exp(np.minimum(fit, _MOST_PULL))


def share_found(fit: Floats, pull: Floats, rivals: float, evidence: Evidence) -> Floats:
    """Of the voters, for a clue that a person told.

    `pull` is the mean of `pull_of` over the cards that may be decoys. `rivals` is how many other
    cards a voter may choose.
    """
    return _share(_log_odds(fit, pull, rivals, _weights(evidence)), rivals)


def _log_odds(fit: Floats, pull: Floats, rivals: float, weights: list[float]) -> Floats:
    base, by_damped, by_fit, by_pull, by_rivals, *_ = weights
    fitting = by_damped * np.arcsinh(2 * fit) + by_fit * fit
    return np.asarray(fitting + by_pull * np.log(pull) + (base + by_rivals * log(rivals)))


def _share(log_odds: Floats, rivals: float) -> Floats:
    least = _LEAST_OF_CHANCE / (rivals + 1)
    return np.asarray(least + (_MOST_SHARE - least) / (1 + np.exp(-log_odds)))


@functools.cache
def _weights(evidence: Evidence) -> list[float]:
    cases = np.array([_PIXELS, _EIGHT_THEMES, _RICH_NOTES]).T
    plain = np.array([np.interp(evidence.richness, RICHNESS, weights) for weights in cases])
    # Rich notes keep their say beside a memory.
    along = min(1.0, evidence.trust / _TRUST_WHEN_CHOSEN) ** 2 * (1 - evidence.richness**2 / 2)
    return list(map(float, plain + along * (np.array(_MEMORY) - plain)))


def rivals_under(rules: Rules) -> int:
    """How many cards besides the storyteller's a voter may choose."""
    voters = len(rules.sides) - 1
    return voters + 1 if rules.kind.teams == "pairs" else (voters - 1) * rules.decoys_each


class Audience:
    """The voters that a storyteller faces under these rules."""

    def __init__(self, rules: Rules, evidence: Evidence) -> None:
        voters = len(rules.sides) - 1
        # A second decoy from one hand is a weaker rival than the first.
        self._rivals = rivals_under(rules) / rules.most_votes / rules.decoys_each**0.3
        self._weights = _weights(evidence)
        points = [telling_points(rules, count, voters) for count in range(voters + 1)]
        self._points = finders(voters) @ np.array(points)

    def share(self, fit: Floats, pull: Floats) -> Floats:
        """Of the voters who find the card, for a clue that a model chose."""
        *_, overrating, credit = self._weights
        log_odds = _log_odds(fit, pull, self._rivals, self._weights) - overrating
        log_odds -= credit * np.exp(np.maximum(fit, 0) / -_CREDIT_FADES_BY)
        return _share(log_odds, self._rivals)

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
