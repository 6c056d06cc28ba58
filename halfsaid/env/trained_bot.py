"""Seats a policy that was trained in the environment, as a whole bot for any table like it."""

from collections.abc import Callable
from dataclasses import fields
from typing import SupportsIndex

from halfsaid.cards.decks import Deck
from halfsaid.engine import Move, Rules, View
from halfsaid.env.coding import Coding, Draft, Observation
from halfsaid.errors import HalfsaidError

Policy = Callable[[Observation], SupportsIndex]
# Who starts, who is a person and where the game is cut short change nothing that a policy learns.
_FREE_TO_DIFFER = ("first", "humans", "rounds")
_MUST_MATCH = [each.name for each in fields(Rules) if each.name not in _FREE_TO_DIFFER]


class TrainedBot:
    """Keeps nothing between moves, so one object can hold any number of seats."""

    def __init__(self, rules: Rules, coding: Coding, choose: Policy) -> None:
        self._rules, self._coding, self._choose = rules, coding, choose
        self._cards = frozenset(coding.cards)
        # What it may tell, for a tournament to read once before play.
        self.clues = coding.own_clues

    def check_seat(self, rules: Rules, deck: object) -> None:
        pairs = {name: (getattr(self._rules, name), getattr(rules, name)) for name in _MUST_MATCH}
        if other := [f"{name}={a!r} (not {b!r})" for name, (a, b) in pairs.items() if a != b]:
            raise HalfsaidError(f"This bot's environment has other rules: {', '.join(other)}.")
        own = self._coding.deck
        if own and isinstance(deck, Deck) and deck.fingerprint != own.fingerprint:
            raise HalfsaidError(
                f"This bot's environment has other cards: the deck {own.name}, not {deck.name}."
            )

    def act(self, view: View) -> Move:
        # A `Match` of the user's own takes the bot without a check.
        self.check_seat(view.rules, None)
        coding = self._coding
        if unknown := sorted(set(coding.cards_in(view)) - self._cards):
            raise HalfsaidError(f"This bot's environment has no card {unknown[0]!r:.80}.")
        draft: Draft = ()
        while True:
            draft += (coding.checked(self._choose(coding.observe(view, draft)), view, draft),)
            if (move := coding.move(view, draft)) is not None:
                return move
