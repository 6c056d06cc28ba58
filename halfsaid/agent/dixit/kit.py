"""A deck, the models that see it and the clue bank, ready to seat bots."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from halfsaid.agent import plugins
from halfsaid.agent.dixit import arrival, endpoint, generative
from halfsaid.agent.dixit.coach import Advice, advise, share_of_bots
from halfsaid.agent.dixit.phrasebook import Phrasebook, stems
from halfsaid.agent.dixit.player import Player, RandomPlayer, discards
from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.agent.dixit.strategies import STRATEGIES, balanced, obvious
from halfsaid.agent.dixit.tastes import Tastes, Temperament
from halfsaid.agent.dixit.turn import Strategy, Turn
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.inspection import check_size
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.engine import Bot, DixitView, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models import cache
from halfsaid.models.acquaintance import Impression
from halfsaid.models.bank_scores import BankReading
from halfsaid.models.defaults import NO_CLIP
from halfsaid.models.sentences import NO_ENCODER
from halfsaid.models.sight import Sight
from halfsaid.models.wording import in_words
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
        self,
        setup: Setup,
        progress: Progress = SILENT,
        rules: Rules | None = None,
        *,
        at_once: bool = False,
    ) -> None:
        """With `at_once`, default models that the deck can start without are left to `warm_up`."""
        if setup.llm_url:
            endpoint.check_url(setup.llm_url)
        self.deck = load_deck(setup.deck, progress)
        self.cards = self.deck.ids
        if rules:
            check_size(self.deck, rules)
        self._repertoire = repertoire_of(
            self.deck,
            setup.clues_file,
            only_file=setup.only_clues_file,
            # A reader of the second notes is there to listen.
            themes=not setup.second_notes,
        )
        self._awaited: list[tuple[Setup, Progress]] = []
        stages = arrival.stages(setup) if at_once and self.deck.has_notes else []
        if stages and (sight := self._early_sight(stages[0])):
            self._awaited = [(stage, progress) for stage in stages[1:]]
            self.setup = stages[-1]
        else:
            sight = open_sight(self.deck, setup, progress)
            self.setup = replace(setup, model=sight.model, encoder=sight.encoder)
        self._take_up(sight, progress)

    def _early_sight(self, stage: Setup) -> Sight | None:
        """Only where the bots' own clues have been worked out beforehand."""
        shipped = BankReading(Sight(self.deck, model=NO_CLIP, encoder=NO_ENCODER), self._repertoire)
        return open_sight(self.deck, stage) if shipped.shipped_by else None

    def _take_up(self, sight: Sight, progress: Progress) -> None:
        book = Phrasebook(self.deck, self._repertoire, sight, progress)
        self._book, self._lists = book, dict[Rules, Shortlists]()
        self.fingerprint = cache.key_of(
            book.key, self.cards, self.deck.fingerprint, self.deck.clues, self._repertoire.clues
        )
        self.sources = book.sources

    @property
    def notice(self) -> str | None:
        if not (notes := self._book.sight.notes) or notes.meanings:
            return None
        return arrival.WAITING if self._awaited else arrival.BY_SPELLING

    def _shortlists(self, rules: Rules) -> Shortlists:
        # In this order, lists of an older book can only be filed where none will look again.
        lists, book = self._lists, self._book
        if rules not in lists:
            lists[rules] = Shortlists(book, rules)
        return lists[rules]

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

    def declare(
        self, clues: Iterable[str], progress: Progress = SILENT, *, by_person: bool = False
    ) -> None:
        """Embed clues now, so that a copy of this kit can use them without an encoder."""
        self._book.declare(clues, progress, by_person=by_person)

    def coach(self, view: DixitView, card: str, clue: str) -> Advice:
        """How a person's clue would fare with normal bots, from what this seat knows."""
        if card not in view.hand:
            raise HalfsaidError(f"The card {card!r:.80} is not in your hand.")
        book, gone = self._book, {*view.hand, *discards(view, len(self.deck))}
        others = [other for other in self.cards if other not in gone]
        sensed = Tastes(book, Temperament(), 0).sense(clue, [card, *others], by_person=True)
        share = share_of_bots(sensed[0], np.array(sensed[1:]), _USUAL.fancy, view.rules)
        fit = book.scores(clue, by_person=True).fit[book.column[card]]
        return advise(share, fit, not book.stems.isdisjoint(stems(in_words(clue))), view.rules)

    def cuts_short(self, clue: str) -> bool:
        return self._book.sight.cuts_short(clue)

    def acquaint(self, impressions: Sequence[Impression]) -> None:
        """Replace all that the bots know of the person at the table."""
        self._book.acquaint(impressions)

    def warm_up(self) -> None:
        while self._awaited:
            stage, progress = self._awaited[0]
            try:
                sight = open_sight(self.deck, stage, progress)
                for encoder in sight.encoders:
                    encoder.warm_up()
            except HalfsaidError as error:
                progress.notice(f"The bots play on with what they have. {error}")
                self._awaited = []
            else:
                self._take_up(sight, progress)
                del self._awaited[0]
        for encoder in self._book.sight.encoders:
            encoder.warm_up()
