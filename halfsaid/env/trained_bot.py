"""Seats a policy that was trained in the environment, as a whole bot for any table like it."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import SupportsIndex

from halfsaid.agent.kit import Kit
from halfsaid.engine import Move, Rules, View
from halfsaid.env.coding import Coding, Draft, Observation
from halfsaid.errors import HalfsaidError

Policy = Callable[[Observation], SupportsIndex]
# Who starts, who is a person, what a person may do on their honour and where the game is cut short
# change nothing that a policy learns.
_FREE_TO_DIFFER = ("first", "humans", "honour", "rounds")
_MUST_MATCH = [each.name for each in fields(Rules) if each.name not in _FREE_TO_DIFFER]


class TrainedBot:
    """Keeps nothing between moves, so one object can hold any number of seats."""

    def __init__(self, rules: Rules, coding: Coding, choose: Policy) -> None:
        self._rules, self._coding, self._choose = rules, coding, choose
        self._cards = frozenset(coding.cards)
        # What it may tell, for a tournament to read once before play.
        self.clues = coding.own_clues

    def check_seat(self, rules: Rules, kit: Kit) -> None:
        self._check_rules(rules)
        if (trained := self._coding.setup.language) != kit.setup.language:
            raise HalfsaidError(
                f"This bot's environment has another language: {trained}, not {kit.setup.language}."
                f" Give --language {trained}."
            )
        own = self._coding.deck
        if own and kit.deck and kit.deck.fingerprint != own.fingerprint:
            raise HalfsaidError(
                f"This bot's environment has other cards: the deck {own.name}, not {kit.deck.name}."
            )
        self._check_cards(kit.cards)

    def _check_rules(self, rules: Rules) -> None:
        pairs = {name: (getattr(self._rules, name), getattr(rules, name)) for name in _MUST_MATCH}
        if other := [f"{name}={a!r} (not {b!r})" for name, (a, b) in pairs.items() if a != b]:
            raise HalfsaidError(f"This bot's environment has other rules: {', '.join(other)}.")

    def _check_cards(self, cards: Iterable[str]) -> None:
        if unknown := sorted(set(cards) - self._cards):
            raise HalfsaidError(f"This bot's environment has no card {unknown[0]!r:.80}.")

    def act(self, view: View) -> Move:
        coding = self._coding
        # A `Match` of the user's own takes the bot without a check.
        self._check_rules(view.rules)
        self._check_cards(coding.cards_in(view))
        draft: Draft = ()
        while True:
            draft += (coding.checked(self._choose(coding.observe(view, draft)), view, draft),)
            if (move := coding.move(view, draft)) is not None:
                return move
