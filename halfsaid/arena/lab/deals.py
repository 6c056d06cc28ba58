"""One round of a real game, dealt alike for every strategy."""

import functools
from typing import NamedTuple

from halfsaid.engine import DixitView, Match, Rules
from halfsaid.seeds import derive_seed

STORYTELLER = 0
# Another size would change the hands that a seed deals.
seed_for = functools.partial(derive_seed, size=7)


class Verdict(NamedTuple):
    """What one table made of a clue. `votes` are counts, in the table's order."""

    table: tuple[str, ...]
    votes: tuple[int, ...]
    finders: int
    voters: int
    points: int

    @property
    def share(self) -> float:
        return self.finders / self.voters


class Reception(NamedTuple):
    """What many tables made of a clue."""

    # Of the voters, who found the card.
    share: float
    # Of the tables, at which none, some and all of them did.
    none_rate: float
    split_rate: float
    all_rate: float
    points: float


class Deal(NamedTuple):
    rules: Rules
    cards: tuple[str, ...]
    seed: int
    number: int

    def start(self) -> Match:
        return Match(self.rules, self.cards, seed_for(self.seed, self.number, "deal"))

    @property
    def hand(self) -> tuple[str, ...]:
        view = self.start().view(STORYTELLER)
        assert isinstance(view, DixitView)
        return view.hand

    def holding(self, card: str) -> "Deal":
        """The same deal, but for one swap that puts this card in the storyteller's hand."""
        if card in (hand := self.hand):
            return self
        swap = {card: hand[0], hand[0]: card}
        return self._replace(cards=tuple(swap.get(each, each) for each in self.cards))


class Trial(NamedTuple):
    """One clue, and what became of it."""

    deal: int
    hand: tuple[str, ...]
    card: str
    clue: str
    in_bank: bool
    # Whether the panel knows any of its words.
    is_known: bool
    predicted_share: float
    # None for a clue that was made elsewhere.
    seconds: float | None
    # The first of the panel's tables.
    panel: Verdict
    # All of the panel's tables, and the same tables of the storyteller's own model.
    overall: Reception
    self_judged: Reception
    on_target: bool
