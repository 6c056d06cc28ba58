"""How a table of people answers a clue. Every constant was chosen on people's rounds."""

import functools
from math import comb, log, prod

import numpy as np

from halfsaid.engine import Rules
from halfsaid.engine.scoring import telling_points
from halfsaid.models.arrays import Floats, softmax

# Weights of: a constant, the card's fit, the decoys' pull, the log of the cards that compete.
_WITHOUT_MEMORY = np.array([0.9, 0.4, -0.2, -0.9])
_WITH_MEMORY = np.array([0.9, 0.4, -0.2, -0.9])
_TRUST_WHEN_CHOSEN = 0.84
# People err together: the correlation between two voters' finding the card.
_TOGETHER = 0.15
# How far a card's being a likely decoy counts against it.
_DECOY_DISCOUNT = 0.1

_SHARES = np.linspace(0, 1, 101)


class Audience:
    """The voters that a storyteller faces under these rules."""

    def __init__(self, rules: Rules, trust: float) -> None:
        in_pairs = rules.kind.teams == "pairs"
        self.voters = len(rules.sides) - 1
        rivals = len(rules.sides) if in_pairs else (self.voters - 1) * rules.decoys_each
        self._weights = weights(trust)
        # Half of those who may cast a second vote are taken to do so.
        self._offset = self._weights[0] + self._weights[3] * log(
            rivals / (1 + rules.most_votes) * 2
        )
        points = [telling_points(rules, count, self.voters) for count in range(self.voters + 1)]
        self._points = finders(self.voters) @ np.array(points)

    def share(self, fit: Floats, pull: Floats) -> Floats:
        """Of voters who find a card. `pull` is the mean of exp(fit) over the possible decoys."""
        odds = self._offset + self._weights[1] * fit + self._weights[2] * np.log(pull)
        return np.asarray(1 / (1 + np.exp(-odds)))

    def points(self, share: Floats) -> Floats:
        """What the storyteller can expect."""
        return np.interp(share, _SHARES, self._points)


def weights(trust: float) -> list[float]:
    along = min(1.0, trust / _TRUST_WHEN_CHOSEN)
    return list(map(float, _WITHOUT_MEMORY + along * (_WITH_MEMORY - _WITHOUT_MEMORY)))


@functools.cache
def finders(voters: int) -> Floats:
    """For each share in hundredths, the chance of each number of finders: a beta-binomial."""
    step = _TOGETHER / (1 - _TOGETHER)

    def rising(start: float, count: int) -> float:
        return prod(start + step * done for done in range(count))

    chances = [
        [
            comb(voters, k) * rising(share, k) * rising(1 - share, voters - k)
            for k in range(voters + 1)
        ]
        for share in _SHARES
    ]
    return np.array(chances) / rising(1, voters)


def chances(laid: Floats, deck: Floats) -> Floats:
    """That each card laid is the storyteller's, from a clue's fits to them and to the whole deck.

    All the others were the best of someone's hand. A card that would seldom be that is more likely
    to be there because the clue was told for it.
    """
    beats = ((deck < laid[:, None]).sum(axis=1) + 1) / len(deck)
    return softmax(laid.astype(float) - _DECOY_DISCOUNT * np.log(beats))
