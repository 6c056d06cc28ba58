"""How like each picture CLIP would find a clue, inferred from what it finds of the bank's clues.

CLIP would take many minutes over a deck's themes. And beside rich notes it has so small a say that
it is not worth loading for a new clue.

CLIP is the model that compares texts with pictures. The *bank* is the built-in list of clues, and
*themes* are those in a deck's written notes. `meanings` gives a sentence encoder's vectors.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from halfsaid.cards.bank import clue_key, load_bank
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.runtime import cache
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.similarity.clue_likeness import spelling_vectors
from halfsaid.progress import SILENT, Progress


class InferredPictures:
    """A ridge regression to CLIP's answers from a clue's meaning, or else from its spelling."""

    def __init__(
        self,
        pictures: PictureSource,
        meanings: Meanings | None,
        only: Iterable[str] | None,
        progress: Progress,
    ) -> None:
        """With `only`, just those clues are inferred, and CLIP reads all others itself."""
        self._pictures, self._meanings = pictures, meanings
        self._only = None if only is None else set(map(clue_key, only))
        self.infers_all = only is None
        bank = [in_words(clue.meaning) for clue in load_bank()]
        self.key = cache.key_of(pictures.key, meanings and meanings.key, bank)

        def build() -> cache.Arrays:
            pictures.meanings.encoder.embed(bank, progress, "Reading the clue bank")
            inputs, answers = self._vectors(bank, progress), pictures.likeness(bank)
            ridge = np.eye(inputs.shape[1], dtype=np.float32)
            return {"weights": np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ answers)}

        self._weights = cache.cached_arrays("inferred", self.key, build, progress)["weights"]

    def infers(self, text: str) -> bool:
        return self._only is None or clue_key(text) in self._only

    def likeness(self, texts: Sequence[str]) -> Floats:
        """Clues by cards, in standard deviations from each card's usual likeness."""
        likeness = np.empty((len(texts), self._weights.shape[1]), np.float32)
        is_inferred = np.array(list(map(self.infers, texts)))
        if inferred := list(compress(texts, is_inferred)):
            likeness[is_inferred] = self._vectors(inferred) @ self._weights
        if read := list(compress(texts, ~is_inferred)):
            likeness[~is_inferred] = self._pictures.likeness(read)
        return likeness

    def _vectors(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        if self._meanings:
            return self._meanings.of(texts, progress, "Reading the clue bank")
        return spelling_vectors(texts)
