"""A deck, the models that see it and the clue bank, ready to seat bots."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from halfsaid.agent import plugins
from halfsaid.agent.dixit import endpoint, generative
from halfsaid.agent.dixit.coach import share_of_bots
from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.agent.dixit.player import Player, RandomPlayer, discards
from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.agent.dixit.strategies import STRATEGIES, balanced, obvious
from halfsaid.agent.dixit.tastes import Tastes, Temperament
from halfsaid.agent.dixit.turn import Strategy, Turn
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank, with_listed
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.engine import Bot, DixitView, Match, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models import cache
from halfsaid.models.acquaintance import Impression
from halfsaid.models.sight import Sight
from halfsaid.progress import SILENT, Progress

_USUAL = Temperament(fancy=0.6)
_STRENGTHS = {
    "easy": (obvious, Temperament(fancy=0.6, favourites=0.35, literalness=0.85)),
    "normal": (balanced, _USUAL),
    "hard": (balanced, Temperament(fancy=0.3)),
}
BOTS = (*STRATEGIES, "generative", *_STRENGTHS)


def find_bot(name: str, setup: Setup, deck: Deck) -> Any:
    """A clue strategy, or a user's whole bot."""
    if name in _STRENGTHS:
        return _STRENGTHS[name][0]
    if name == "generative":
        return generative.from_setup(setup, deck)
    return STRATEGIES.get(name) or plugins.load_plugin(name, BOTS)


def find_strategy(name: str, setup: Setup, deck: Deck) -> Strategy:
    found: Strategy = find_bot(name, setup, deck)
    if plugins.is_whole_bot(found):
        raise HalfsaidError(f"{name} is a whole bot. A clue strategy is a function of a turn.")
    return found


def open_sight(deck: Deck, setup: Setup, progress: Progress = SILENT) -> Sight:
    return Sight(
        deck,
        model=setup.model,
        encoder=setup.encoder,
        memory=setup.memory,
        device=setup.device,
        second_notes=setup.second_notes,
        progress=progress,
    )


class DixitKit(Kit):
    def __init__(
        self, setup: Setup, progress: Progress = SILENT, rules: Rules | None = None
    ) -> None:
        if setup.llm_url:
            endpoint.check_url(setup.llm_url)
        self.deck = load_deck(setup.deck)
        self.cards = self.deck.ids
        if rules:
            # Dealing refuses a deck that is too small, before the slow work.
            Match(rules, self.cards, 0)
        bank = load_bank(setup.clues_file, replace=setup.only_clues_file)
        if not setup.only_clues_file:
            bank = with_listed(bank, (clue for clues in self.deck.clues for clue in clues))
        sight = open_sight(self.deck, setup, progress)
        self._book = Phrasebook(self.deck, bank, sight, progress)
        self._lists: dict[Rules, Shortlists] = {}
        self.sources = sight.sources
        self.setup = replace(setup, model=sight.model, encoder=sight.encoder)
        self.fingerprint = cache.key_of(
            self._book.key, self.cards, self.deck.fingerprint, self.deck.clues, bank
        )

    def _shortlists(self, rules: Rules) -> Shortlists:
        if rules not in self._lists:
            self._lists[rules] = Shortlists(self._book, rules)
        return self._lists[rules]

    def bot(
        self,
        name: str,
        rules: Rules,
        seed: int,
        *,
        explain: bool = False,
        heard: Sequence[str] = (),
    ) -> Bot:
        strategy = find_bot(name, self.setup, self.deck)
        if plugins.is_whole_bot(strategy):
            return plugins.seat(strategy, rules, seed)
        temperament = _STRENGTHS[name][1] if name in _STRENGTHS else _USUAL
        stale = frozenset(row for clue in heard for row in self._book.twins(clue))
        kind = RandomPlayer if name == "random" else Player
        return kind(
            self._shortlists(rules), strategy, temperament, seed, explain=explain, stale=stale
        )

    def strategy(self, name: str) -> Strategy:
        return find_strategy(name, self.setup, self.deck)

    def turn(
        self, rules: Rules, hand: Sequence[str], rng: random.Random, heard: Sequence[str] = ()
    ) -> Turn:
        """A storyteller's position outside a game."""
        return Turn(self._shortlists(rules), rules, hand, rng, heard)

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed clues now, so that a copy of this kit can use them without an encoder."""
        self._book.declare(clues, progress)

    def coach(self, view: DixitView, card: str, clue: str) -> float:
        """The share of normal bots that would find the card, from what this seat knows."""
        if card not in view.hand:
            raise HalfsaidError(f"The card {card!r:.80} is not in your hand.")
        gone = {*view.hand, *discards(view, len(self.deck))}
        cards = [card, *(other for other in self.cards if other not in gone)]
        sensed = Tastes(self._book, Temperament(), 0).sense(clue, cards)
        fancy = Tastes(self._book, _USUAL, 0).fancy
        return share_of_bots(sensed[0], np.array(sensed[1:]), fancy, view.rules)

    def cuts_short(self, clue: str) -> bool:
        return self._book.sight.cuts_short(clue)

    def acquaint(self, impressions: Sequence[Impression]) -> None:
        """Replace all that the bots know of the person at the table."""
        self._book.acquaint(impressions)

    def warm_up(self) -> None:
        for encoder in self._book.sight.encoders:
            encoder.load()
