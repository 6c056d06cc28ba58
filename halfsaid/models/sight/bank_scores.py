"""Every clue that bots can tell, against every card: worked out once, and shipped for our deck."""

from typing import NamedTuple

import numpy as np

from halfsaid.cards.bank import load_bank
from halfsaid.cards.repertoire import Repertoire
from halfsaid.models.arrays import Floats, Ints, batches
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.runtime import cache, precomputed
from halfsaid.models.sight.blend import Sight
from halfsaid.models.sight.scores import Scores
from halfsaid.models.similarity.twins import find_twins
from halfsaid.progress import Progress

SHIPPED, KIN = "scores", "kin"
# Clues whose meanings have this cosine say the same thing.
_TWIN = 0.5
# Shipped scores are whole numbers of these.
_STEPS = Scores(np.array(0.04, np.float32), np.array(0.2, np.float32))
_CLUES_AT_ONCE = 2000


class BankScores(NamedTuple):
    fit: Floats
    surface: Floats
    # For each clue, the rows that say the same, padded with -1.
    twins: Ints


def kin_key() -> str:
    return cache.key_of([clue.meaning for clue in load_bank()])


def bank_kin() -> Ints:
    """For each clue of the built-in bank, those nearest in meaning. It says nothing of any card."""
    return precomputed.arrays(KIN, kin_key()).get("rows", np.zeros((0, 1), int))


class BankReading:
    """Bots share their notes, so a theme is no evidence for a clue that quotes it."""

    def __init__(self, sight: Sight, repertoire: Repertoire) -> None:
        bank, themes_from, _ = repertoire
        self._sight, self._themes_from = sight, themes_from
        self._texts = [in_words(clue.meaning) for clue in bank]
        self._ignoring = [] if sight.reads_second_notes else [clue.text for clue in bank]
        clues = cache.key_of(self._texts, self._ignoring, themes_from, _TWIN)
        self.shipped_key = cache.key_of(sight.notes and sight.notes.content_key, clues)
        # The encoder whose shipped scores serve, if any do.
        self.shipped_by = self._shipper()
        self.key = cache.key_of(sight.key, clues, self.shipped_by)

    def _shipper(self) -> str | None:
        about = precomputed.arrays(SHIPPED, self.shipped_key, "encoder", "reader")
        if not (about and (notes := self._sight.notes)):
            return None
        is_same = not notes.meanings or notes.meanings.key == about["reader"].item()
        return str(about["encoder"]) if is_same else None

    def scores(self, progress: Progress) -> BankScores:
        def build() -> cache.Arrays:
            noted, twins = self.shipped() if self.shipped_by else self.worked_out(progress)
            seen = self._sight.see_bank(self._texts, noted, self._themes_from, progress)
            return BankScores(*seen, twins)._asdict()

        return BankScores(**cache.cached_arrays("bank", self.key, build, progress))

    def shipped(self) -> tuple[Scores, Ints]:
        stored = precomputed.arrays(SHIPPED, self.shipped_key)
        scores = Scores(stored["fit"] * _STEPS.fit, stored["surface"] * _STEPS.surface)
        return scores, stored["twins"]

    def worked_out(self, progress: Progress) -> tuple[Scores | None, Ints]:
        """The notes' scores and the twins."""
        texts, notes, noted = self._texts, self._sight.notes, None
        if reader := self._sight.comparer:
            reader.encoder.embed(texts, progress, "Reading the storytellers' clues")
        if notes:
            parts, task = [], "Matching clues with cards"
            for rows in batches(len(texts), _CLUES_AT_ONCE):
                progress.step(task, rows.start, len(texts))
                parts.append(notes.scores(texts[rows], self._ignoring[rows]))
            noted = Scores(*np.hstack(parts))
            progress.step(task, len(texts), len(texts))
        return noted, find_twins(self._sight.vectors(texts), _TWIN)

    def for_shipping(self, progress: Progress) -> cache.Arrays:
        noted, twins = self.worked_out(progress)
        meanings = self._sight.comparer
        assert noted and meanings
        fit, surface = (
            np.round(scores / step).clip(-127, 127).astype(np.int8)
            for scores, step in zip(noted, _STEPS, strict=True)
        )
        about = {"encoder": np.array(meanings.encoder.name), "reader": np.array(meanings.key)}
        return {"fit": fit, "surface": surface, "twins": twins} | about
