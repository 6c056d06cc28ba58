"""How well clues fit the cards' pictures, by CLIP."""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Card
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.meanings import Meanings, standard, standardised
from halfsaid.models.runtime import cache
from halfsaid.progress import Progress


class PictureSource:
    def __init__(self, clip: Clip, cards: Sequence[Card], progress: Progress) -> None:
        self.name = f"CLIP ({clip.name})"
        self._clip = clip
        pictures = clip.look(cards, progress)
        # What all the cards share, such as a painter's style, tells none from another.
        self._pictures = pictures - pictures.mean(axis=0)
        self.meanings = Meanings(clip, progress)
        self.key = cache.key_of(self.meanings.key, [card.digest for card in cards])
        self._norms = [standard(cosines) for cosines in self._cosines(reference_clues())]

    def _cosines(self, texts: Sequence[str]) -> list[Floats]:
        """Whitened, and as they come: whitening alone misleads a model that knows few words."""
        return [read(texts) @ self._pictures.T for read in (self.meanings.of, self._clip.embed)]

    def likeness(self, texts: Sequence[str]) -> Floats:
        """Clues by cards, in standard deviations."""
        whitened, plain = map(standardised, self._cosines(texts), self._norms)
        return 0.75 * whitened + 0.25 * plain


def picture_fit(likeness: Floats) -> Floats:
    """Chosen on people's rounds with SigLIP 2: only a marked likeness says much."""
    fit = 0.03 * likeness + 0.56 * np.logaddexp(0, likeness - 1)
    return np.asarray(fit - fit.mean(axis=1, keepdims=True))
