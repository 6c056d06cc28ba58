"""Every clue that bots can tell, scored against every card, once.

The slow part is scoring by the cards' notes. For the built-in deck, the package ships that part.

The *bank* is the built-in list of clues, and a `Repertoire` is that with a deck's own themes. A
`Sight` does the scoring. *Twins* are clues that say the same.
"""

from typing import NamedTuple

import numpy as np

from halfsaid.cards.bank import load_bank
from halfsaid.cards.repertoire import Repertoire
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.runtime import cache, precomputed
from halfsaid.models.sight.scores import Scores
from halfsaid.models.sight.sight import Sight
from halfsaid.models.similarity.twins import find_twins
from halfsaid.progress import Progress

# The names of two shipped files.
SCORES = "scores"
SYNONYMS = "synonyms"
# Clues whose meanings have this cosine say the same thing.
_TWIN_COSINE = 0.5
# To save space, shipped scores are whole numbers of these steps, each in one signed byte.
_STEPS = {"fit": np.float32(0.04), "surface": np.float32(0.2), "lean": np.float32(0.08)}
_MOST_STEPS = 127


class BankScores(NamedTuple):
    """The three arrays of `Scores`, each clues by cards, and the clues' twins."""

    fit: Floats
    surface: Floats
    lean: Floats
    # For each clue, the rows that say the same, padded with -1.
    twins: Ints


def synonyms_key(language: str) -> str:
    return cache.key_of([clue.meaning for clue in load_bank(language=language)])


def bank_synonyms(language: str) -> Ints:
    """For each clue of the built-in bank, those nearest in meaning. It says nothing of any card."""
    return precomputed.arrays(SYNONYMS, synonyms_key(language)).get("rows", np.zeros((0, 1), int))


class BankScorer:
    """Takes the scores from the cache, or builds on what is shipped, or works them all out."""

    def __init__(self, sight: Sight, repertoire: Repertoire) -> None:
        self._sight = sight
        self._texts = [in_words(clue.meaning) for clue in repertoire.clues]
        clues = cache.key_of(self._texts, _TWIN_COSINE)
        self.shipped_key = cache.key_of(sight.notes.content_key, clues)
        # The encoder whose shipped scores serve, if any do.
        self.shipped_by = self._encoder_of_shipped()
        self.key = cache.key_of(sight.key, clues, self.shipped_by)

    def _encoder_of_shipped(self) -> str | None:
        """The encoder that made the shipped scores, if the sight has the same one or has none."""
        about = precomputed.arrays(SCORES, self.shipped_key, "encoder", "reader")
        if not about:
            return None
        meanings = self._sight.notes.meanings
        they_serve = not meanings or meanings.key == about["reader"].item()
        return str(about["encoder"]) if they_serve else None

    def scores(self, progress: Progress) -> BankScores:
        def build() -> cache.Arrays:
            by_notes, twins = self.shipped() if self.shipped_by else (None, self._twins(progress))
            seen = self._sight.see(self._texts, progress, by_bots=True, by_notes=by_notes)
            return BankScores(*seen, twins)._asdict()

        return BankScores(**cache.cached_arrays("bank", self.key, build, progress))

    def shipped(self) -> tuple[Scores, Ints]:
        """Read the shipped scores by the notes, and the twins."""
        stored = precomputed.arrays(SCORES, self.shipped_key)
        scores = Scores(**{name: stored[name] * step for name, step in _STEPS.items()})
        return scores, stored["twins"]

    def _twins(self, progress: Progress) -> Ints:
        if meanings := self._sight.comparer:
            meanings.encoder.embed(self._texts, progress, Message("sight.reading_own_clues"))
        return find_twins(self._sight.vectors(self._texts), _TWIN_COSINE)

    def for_shipping(self, progress: Progress) -> cache.Arrays:
        """Make the arrays of the file that `shipped` reads."""
        notes, meanings = self._sight.notes, self._sight.comparer
        assert meanings
        twins, by_notes = self._twins(progress), notes.scores(self._texts)._asdict()
        scores = {
            name: np.round(by_notes[name] / step).clip(-_MOST_STEPS, _MOST_STEPS).astype(np.int8)
            for name, step in _STEPS.items()
        }
        about = {"encoder": np.array(meanings.encoder.name), "reader": np.array(meanings.key)}
        return scores | about | {"twins": twins}
