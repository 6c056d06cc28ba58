"""What the panel makes of a clue: how much each card appeals to a voter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from halfsaid.agent.dixit.model_arrival import open_sight
from halfsaid.agent.dixit.user_guessers import Guesser
from halfsaid.agent.setup import Setup
from halfsaid.arena.lab.known_words import Vocabulary
from halfsaid.arena.lab.voting import Weigh, by_appeal
from halfsaid.cards.decks import Deck
from halfsaid.cards.repertoire import repertoire_of
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.runtime import cache
from halfsaid.models.sight.model_choice import NO_CLIP
from halfsaid.models.sight.scores import Scores
from halfsaid.progress import Progress

# The weights and the least fit that counts were chosen on people's rounds.
_BY_FIT, _LEAST_FIT, _BY_LIKENESS = 0.85, -0.5, 1.6
# From these, a clue all but names its card.
_PLAIN_FIT, _PLAIN_LIKENESS = 2.3, 1.5
# The trust in words that the panel does not know. With more, the luckiest gibberish is on target.
_LEAST_TRUST = 0.25
# In place of a guesser's 0, so that a voter whose other cards all have it still picks one.
_NEVER = 1e-30


def appeal_of(scores: Scores, known: float) -> Floats:
    """The log of each card's odds of a vote. It grows ever more slowly, until it is plain.

    `known` is the share of the clue's words that the panel knows.
    """
    fit, likeness = scores
    hinted = _BY_FIT * np.arcsinh(2 * _above(fit, _LEAST_FIT)) + _BY_LIKENESS * _above(likeness, 0)
    plain = 2.5 * _above(fit, _PLAIN_FIT) + 3 * _above(likeness, _PLAIN_LIKENESS)
    trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * known**2
    return np.asarray(trust * hinted + plain, np.float32)


def _above(values: Floats, level: float) -> Floats:
    """By how much, with the corner rounded."""
    return np.asarray(np.logaddexp(0, 6 * (values - level)) / 6)


class Listeners:
    """The panel's model lays the decoys. It votes too, unless there is a guesser."""

    def __init__(
        self, deck: Deck, setup: Setup, guesser: Guesser | None, progress: Progress
    ) -> None:
        self.deck, self.guesser = deck, guesser
        self.sight = sight = open_sight(deck, setup, progress)
        # As really used.
        self.setup = replace(setup, model=sight.model, encoder=sight.encoder)
        clues, themes_from, _ = repertoire_of(
            deck, setup.clues_file, only_file=setup.only_clues_file
        )
        self._bank = {clue.text: in_words(clue.meaning) for clue in clues[:themes_from]}
        self.glossed = {clue.text for clue in clues if clue.gloss and not guesser}
        self._themes = {clue.text for clue in clues[themes_from:]}
        self.fingerprint = cache.key_of(sight.key, deck.ids, deck.fingerprint, self._bank)
        self._vocabulary, self._progress = Vocabulary(deck, sight.encoder), progress

    def known(self, clue: str) -> float | None:
        return self._vocabulary.known(self._bank.get(clue, clue))

    @property
    def sources(self) -> tuple[str, ...]:
        if not self.guesser:
            return self.sight.sources
        laying = (f"{source} for decoys" for source in self.sight.sources)
        return (f"{self.guesser.name} for votes", *laying)

    def hear(self, clues: Iterable[str], *, from_elsewhere: bool) -> dict[str, Floats]:
        """Each clue's appeal for every card. One from elsewhere was not made from the notes."""
        # A storyteller that has the panel's very notes gains nothing by quoting them.
        may_quote = from_elsewhere or self.sight.reads_second_notes
        known = {clue: self.known(clue) for clue in dict.fromkeys(clues)}
        said = {clue: share for clue, share in known.items() if share is not None}
        looks = self.sight.model != NO_CLIP
        themes = [clue for clue in said if looks and clue in self._themes]
        others = [clue for clue in said if not (looks and clue in self._themes)]
        # A clue that says nothing leaves all cards alike, and is not worth loading a model for.
        heard = dict.fromkeys(known, np.zeros(len(self.deck), np.float32))
        for some, see in ((others, self._see), (themes, self._see_themes)):
            if some:
                seen = map(Scores, *see(some, () if may_quote else some))
                heard |= {c: appeal_of(s, said[c]) for c, s in zip(some, seen, strict=True)}
        return heard

    def _see(self, clues: Sequence[str], ignoring: Sequence[str]) -> Scores:
        texts = [self._bank.get(clue) or in_words(clue) for clue in clues]
        return self.sight.see(texts, self._progress, ignoring)

    def _see_themes(self, clues: Sequence[str], ignoring: Sequence[str]) -> Scores:
        """As for the storyteller, the pictures' say follows from the bank's: CLIP is slow."""
        sight, bank, texts = self.sight, list(self._bank.values()), list(map(in_words, clues))
        assert sight.notes
        if sight.comparer:
            sight.comparer.encoder.embed(bank + texts, self._progress, "Reading the clue bank")
        noted = Scores(
            *np.pad(sight.notes.scores(texts, ignoring), [(0, 0), (len(bank), 0), (0, 0)])
        )
        seen = sight.see_bank(bank + texts, noted, len(bank), self._progress)
        return Scores(*(part[len(bank) :] for part in seen))

    def weighing(self, clue: str, appeal: Floats) -> Weigh:
        if not (guesser := self.guesser):
            return by_appeal(appeal)

        def weigh(laid: Ints, order: Ints) -> Floats:
            # Shown as they lie, since the storyteller's card is always first in `laid`.
            chances = np.empty(laid.shape)
            for row, cards, places in zip(chances, laid, order, strict=True):
                table = [self.deck.ids[column] for column in cards[places].tolist()]
                row[places] = guesser.chances(clue, table, self.deck)
            return np.log(np.maximum(chances, _NEVER))

        return weigh
