"""Every clue that bots can tell, against every card: worked out once, and shipped for our deck."""

from typing import NamedTuple

import numpy as np

from halfsaid.cards.bank import load_bank
from halfsaid.cards.repertoire import Repertoire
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
_TWIN = 0.5
# Shipped scores are whole numbers of these.
_STEPS = {"fit": np.float32(0.04), "surface": np.float32(0.2), "lean": np.float32(0.08)}


class BankScores(NamedTuple):
    fit: Floats
    surface: Floats
    lean: Floats
    # For each clue, the rows that say the same, padded with -1.
    twins: Ints


def synonyms_key() -> str:
    return cache.key_of([clue.meaning for clue in load_bank()])


def bank_synonyms() -> Ints:
    """For each clue of the built-in bank, those nearest in meaning. It says nothing of any card."""
    return precomputed.arrays(SYNONYMS, synonyms_key()).get("rows", np.zeros((0, 1), int))


class BankReading:
    def __init__(self, sight: Sight, repertoire: Repertoire) -> None:
        self._sight = sight
        self._texts = [in_words(clue.meaning) for clue in repertoire.clues]
        clues = cache.key_of(self._texts, _TWIN)
        self.shipped_key = cache.key_of(sight.notes and sight.notes.content_key, clues)
        # The encoder whose shipped scores serve, if any do.
        self.shipped_by = self._shipper()
        self.key = cache.key_of(sight.key, clues, self.shipped_by)

    def _shipper(self) -> str | None:
        about = precomputed.arrays(SCORES, self.shipped_key, "encoder", "reader")
        if not (about and (notes := self._sight.notes)):
            return None
        is_same = not notes.meanings or notes.meanings.key == about["reader"].item()
        return str(about["encoder"]) if is_same else None

    def scores(self, progress: Progress) -> BankScores:
        def build() -> cache.Arrays:
            noted, twins = self.shipped() if self.shipped_by else (None, self._twins(progress))
            return BankScores(*self._sight.see(self._texts, progress, noted), twins)._asdict()

        return BankScores(**cache.cached_arrays("bank", self.key, build, progress))

    def shipped(self) -> tuple[Scores, Ints]:
        """The notes' scores and the twins."""
        stored = precomputed.arrays(SCORES, self.shipped_key)
        scores = Scores(**{name: stored[name] * step for name, step in _STEPS.items()})
        return scores, stored["twins"]

    def _twins(self, progress: Progress) -> Ints:
        if reader := self._sight.comparer:
            reader.encoder.embed(self._texts, progress, "Reading the storytellers' clues")
        return find_twins(self._sight.vectors(self._texts), _TWIN)

    def for_shipping(self, progress: Progress) -> cache.Arrays:
        notes, meanings = self._sight.notes, self._sight.comparer
        assert notes and meanings
        twins, noted = self._twins(progress), notes.scores(self._texts)._asdict()
        scores = {
            name: np.round(noted[name] / step).clip(-127, 127).astype(np.int8)
            for name, step in _STEPS.items()
        }
        about = {"encoder": np.array(meanings.encoder.name), "reader": np.array(meanings.key)}
        return scores | about | {"twins": twins}
