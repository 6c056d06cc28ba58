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
        self._book: Phrasebook | None = None

    def replace(self, impressions: Sequence[Impression]) -> None:
        if impressions != self._kept:
            self._kept, self._book = impressions, None

    def recall(self, book: Phrasebook, clue: str) -> Floats | None:
        """What the person has shown of this clue before, in log odds for each card."""
        if not self._kept:
            return None
        if book is not self._book:
            self._vectors = book.vectors(each.clue for each in self._kept)
            self._book, self._recalled = book, dict[str, Floats]()
        if clue not in self._recalled:
            likeness = np.maximum(self._vectors @ book.vectors([clue])[0], 0) ** _FADING
            pulls = likeness * [_STRENGTH[each.how] for each in self._kept]
            recalled = self._recalled[clue] = np.zeros(len(book.deck))
            np.maximum.at(recalled, [book.column[each.card] for each in self._kept], pulls)
        return self._recalled[clue]
