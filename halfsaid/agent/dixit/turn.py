"""What a clue strategy is given, and what it gives back."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.engine import Rules
from halfsaid.engine.words import is_mime
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats
from halfsaid.models.audience import pull_of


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
    ) -> None:
        book = lists.book
        self.hand = list(hand)
        self.players = rules.players
        self.rules = rules
        self.rng = rng
        self.deck = book.deck
        # The clues given so far in this game.
        self.heard = heard
        self._lists, self._book, self._stale = lists, book, stale
        self._dealt = [book.column[card] for card in hand]
        self._discards = discards
        # For each card, clues that were weighed for it.
        self._weighed: Callable[[str], list[str]] = lambda _: []

    @property
    def _columns(self) -> list[int]:
        # Of the hand as it stands, since a strategy may sort or shuffle it.
        return [self._book.column[card] for card in self.hand]

    @property
    def bank(self) -> list[str]:
        """The bank's clues that these rules allow."""
        return [self._book.texts[row] for row in self._lists.allowed]

    def fit(self, clues: Iterable[str]) -> Floats:
        """In log odds: 0 for an unrelated clue, and above 1 for a plain match."""
        return self._rows(clues)[:, self._columns]

    def share(self, clues: Iterable[str]) -> Floats:
        """Of a table of people that would find the card, against the decoys they may hold."""
        rows = self._rows(clues)
        return self._lists.audience.share(rows[:, self._columns], self._pull(rows)[:, None])

    def expected_points(self, clues: Iterable[str]) -> Floats:
        return self._lists.audience.points(self.share(clues))

    def _rows(self, clues: Iterable[str]) -> Floats:
        clues = [clues] if isinstance(clues, str) else list(clues)
        self._book.prepare(clues)
        rows = [self._book.scores(clue).fit for clue in clues]
        return np.array(rows).reshape(len(clues), len(self.deck))

    def _pull(self, rows: Floats) -> Floats:
        unseen = np.ones(len(self.deck), np.float32)
        unseen[self._dealt + [self._book.column[card] for card in self._discards]] = 0
        if not unseen.any():
            unseen += 1
        return pull_of(rows) @ unseen / np.count_nonzero(unseen)

    def _first_fresh(self, rows: Iterable[int]) -> int | None:
        """The place of the first clue that repeats nothing heard, even in other words."""
        book = self._book
        said = {row for clue in self.heard for row in book.twins(clue)}
        fallback = None
        for place, row in enumerate(rows):
            if row not in said and not book.echoes(row, self.heard):
                if row not in self._stale:
                    return place
                fallback = place if fallback is None else fallback
        return fallback


Strategy = Callable[[Turn], tuple[str, str]]


class Telling(NamedTuple):
    card: str
    clue: str
    kind: str


def tell(strategy: Strategy, turn: Turn) -> Telling:
    """Ask a strategy, which may be a user's and may return anything."""
    hand = tuple(turn.hand)
    answer: object = strategy(turn)
    turn.hand = list(hand)
    match answer:
        case (str(card), str(clue)) if card in hand:
            return Telling(str(card), str(clue), kind_of(clue, turn))
        case (str(card), str()):
            raise HalfsaidError(f"The card {card!r:.80} is not in the storyteller's hand.")
    raise HalfsaidError(f"A strategy must return (card, clue), not {answer!r:.120}.")


def kind_of(clue: str, turn: Turn) -> str:
    row = turn._book.row.get(clue)
    kind = turn._book.bank[row].kind if row is not None else "mime" if is_mime(clue) else "words"
    return kind if kind in turn.rules.clue_kinds else "words"
