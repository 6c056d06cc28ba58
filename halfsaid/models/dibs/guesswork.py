"""All that the referee needs a model for. Each part is loaded when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.learner import Learner
from halfsaid.models.dibs.newcomers import Newcomers
from halfsaid.models.dibs.nonsense import NonsenseDetector
from halfsaid.models.dibs.spelling import Speller
from halfsaid.models.dibs.table import Table
from halfsaid.models.dibs.wording import singulars
from halfsaid.models.sentences import SentenceEncoder
from halfsaid.progress import Progress

# How far "a rusty bicycle" is taken to be simply a bicycle.
_HEAD_WEIGHT = 0.4
_PREPOSITIONS = frozenset({"of", "with", "in", "on", "from", "for", "that", "made"})


class Guesswork:
    def __init__(self, table: Table, encoder: str, device: str | None, progress: Progress) -> None:
        self._table, self._device, self._progress = table, device, progress
        self.encoder = SentenceEncoder(encoder, device, progress)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self._table.rows, self.encoder.name)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self._table, self.encoder, self._progress)

    @cached_property
    def detector(self) -> NonsenseDetector:
        return NonsenseDetector(self.speller, self.learner, self._progress)

    @cached_property
    def newcomers(self) -> Newcomers:
        return Newcomers(self._table, self.learner, self.encoder, self._device, self._progress)

    def mended(self, words: str) -> str:
        """With slips put right, and in the singular where that is a known word."""
        *first, last = (self.speller.mended(word) or word for word in words.split())
        *_, last = [last, *(form for form in singulars(last) if form in self.speller.words)]
        return self.speller.mended(words) or " ".join([*first, last])

    def is_nonsense(self, words: str) -> bool:
        """By the main noun: 'a red xqzt' is nothing, but 'a xqzt hat' is a hat."""
        noun = next((word for word in reversed(_head(words)) if not word.isdigit()), "")
        if not noun.isascii() or self.speller.knows(noun):
            return False
        return self.detector.is_made_up(noun)

    def chances(self, things: Sequence[str]) -> Floats:
        """Bare things from outside the table, by the table's categories."""
        chances = self.learner.chances(self.learner.embed(list(things), self._progress))
        for at, thing in enumerate(things):
            head = _head(thing)
            rows = (self._table.row(" ".join(head[start:])) for start in range(len(head)))
            if (row := next((row for row in rows if row is not None), None)) is not None:
                chances[at] += _HEAD_WEIGHT * (self._table.chances_of(row) - chances[at])
            # A red bus is red, whatever buses usually are.
            for word in head[:-1]:
                if (found := self._table.column(word)) and not found[1]:
                    chances[at, found[0]] = np.maximum(chances[at, found[0]], 0.8)
        return chances


def _head(words: str) -> list[str]:
    """'big cup' of 'big cup of tea'."""
    first, *rest = words.split()
    end = next((at for at, word in enumerate(rest) if word in _PREPOSITIONS), len(rest))
    return [first, *rest[:end]]
