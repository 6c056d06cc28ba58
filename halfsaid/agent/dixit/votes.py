"""The votes that take more than picking the likeliest card, chosen by expected points.

Some rules allow a second vote. In Party, players score by voting alike, and the storyteller puts a
red token on one card, whose voters get nothing.
"""

from math import comb

import numpy as np

from halfsaid.engine import DixitView, Vote
from halfsaid.engine.scoring import CROWD_CAP, telling_points
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, softmax
from halfsaid.models.audience import finders

# What every voter gets if all of them find the card, or none does.
_POINTS_IF_ALL_OR_NONE = 2


def one_or_two(view: DixitView, cards: list[str], chances: Floats) -> Vote:
    """Vote for the likeliest of `cards`, and for the next too if that is expected to pay.

    A second vote gives up the point for being sure, and may hand a rival a point.
    """
    first, second = np.argsort(-chances, kind="stable")[:2]
    voters = view.rules.players - 1
    # The chance of each number of other voters who find the card.
    others = finders(voters - 1)[round(100 * float(chances[first]))]
    # The points for finding the card, by how many others find it too.
    if_found = [
        telling_points(view.rules, count + 1, voters) or _POINTS_IF_ALL_OR_NONE
        for count in range(voters)
    ]
    worth_of_finding = others @ np.array(if_found) - _POINTS_IF_ALL_OR_NONE * others[0]
    cost = chances[first] + (1 - chances[second]) / voters
    if chances[second] * worth_of_finding > cost:
        return Vote((cards[first], cards[second]))
    return Vote((cards[first],))


def with_crowd(view: DixitView, sensed: list[float]) -> Vote:
    """In Party, join the crowd but avoid the red token. `sensed` is how well each card fits."""
    crowd = softmax(tuning.CROWD_SHARPNESS * np.array(sensed))
    others = view.rules.players - 1
    # For each card, the points to expect from voting for it.
    joining = sum(
        comb(others, count)
        * crowd**count
        * (1 - crowd) ** (others - count)
        * min(count + 1, CROWD_CAP)
        for count in range(1, others + 1)
    )
    if view.seat != view.storyteller:
        # The storyteller wants the favourite too, so the token is only about as likely as a vote.
        return Vote((view.table[int(np.argmax(joining * (1 - crowd)))],))
    # For each pair of a vote and a place for the token: one's own points, plus those that the token
    # takes from the average rival.
    lead = np.add.outer(joining, crowd * joining)
    np.fill_diagonal(lead, -np.inf)
    vote, red = divmod(int(lead.argmax()), len(crowd))
    return Vote((view.table[vote],), view.table[red])
