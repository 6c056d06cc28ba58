"""What a clue strategy is given, and what it gives back.

A *strategy* is a function from the storyteller's `Turn` to a card and a clue. A clue's *fit* is how
well it suits a card, and its *share* is the part of the simulated voters who would find that card.
The *bank* is the list of clues for any card, and *themes* come from one card's written notes.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.engine import IllegalMove, MalformedMove, Rules
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats


class Offers(NamedTuple):
    """Clues on offer to a storyteller, as three sequences of one length."""

    cards: list[str]
    clues: list[str]
    # Each clue's worth in points, for suiting the card, wit, brevity and not naming what is shown.
    style: Floats


class Turn:
    """The storyteller's position. Arrays have a row a clue, and a column for each card in hand."""

    def __init__(
        self,
        lists: Shortlists,
        rules: Rules,
        hand: Sequence[str],
        rng: random.Random,
        heard: Sequence[str] = (),
        discards: Iterable[str] = (),
        stale: frozenset[int] = frozenset(),
        aim: float = tuning.AIM,
    ) -> None:
        """`stale` has the clues of recent games, as their rows in `lists.book`."""
        book = lists.book
        self.hand = list(hand)
        self.players = rules.players
        self.rules = rules
        self.rng = rng
        self.deck = book.deck
        # The clues given so far in this game.
        self.heard = heard
        # The share of the simulated voters that should find the card.
        self.aim = aim
        self._lists, self._book, self._stale = lists, book, stale
        self._seen = [*hand, *discards]
        self._said: set[int] | None = None

    @property
    def bank(self) -> list[str]:
        """The bank's clues that these rules allow."""
        return list(self._lists.allowed)

    def best(self, card: str) -> tuple[str, ...]:
        """The thirty clues of the bank that fit a card best, the best first."""
        return self._lists.best[self._book.column[card]]

    def within(self, card: str, low: float, high: float) -> tuple[str, ...]:
        """The clues of the bank whose fit to a card lies in a band."""
        return self._lists.within(self._book.column[card], low, high)

    def themes(self, card: str) -> tuple[str, ...]:
        """Those of a card's themes that bots tell. Like the bank's clues, they need no encoder."""
        return self._lists.themes(self._book.column[card])

    def shortlist(self, each: int, aim: float | None = None) -> Offers:
        """For each card in hand, up to `each` clues that suit it and about `aim` would find."""
        lists, columns = self._lists, self._book.columns(self.hand)
        acted = lists.may_act and self.rng.random() < tuning.ACTED
        rows, style, _ = lists.shortlist(self.aim if aim is None else aim, acted=acted)
        # This divides and rounds up. Clues are taken at even steps, from a random start.
        stride = -(-rows.shape[1] // each)
        drawn = columns, slice(self.rng.randrange(stride), None, stride)
        texts, some = self._book.texts, rows[drawn].tolist()
        cards = [card for card, own in zip(self.hand, some, strict=True) for _ in own]
        return Offers(cards, [texts[row] for own in some for row in own], style[drawn].ravel())

    def fit(self, clues: Iterable[str], cards: Iterable[str] | None = None) -> Floats:
        """Each clue's fit to each card, in log odds: 0 if unrelated, above 1 for a plain match."""
        columns = self._book.columns(self.hand if cards is None else cards)
        return self._book.fits(clues).take(columns, axis=1)

    def picture_vectors(self, cards: Iterable[str] | None = None) -> Floats:
        """CLIP's own unit vectors, a row for each card."""
        return self._book.picture_vectors(self.hand if cards is None else cards)

    def clue_vectors(self, clues: Iterable[str]) -> Floats:
        """CLIP's own unit vectors, a row for each clue."""
        return self._book.clue_vectors(clues)

    def share(self, clues: Iterable[str]) -> Floats:
        """The share of voters who would find each card, against the decoys that they may hold."""
        fits = self._book.fits(clues)
        unseen = np.ones(len(self.deck), bool)
        unseen.put(self._book.columns(self._seen), False)
        others = fits.compress(unseen, axis=1) if unseen.any() else fits
        return self._lists.audience.share(fits.take(self._book.columns(self.hand), axis=1), others)

    def points_for(self, share: Floats) -> Floats:
        """What the storyteller can expect when this share of the table finds the card."""
        return self._lists.audience.points(share)

    def expected_points(self, clues: Iterable[str]) -> Floats:
        return self.points_for(self.share(clues))

    def is_fresh(self, clue: str) -> bool:
        """Whether a clue repeats nothing heard lately, even in other words."""
        row = self._book.find(clue)
        if row is None:
            return clue not in self.heard
        if self._said is None:
            self._said = set(chain.from_iterable(map(self._book.twins, self.heard)))
            self._heard_outside_bank = [*filterfalse(self._book.row.__contains__, self.heard)]
        if row in self._said or row in self._stale:
            return False
        return not (self._heard_outside_bank and self._book.echoes(row, self._heard_outside_bank))

    def any_fresh(self, clues: Sequence[str]) -> str | None:
        """The first fresh clue from a random start, wrapping round, or None if there is none."""
        start = self.rng.randrange(len(clues) or 1)
        for at in range(-start, len(clues) - start):
            if self.is_fresh(clues[at]):
                return clues[at]
        return None


# A card and its clue, and perhaps the clues that were weighed for that card.
Choice = tuple[str, str] | tuple[str, str, Sequence[str]]
Strategy = Callable[[Turn], Choice]


class Telling(NamedTuple):
    """A strategy's checked answer. `passed` has the other clues that it weighed for the card."""

    card: str
    clue: str
    kind: str
    passed: list[str]


def tell(strategy: Strategy, turn: Turn) -> Telling:
    """Ask a strategy, which may be a user's and may return anything."""
    hand = tuple(turn.hand)
    answer: object = strategy(turn)
    # The strategy may have changed the list.
    turn.hand = list(hand)
    match answer:
        case (str(card), str(clue)):
            weighed: Sequence[object] = ()
        case (str(card), str(clue), [*weighed]):
            pass
        case _:
            raise MalformedMove(f"A strategy must return (card, clue), not {answer!r:.120}.")
    if card not in hand:
        raise IllegalMove(f"The card {card!r:.80} is not in the storyteller's hand.")
    passed = [each for each in dict.fromkeys(map(str, weighed)) if each != clue] if weighed else []
    return Telling(str(card), str(clue), turn._lists.kind_of(clue), passed)
