"""One round of a real game, dealt alike for every strategy."""

import functools
from dataclasses import replace
from typing import NamedTuple

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.engine import DixitView, Match, Rules, Tell
from halfsaid.seeds import derive_seed

STORYTELLER = 0
# Another size would change the hands that a seed deals.
seed_for = functools.partial(derive_seed, size=7)


def _view(match: Match) -> DixitView:
    view = match.view(STORYTELLER)
    assert isinstance(view, DixitView)
    return view


class Verdict(NamedTuple):
    """What a table made of a clue. `votes` are counts, in the table's order."""

    table: tuple[str, ...]
    votes: tuple[int, ...]
    finders: int
    voters: int
    points: int

    @property
    def share(self) -> float:
        return self.finders / self.voters


class Deal(NamedTuple):
    rules: Rules
    cards: tuple[str, ...]
    seed: int
    number: int

    def start(self) -> Match:
        return Match(self.rules, self.cards, seed_for(self.seed, self.number, "deal"))

    def seed_of(self, seat: int) -> int:
        return seed_for(self.seed, self.number, seat)

    @property
    def hand(self) -> tuple[str, ...]:
        return _view(self.start()).hand

    def holding(self, card: str) -> "Deal":
        """The same deal, but for one swap that puts this card in the storyteller's hand."""
        if card in (hand := self.hand):
            return self
        swap = {card: hand[0], hand[0]: card}
        return self._replace(cards=tuple(swap.get(each, each) for each in self.cards))

    def told_by_person(self) -> "Deal":
        """A person has not read the bots' notes, so a theme in the clue's very words counts."""
        return self._replace(rules=replace(self.rules, humans=(STORYTELLER,)))

    def judge(self, told: Tell, kit: DixitKit) -> Verdict:
        """The kit's bots lay their decoys and vote, with tastes that are this deal's own."""
        match, seats = self.start(), range(self.rules.players)
        bots = {seat: kit.bot("balanced", self.rules, self.seed_of(seat)) for seat in seats}
        match.apply(STORYTELLER, told)
        while not (history := _view(match).history):
            for seat in match.due():
                match.step(seat, bots[int(seat)])
        reveal = history[0]
        cast = [cards for cards in reveal.votes if cards]
        return Verdict(
            reveal.table,
            tuple(sum(card in cards for cards in cast) for card in reveal.table),
            sum(told.card in cards for cards in cast),
            len(cast),
            sum(award.points for award in reveal.awards if award[:2] == (STORYTELLER, "told")),
        )


class Trial(NamedTuple):
    """One clue, before the panel and before copies of the storyteller's own model."""

    deal: int
    hand: tuple[str, ...]
    card: str
    clue: str
    in_bank: bool
    predicted_share: float
    # None for people's clues.
    seconds: float | None
    panel: Verdict
    own: Verdict
