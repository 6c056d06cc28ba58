"""The lab's basic types: a deal, and what came of a clue that was told in it.

The lab compares clue strategies. A deal is the first round of a real game, dealt alike for every
strategy. Each clue is then voted on at many simulated tables by bots, which are called the panel.
"""

import functools
from typing import NamedTuple

from halfsaid.engine import DixitView, Match, Rules
from halfsaid.seeds import derive_seed

STORYTELLER = 0
# The size is the seed's length in bytes. Another would change the hands that a seed deals.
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

    # The share of the voters who found the storyteller's card.
    share: float
    # The shares of the tables at which none, some and all of them did.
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


class Opinion(NamedTuple):
    """What the second judge made of a clue."""

    share: float
    on_target: bool


class Trial(NamedTuple):
    """One clue that a strategy told, and how it was judged."""

    deal: int
    hand: tuple[str, ...]
    card: str
    clue: str
    # Whether it is in the bank, the list of ready-made clues.
    in_bank: bool
    # Whether the panel knows any of its words.
    is_known: bool
    # The share of voters that the storyteller's own model expected to find the card.
    predicted_share: float
    # How long the strategy took, or None for a clue that was read from a file.
    seconds: float | None
    # The first of the panel's tables.
    panel: Verdict
    # `overall` is of all the panel's tables. `self_judged` is of the same tables, with players who
    # use the storyteller's own model.
    overall: Reception
    self_judged: Reception
    # Whether the clue is about its card, and is no list of several cards' things or a mere colour.
    suits: bool
    # Whether it suits its card, and the overall share lies in the range that a storyteller aims at.
    on_target: bool
    second_judge: Opinion | None
