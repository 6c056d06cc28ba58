"""Predicts how many voters would find a card, by simulating the round at many tables.

The simulated players know all that the storyteller knows of the cards. A *giver* is one who lays a
decoy, and the *pile* is the cards that the givers may hold.

A *fit* is how well a clue suits a card, in log odds. A *share* is the part of the voters who find
the storyteller's card.
"""

import functools
from math import ceil, comb, exp, prod

import numpy as np

from halfsaid.engine import Rules
from halfsaid.engine.scoring import telling_points
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, Ints, softmax

_SHARES = np.linspace(0, 1, 101)
_EVERY_TABLE_ALIKE = np.full(tuning.TABLES, 1 / tuning.TABLES, np.float32)


def rivals_under(rules: Rules) -> int:
    """How many cards besides the storyteller's a voter may choose."""
    voters = len(rules.sides) - 1
    return voters + 1 if rules.kind.teams == "pairs" else (voters - 1) * rules.decoys_each


def deal_givers(rng: np.random.Generator, tables: int, pile: int, rules: Rules) -> Ints:
    """Deal the givers' hands at many tables, as positions in a pile of `pile` cards.

    The result is tables by givers by cards. A pile that is too small for one table repeats cards.
    """
    needed = (rules.players - 1) * rules.hand_size
    places = np.arange(max(pile, needed)) % pile
    tables_a_shuffle = len(places) // needed
    shuffles = rng.permuted(np.tile(places, (ceil(tables / tables_a_shuffle), 1)), axis=1)
    dealt = shuffles[:, : tables_a_shuffle * needed]
    hands = dealt.reshape(-1, rules.players - 1, rules.hand_size)[:tables]
    if rules.kind.teams != "pairs":
        return hands
    # A pair gives the best of its two hands. The storyteller's partner gives alone, so that hand
    # stands twice.
    return np.hstack([hands[:, :1], hands]).reshape(tables, len(rules.sides), -1)


def evenly_among(cards: int) -> Ints:
    """The positions of a sample of the cards: all of them, or in a large deck an even spread."""
    count = min(cards, tuning.LARGEST_PILE)
    return (2 * np.arange(count) + 1) * cards // (2 * count)


class Audience:
    """Plays a round out at many tables. Everyone gives their best fit, and votes by fit.

    Which cards are then laid depends only on how the clue ranks them. So the tables are dealt once,
    as ranks, and serve every clue.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        voters = len(rules.sides) - 1
        points = [telling_points(rules, count, voters) for count in range(voters + 1)]
        self._points = finders(voters) @ np.array(points)
        self._dealt: dict[int, tuple[Floats, Ints]] = {}

    def _rivals(self, pile: int) -> tuple[Floats, Ints]:
        """Which decoys compete for a vote at each table, as ranks in the pile from worst to best.

        The first array is ranks by tables, and counts the decoys. The second has each table's best.
        """
        if pile not in self._dealt:
            rules = self._rules
            held = deal_givers(np.random.default_rng(0), tuning.TABLES, pile, rules)
            decoys = np.sort(held, axis=2)[..., -rules.decoys_each :]
            # One voter stands for all. Outside Team they gave cards, and cannot vote for those.
            rivals = decoys[:, rules.kind.teams != "pairs" :].reshape(tuning.TABLES, -1)
            laid = np.zeros((pile, tuning.TABLES), np.float32)
            np.add.at(laid, (rivals, np.arange(tuning.TABLES)[:, None]), 1)
            self._dealt[pile] = laid, rivals.max(axis=1)
        return self._dealt[pile]

    def share(self, own: Floats, others: Floats) -> Floats:
        """Clues by own cards: the share of voters who find that card.

        `own` and `others` are fits, with a row for each clue: to the cards that the storyteller may
        play, and to those that the others may hold.
        """
        ranked = np.sort(others, axis=1)
        if ranked.shape[1] > tuning.LARGEST_PILE:
            ranked = ranked[:, evenly_among(ranked.shape[1])]
        odds = _vote_odds(ranked)
        laid, strongest = self._rivals(ranked.shape[1])
        mine, against = _vote_odds(own)[..., None], (odds @ laid)[:, None]
        # The division is in place, since a tournament does it for every clue that is told.
        found = mine + against
        np.divide(mine, found, out=found)
        if self._rules.most_votes == 2:
            # A wrong first vote goes to the strongest decoy, near enough.
            rest = np.maximum(against - odds[:, None, strongest], 0)
            found += tuning.SECOND_VOTES * (1 - found) * mine / (mine + rest)
        return np.asarray(found @ _EVERY_TABLE_ALIKE)

    def points(self, share: Floats) -> Floats:
        """The storyteller's expected points when this share of the voters finds the card."""
        return np.asarray(np.interp(share, _SHARES, self._points))


def _vote_odds(fit: Floats) -> Floats:
    """Each card draws votes in proportion to this."""
    return np.asarray(np.exp(np.minimum(fit, tuning.PERFECT_FIT) / tuning.DOUBT))


@functools.cache
def finders(voters: int) -> Floats:
    """For each share in hundredths, the chance of each number of finders: a beta-binomial."""
    step = tuning.ERRING_TOGETHER / (1 - tuning.ERRING_TOGETHER)

    def rising(start: float, count: int) -> float:
        return prod(start + step * done for done in range(count))

    def chance(share: float, count: int) -> float:
        return comb(voters, count) * rising(share, count) * rising(1 - share, voters - count)

    by_share = [[chance(share, count) for count in range(voters + 1)] for share in _SHARES]
    return np.asarray(np.array(by_share) / rising(1, voters))


def chances(laid: Floats, deck: Floats) -> Floats:
    """The chance that each card laid is the storyteller's, from fits to them and to the deck.

    All the others were the best of someone's hand. A card that would seldom be that is more likely
    to be there because the clue was told for it.
    """
    beats = ((deck < laid[:, None]).sum(axis=1) + 1) / len(deck)
    return softmax(laid.astype(float) - tuning.DECOY_DISCOUNT * np.log(beats))


def share_of_people(chance: float, cards: int) -> float:
    """The share of people who find a person's card, given the bot's chance for it among `cards`."""
    # The rivals are all the cards but the storyteller's and the voter's own.
    rivals = max(cards - 2, 1)
    odds = (
        exp(tuning.FINDING_BASE)
        * chance**tuning.FINDING_BY_CHANCE
        * rivals**tuning.FINDING_BY_RIVALS
    )
    return float(odds / (1 + odds))
