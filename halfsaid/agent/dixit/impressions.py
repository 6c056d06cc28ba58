"""What the bots know of one person, from the rounds that they have played together.

An *impression* is a card that the person told, gave or voted for, with the clue of that round. When
a like clue comes again, that card gets a bonus. The phrasebook turns clues into vectors.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.agent.kit import Impression
from halfsaid.models.arrays import Floats

# Log odds added when the very same clue comes again. A told card must outweigh any fit.
_STRENGTH = {"told": 6.0, "voted": 0.6, "gave": 0.3}
# Likeness is raised to this power, so that a clue only loosely like an old one adds next to
# nothing.
_FADING = 4


class Impressions:
    """Holds the impressions for one game, so that all its bots see the latest."""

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
        """Each card's bonus for this clue, in log odds, or None if there are no impressions."""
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
        """Embed only the new clues: a round adds one, and all the others would take seconds."""
        if new := list(dict.fromkeys(e.clue for e in self._kept if e.clue not in self._rows)):
            vectors = book.vectors(new)
            self._vectors = np.vstack([self._vectors, vectors]) if self._rows else vectors
            self._rows |= {clue: row for row, clue in enumerate(new, len(self._rows))}
