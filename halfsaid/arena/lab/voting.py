"""Simulates one clue at many tables at once: the other players (rivals) lay decoys, and then vote.

These simulated players are the panel, with which the lab judges clues. A card is given by its index
in the deck, called its column. At each table the storyteller's card is in place 0, with the decoys
after it. A card's appeal is the log of its odds of a vote.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.arena.lab.deals import Deal, Reception, Verdict, seed_for
from halfsaid.engine.scoring import telling_points
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.audience import deal_givers

_Flags = NDArray[np.bool_]

# A function that gives the appeal of every card on every table. It takes the cards, as tables by
# places, and the order in which they are shown at each table.
Weigh = Callable[[Ints, Ints], Floats]


class Voters(NamedTuple):
    """The random part of the vote at each table, drawn once so that it can serve many clues."""

    # Noise to add to the appeal, as tables by voters by cards. It is -inf for a voter's own card.
    tastes: Floats
    # Tables by cards: the order in which they lie before the voters.
    order: Ints

    @classmethod
    def draw(cls, rng: np.random.Generator, tables: int, own: _Flags) -> "Voters":
        """`own` is voters by cards, and is true where the voter laid that card."""
        # The largest of appeal plus Gumbel noise is a draw in proportion to the odds.
        tastes = rng.gumbel(size=(tables, *own.shape)).astype(np.float32)
        tastes[:, own] = -np.inf
        return cls(tastes, rng.random((tables, own.shape[1])).argsort(axis=1))

    def votes(self, appeal: Floats, most: int = 1) -> Ints:
        """The place that each vote goes to, or -1 if it is kept back: votes by tables by voters."""
        sensed = appeal[:, None] + self.tastes
        first = sensed.argmax(axis=2)
        if most == 1:
            return np.asarray(first[None])
        tables = np.arange(len(first))[:, None]
        sensed[tables, np.arange(first.shape[1]), first] = -np.inf
        second = sensed.argmax(axis=2)
        # Where two votes are allowed, a voter who is sure of the first keeps the second back.
        # `SURE` is a lead in fit, and dividing by `DOUBT` puts it on the scale of appeal.
        is_sure = appeal[tables, first] - appeal[tables, second] >= tuning.SURE / tuning.DOUBT
        return np.stack([first, np.where(is_sure, -1, second)])


def own_cards(voters: int, each: int) -> _Flags:
    """Flags for who laid which card, as voters by cards, when every voter lays `each` decoys."""
    return np.hstack([np.zeros((voters, 1), bool), np.eye(voters, dtype=bool).repeat(each, axis=1)])


def reception_of(votes: Ints, points: Ints | None = None) -> Reception:
    """Sums up the votes of all the tables. `points[n]` is the storyteller's score if n find it."""
    _, tables, voters = votes.shape
    finders = (votes == 0).sum(axis=(0, 2))
    counts = np.bincount(finders, minlength=voters + 1)
    none, *some, every = counts.tolist()
    gained = 0 if points is None else int(counts @ points)
    return Reception(
        share=int(finders.sum()) / (voters * tables),
        none_rate=none / tables,
        split_rate=sum(some) / tables,
        all_rate=every / tables,
        points=gained / tables,
    )


class Rivals:
    """The other players' hands and tastes at each table of a deal, the same for every strategy."""

    def __init__(self, deal: Deal, tables: int) -> None:
        self._rules = rules = deal.rules
        voters = len(rules.sides) - 1
        self._points = np.array([telling_points(rules, n, voters) for n in range(voters + 1)])
        rng = np.random.default_rng(seed_for(deal.seed, deal.number, "tables"))
        # The rivals' hands are tables by givers by cards, each card an index into the pile.
        self._held = deal_givers(rng, tables, len(deal.cards) - rules.hand_size, rules)
        # These small random likings decide between cards that appeal alike, as all do for an empty
        # clue.
        self._tastes = tuning.PANEL_WHIMS * rng.standard_normal(self._held.shape, np.float32)
        if rules.kind.teams == "pairs":
            # Of each pair, the one who gave no card votes.
            own = np.zeros((voters, voters + 2), bool)
        else:
            own = own_cards(voters, rules.decoys_each)
        self._voters = Voters.draw(rng, tables, own)

    def lay(self, card: int, pile: Ints, appeal: Floats) -> Ints:
        """The cards on each table, once every rival has given those that seem to fit best.

        `card` is the storyteller's, and `pile` has the cards that the storyteller does not hold.
        """
        sensed = _in_giving(appeal, card)[pile][self._held] + self._tastes
        if (each := self._rules.decoys_each) == 1:
            given = sensed.argmax(axis=2)[..., None]
        else:
            given = sensed.argsort(axis=2)[..., -each:]
        decoys = pile[np.take_along_axis(self._held, given, axis=2).reshape(len(given), -1)]
        return np.hstack([np.full((len(given), 1), card), decoys])

    def vote(self, laid: Ints, weigh: Weigh) -> Ints:
        return self._voters.votes(weigh(laid, self._voters.order), self._rules.most_votes)

    def reception(self, votes: Ints) -> Reception:
        return reception_of(votes, self._points)

    def first_verdict(self, laid: Ints, votes: Ints, cards: tuple[str, ...]) -> Verdict:
        """What the first of the tables made of the clue."""
        cast, order = votes[:, 0].ravel().tolist(), self._voters.order[0]
        return Verdict(
            table=tuple(cards[column] for column in laid[0, order].tolist()),
            votes=tuple(map(cast.count, order.tolist())),
            finders=cast.count(0),
            voters=votes.shape[2],
            points=int(self._points[cast.count(0)]),
        )


def _in_giving(appeal: Floats, card: int) -> Floats:
    """The appeal by which decoys are chosen. It fades if the storyteller's `card` fits poorly.

    A panel that sees no link to that card has not understood the clue, so its decoys are any cards.
    Were they the best by its own misreading, it would vote for them, and find the card less often
    than by guessing.
    """
    # This is the card's lead over the median card. `DOUBT` turns appeal back into fit.
    lead = tuning.DOUBT * float(appeal[card] - np.sort(appeal)[len(appeal) // 2])
    seen = lead / tuning.UNDERSTOOD
    return np.asarray(appeal * min(max(seen, 0), 1) ** 2)


def by_appeal(appeal: Floats) -> Weigh:
    """A `Weigh` for voters to whom a card's appeal is the same on any table."""
    return lambda laid, _: appeal[laid]
