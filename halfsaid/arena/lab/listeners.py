"""What the panel, the bots that vote on clues in the lab, makes of a clue.

A model scores how well the clue fits each card, and that fit becomes the card's appeal: the log of
its odds of a vote. A guesser is a user's function that votes in the bots' place.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from halfsaid.agent.dixit.model_arrival import open_sight
from halfsaid.agent.dixit.user_guessers import Guesser
from halfsaid.agent.setup import Setup
from halfsaid.arena.lab.known_words import KnownWords
from halfsaid.arena.lab.voting import Weigh, by_appeal
from halfsaid.cards.decks import Deck
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.runtime import cache
from halfsaid.models.sight.reading import as_read
from halfsaid.progress import Progress

# This replaces a guesser's chance of 0, so that a voter still picks a card when all those allowed
# have no chance.
_NEVER = 1e-30


def appeal_of(fit: Floats, known: float) -> Floats:
    """Turns a clue's fit to each card into the log of that card's odds of a vote.

    `known` is the share of the clue's words that the panel knows. The fewer, the less it trusts a
    fit short of perfect, which nonsense could have by luck.
    """
    maybe_lucky = np.minimum(fit, tuning.PERFECT_FIT)
    trusted = fit - (1 - known**tuning.DISTRUST) * maybe_lucky
    # A card that fits worse by `DOUBT` draws e times fewer votes.
    return np.asarray(trusted / tuning.DOUBT, np.float32)


class Ear:
    """Turns clues into their appeal for every card, each only once."""

    def __init__(
        self,
        cards: int,
        known: Callable[[str], float | None],
        fits: Callable[[Sequence[str]], Floats],
    ) -> None:
        self._known, self._fits = known, fits
        self._heard: dict[str, Floats] = {}
        self._no_appeal = np.zeros(cards, np.float32)

    def hear(self, clues: Iterable[str]) -> dict[str, Floats]:
        asked = dict.fromkeys(clues)
        new = {clue: self._known(clue) for clue in asked if clue not in self._heard}
        # A clue that says nothing leaves all cards alike, and is not worth loading a model for.
        if said := {clue: share for clue, share in new.items() if share is not None}:
            appeals = map(appeal_of, self._fits(list(said)), said.values())
            self._heard |= zip(said, appeals, strict=True)
        return {clue: self._heard.get(clue, self._no_appeal) for clue in asked}


class Listeners:
    """The panel's model lays the decoys. It votes too, unless there is a guesser."""

    def __init__(
        self, deck: Deck, setup: Setup, guesser: Guesser | None, progress: Progress
    ) -> None:
        self.deck, self.guesser = deck, guesser
        # The sight is what scores the fit of a clue to every card.
        self.sight = sight = open_sight(deck, setup, progress)
        # The setup records the model and the encoder that were really opened.
        self.setup = replace(setup, model=sight.model, encoder=sight.encoder)
        clues, themes_from, *_ = repertoire_of(
            deck, sight.suggested, setup.clues_file, only_file=setup.only_clues_file
        )
        # The bank is the list of ready-made clues. The panel reads each with its gloss, a note of
        # its meaning, if it has one. The clues from `themes_from` on are the deck's own.
        self._bank = {clue.text: as_read(clue.meaning) for clue in clues[:themes_from]}
        self.glossed = {clue.text for clue in clues if clue.gloss and not guesser}
        self.fingerprint = cache.key_of(sight.key, deck.ids, deck.fingerprint, self._bank)
        self._known_words, self._progress = KnownWords(deck, sight.encoder), progress
        self.hear = Ear(len(deck), self.known, self._fits).hear

    def known(self, clue: str) -> float | None:
        """The share of the clue's words that the panel knows, or None if the clue says nothing."""
        return self._known_words.known(self._bank.get(clue, clue))

    @property
    def sources(self) -> tuple[str, ...]:
        if not self.guesser:
            return self.sight.sources
        laying = (f"{source} for decoys" for source in self.sight.sources)
        return (f"{self.guesser.name} for votes", *laying)

    def _fits(self, clues: Sequence[str]) -> Floats:
        texts = [self._bank.get(clue) or as_read(clue) for clue in clues]
        return self.sight.see(texts, self._progress, by_bots=True).fit

    def weighing(self, clue: str, appeal: Floats) -> Weigh:
        """How voters rate the cards on any table. A guesser is asked about each table."""
        if not (guesser := self.guesser):
            return by_appeal(appeal)

        def weigh(laid: Ints, order: Ints) -> Floats:
            # The guesser sees the cards in shuffled order, since the storyteller's is always first
            # in `laid`.
            chances = np.empty(laid.shape)
            for row, cards, places in zip(chances, laid, order, strict=True):
                table = [self.deck.ids[column] for column in cards[places].tolist()]
                row[places] = guesser.chances(clue, table, self.deck)
            return np.log(np.maximum(chances, _NEVER))

        return weigh
