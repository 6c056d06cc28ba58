"""What the bots know of one person, from the rounds that they have played together."""

from collections.abc import Sequence

import numpy as np

from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.agent.kit import Impression
from halfsaid.models.arrays import Floats

# Log odds added when the very same clue comes again. A told card must outweigh any fit.
_STRENGTH = {"told": 6.0, "voted": 0.6, "gave": 0.3}
# Likeness to this power: a clue only loosely like an old one recalls next to nothing.
_FADING = 4


class Impressions:
    """They belong to one game, and its bots share them."""

    def __init__(self) -> None:
        self._kept: Sequence[Impression] = ()
        self._recalled: dict[str, Floats] = {}
        # Each kept clue's row of `_vectors`, as this book reads it.
        self._book: Phrasebook | None = None
        self._rows: dict[str, int] = {}
        self._vectors: Floats = np.empty(0)

    def replace(self, impressions: Sequence[Impression]) -> None:
        if impressions != self._kept:
            self._kept, self._recalled = impressions, {}

    def recall(self, book: Phrasebook, clue: str) -> Floats | None:
        """What the person has shown of this clue before, in log odds for each card."""
        if not self._kept:
            return None
        if book is not self._book:
            self._book, self._rows, self._recalled = book, {}, {}
        if clue not in self._recalled:
            self._read_new_clues(book)
            likeness = np.maximum(self._vectors @ book.vectors([clue])[0], 0) ** _FADING
            rows = [self._rows[each.clue] for each in self._kept]
            strengths = likeness[rows] * [_STRENGTH[each.how] for each in self._kept]
            recalled = self._recalled[clue] = np.zeros(len(book.deck))
            np.maximum.at(recalled, [book.column[each.card] for each in self._kept], strengths)
        return self._recalled[clue]

    def _read_new_clues(self, book: Phrasebook) -> None:
        """A round adds one clue, and reading all the others again would take seconds."""
        if new := list(dict.fromkeys(e.clue for e in self._kept if e.clue not in self._rows)):
            vectors = book.vectors(new)
            self._vectors = np.vstack([self._vectors, vectors]) if self._rows else vectors
            self._rows |= {clue: row for row, clue in enumerate(new, len(self._rows))}
